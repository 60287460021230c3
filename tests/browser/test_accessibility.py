"""axe-core checks every page against WCAG 2.1 AA, in both themes and on a phone."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from browser.steps import assert_accessible
from server.sample import RESOLVER, TLS_CLIENT

QUERY = quote("@@\n@@\n- strlcpy\n+ strscpy")


@pytest.fixture(scope="module")
def scans(server):
    sources = ("int fine;\n", RESOLVER + TLS_CLIENT)
    fields = {"profile": True, "label": "the tool, as a distribution ships it with its patches"}
    return [server.scan({"tool/src/connection.c": source}, **fields) for source in sources]


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("/port", "Saved reports"),
        ("/port/{report}", "What changed"),
        ("/search?q=added:strscpy", "4 commits"),
        (f"/query?q={QUERY}", "sensors: use strscpy()"),
        ("/commit/v1.3?layout=split", "LINUX_VERSION_CODE"),
        ("/symbol?name=class_create", "drop the owner"),
        ("/audit", "Packages"),
        ("/audit?view=findings&q=gethostbyname", "obsolete-resolver"),
        ("/audit?view=trends&scan={old}&scan={new}", "scan by scan"),
        ("/audit?view=rules", "tls-no-shutdown"),
        ("/audit/rules/obsolete-resolver", "Why it matters"),
        ("/audit/{new}", "Fix:"),
        ("/audit/{new}?view=connections", "Protocol floor"),
        ("/audit/{new}?view=statistics", "The ten findings"),
        ("/audit/{new}?view=indicators", "Reference ratio"),
        ("/audit/{new}?view=packages", "Verdict"),
        ("/audit/{new}?view=compare&with={old}", "New findings"),
        ("/commit/0123abcd", "Not found"),
        ("/search?repo=other", "no repository “other”"),
    ],
)
def test_a_page_is_accessible_and_fits_a_phone(open_page, site, report, scans, path, content):
    page = open_page(site + path.format(report=report, old=scans[0], new=scans[1]))
    expect(page.get_by_text(content).filter(visible=True).first).to_be_visible()
    expect(page.locator(".loading")).to_have_count(0)
    assert_accessible(page)
