import json
import re
import shutil

from playwright.sync_api import expect

from browser.steps import assert_accessible, download, in_memory, pick
from server.sample import TLS_CLIENT, tarball

OLD = """\
#include <netdb.h>

int knows(const char *host)
{
\treturn gethostbyname(host) != 0;
}
"""
NEW = OLD.replace("gethostbyname(host) != 0", "getaddrinfo(host, 0, 0, &found) == 0")


def press_scan(page):
    page.locator("form").get_by_role("button", name="Scan").click()


def scan(page, site, folder, source, label):
    (folder / "lookup").mkdir(parents=True)
    (folder / "lookup/net.c").write_text(source)
    archive = shutil.make_archive(folder / "lookup", "gztar", folder, "lookup")
    page.goto(f"{site}/audit")
    pick(page, "Pick files", archive)
    page.get_by_label("Label").fill(label)
    press_scan(page)
    expect(page.get_by_role("heading", level=1)).to_have_text(label)


def test_an_auditor_scans_a_package_and_sees_its_fault_fixed(open_page, site, tmp_path):
    page = open_page(site)
    scan(page, site, tmp_path / "old", OLD, "first release")
    finding = page.get_by_role("article", name="obsolete-resolver in net.c")
    expect(finding.locator(".marked")).to_contain_text("return gethostbyname(host)")
    expect(finding).to_contain_text("getaddrinfo")

    [result] = json.loads(download(page, "SARIF").read_text())["runs"][0]["results"]
    assert result["ruleId"] == "obsolete-resolver"

    page.get_by_role("link", name="statistics").click()
    study = page.get_by_role("region", name="The ten findings")
    expect(study.get_by_role("definition")).to_have_count(10)
    expect(study.get_by_role("definition").nth(2)).to_have_text("100.0%, 1 of 143.3%")

    scan(page, site, tmp_path / "new", NEW, "second release")
    expect(page.get_by_role("heading", name="No findings")).to_be_visible()
    page.get_by_role("link", name="compare").click()
    expect(page.get_by_role("region", name="Fixed findings")).to_contain_text("gethostbyname")

    page.goto(f"{site}/audit?view=trends")
    for label in ("second release", "first release"):
        page.get_by_role("checkbox", name=label).check()
    trend = page.get_by_role("figure", name="resolver").last.get_by_role("img")
    expect(trend).to_have_accessible_name("first release: 100.0%, second release: 0.0%")

    trend = page.get_by_role("figure").filter(has_text="All findings").get_by_role("img")
    page.get_by_role("button", name="Move second release earlier").click()
    expect(trend).to_have_accessible_name("second release: 0, first release: 1")

    page.get_by_role("link", name="findings").click()
    page.get_by_role("link", name="obsolete-resolver", exact=True).first.click()
    expect(page.get_by_role("region", name="Instead")).to_contain_text("getaddrinfo")


def test_a_scan_that_read_nothing_is_not_called_clean(open_page, server):
    scan = server.scan({"script/run.py": "print()\n"})
    page = open_page(f"{server.url}/audit/{scan}")
    expect(page.get_by_role("heading", name="Nothing was scanned")).to_be_visible()
    expect(page.get_by_text("no findings")).to_have_count(0)


def test_a_comparison_runs_from_old_to_new_wherever_it_is_opened(open_page, server):
    old, new = (server.scan({"lookup/net.c": source}) for source in (NEW, OLD))
    page = open_page(f"{server.url}/audit/{old}?view=compare&with={new}")
    expect(page.get_by_role("region", name="New findings")).to_contain_text("gethostbyname")
    page.get_by_role("button", name="Swap").click()
    expect(page.get_by_role("region", name="Fixed findings")).to_contain_text("gethostbyname")

    server.call("DELETE", f"/scans/{new}", 204)
    page.reload()
    expect(page.get_by_role("heading", name="The other scan is gone")).to_be_visible()


def test_drops_add_up_and_the_scan_is_named_for_them_until_it_is_renamed(open_page, site, tmp_path):
    page = open_page(f"{site}/audit")
    for name in ("irc", "news"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "net.c").write_text(OLD)
        pick(page, "Pick a folder", tmp_path / name)
        expect(page.get_by_role("button", name=f"Remove {name}")).to_be_visible()
    press_scan(page)
    expect(page.get_by_role("heading", level=1)).to_have_text("irc, news")

    page.get_by_role("button", name="Rename").click()
    page.get_by_label("Label").fill("Old clients")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Old clients")
    page.get_by_role("link", name="Audit").click()
    expect(page.get_by_role("row", name="Old clients")).to_contain_text(re.compile(r"\d\d:\d\d"))
    expect(page.get_by_role("button", name="Remove")).to_have_count(0)


