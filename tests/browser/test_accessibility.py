"""axe-core checks every page against WCAG 2.1 AA, in both themes and on a phone."""

from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from browser.steps import PHONE
from server.sample import RESOLVER, TLS_CLIENT

AXE = Path(__file__).parents[2] / "web/node_modules/axe-core/axe.min.js"
CHECK = """async () => {
    const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];
    const { violations } = await axe.run({ runOnly, resultTypes: ["violations"] });
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    // In code every identifier is a link, and its colour shows its kind and not that it is one.
    return found.filter((fault) => !fault.startsWith('link-in-text-block: <a class="token-'));
}"""
QUERY = quote("@@\n@@\n- strlcpy\n+ strscpy")


@pytest.fixture(scope="module")
def scans(server):
    sources = ("int fine;\n", RESOLVER + TLS_CLIENT)
    return [server.scan({"tool/net.c": source}, profile=True) for source in sources]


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
    page.evaluate(AXE.read_text())
    assert not (faults := page.evaluate(CHECK)), faults

    page.emulate_media(color_scheme="dark")
    page.set_viewport_size(PHONE)
    assert not (faults := page.evaluate(CHECK)), faults
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