def test_a_running_scan_is_followed_from_any_view_and_after_a_reload(open_page, site):
    page = open_page(f"{site}/audit")
    held = []
    page.route("**/jobs/*/events", lambda route: held.append(route))
    pick(page, "Pick files", in_memory("held.c", OLD.encode()))
    with page.expect_request("**/jobs/*/events"):
        press_scan(page)
    page.get_by_role("link", name="rules").click()
    expect(page.get_by_role("link", name="obsolete-resolver")).to_be_visible()
    held[-1].abort()
    with page.expect_request("**/jobs/*/events"):
        page.reload()
    page.unroute_all()
    page.get_by_role("link", name="Open it").click()
    expect(page.get_by_role("article")).to_contain_text("held.c")
    page.goto(f"{site}/audit")
    expect(page.get_by_role("region", name="Stored scans")).to_contain_text("held")
    expect(page.get_by_role("link", name="Open it")).to_have_count(0)


def test_a_status_and_its_reason_are_kept_and_can_be_searched(open_page, server):
    scan = server.scan({"triaged/net.c": OLD})
    page = open_page(f"{server.url}/audit/{scan}")
    review = page.get_by_role("group", name="Review")
    review.get_by_role("button", name="Set the status").click()
    review.get_by_label("Status").select_option("false positive")
    review.get_by_label("Reason").fill("<b>Never</b> built")
    assert_accessible(page)
    review.get_by_label("Reason").press("Enter")
    expect(review).to_contain_text("false positive<b>Never</b> built")
    page.goto(f"{server.url}/audit?view=findings&q=status:false-positive")
    expect(review).to_contain_text("<b>Never</b> built")


def test_the_tables_and_statistics_are_filtered_and_sorted(open_page, server):
    sockets = "int open_one(void)\n{\n\treturn socket(AF_INET6, SOCK_DGRAM, 0);\n}\n"
    scan = server.scan({"alpha/a.c": sockets, "beta/a.c": OLD, "beta/b.c": sockets})
    page = open_page(f"{server.url}/audit/{scan}?view=packages")
    first_cells = page.locator("tbody tr:not(.detail) > td:first-child")
    page.get_by_role("button", name="Files").click()
    page.reload()
    expect(first_cells).to_have_text(["beta", "alpha"])
    page.get_by_label("Filter packages").fill("ALP")
    expect(first_cells).to_have_text(["alpha"])

    page.get_by_role("link", name="indicators").click()
    page.get_by_label("Filter indicators").fill("_")
    page.get_by_role("button", name="Indicator").click()
    expect(first_cells).to_have_text(["AF_INET6", "SOCK_DGRAM"])
    page.get_by_role("button", name="Indicator").click()
    expect(first_cells).to_have_text(["SOCK_DGRAM", "AF_INET6"])

    page.get_by_role("link", name="statistics").click()
    study = page.get_by_role("region", name="The ten findings")
    page.get_by_role("button", name="Largest").click()
    expect(study.get_by_role("definition").first).to_contain_text("50.0%, 1 of 2")
    page.get_by_label("Filter statistics").fill("resolver")
    expect(study.get_by_role("term")).to_have_count(1)


def test_connections_and_what_was_not_analysed_are_listed(open_page, site):
    page = open_page(f"{site}/audit")
    archive = in_memory("dial.tar.gz", tarball({"dial/dial.c": TLS_CLIENT}))
    pick(page, "Pick files", [archive, in_memory("torn.tar.gz", b"torn")])
    press_scan(page)
    expect(page.get_by_role("list", name="Not analysed")).to_contain_text("torn.tar.gz")
    page.get_by_role("link", name="connections").click()
    cells = page.get_by_role("row", name="dial.c:9").get_by_role("cell")
    expect(cells).to_contain_text(["dial", "dial.c:9", "OpenSSL", "client", "off"])
    page.get_by_text("Why, in dial()").click()
    expect(page.get_by_role("table")).to_contain_text("Certificate chain:")
