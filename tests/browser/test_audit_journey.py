import json
import shutil

from playwright.sync_api import expect

OLD = """\
#include <netdb.h>

int knows(const char *host)
{
\treturn gethostbyname(host) != 0;
}
"""
NEW = OLD.replace("gethostbyname(host) != 0", "getaddrinfo(host, 0, 0, &found) == 0")


def scan(page, site, folder, source, label):
    (folder / "lookup").mkdir(parents=True)
    (folder / "lookup/net.c").write_text(source)
    archive = shutil.make_archive(folder / "lookup", "gztar", folder, "lookup")
    page.goto(f"{site}/audit")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Pick files").click()
    chooser.value.set_files(archive)
    page.get_by_label("Label").fill(label)
    page.get_by_role("button", name="Scan").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(label)


def test_an_auditor_scans_a_package_and_sees_its_fault_fixed(open_page, site, tmp_path):
    page = open_page(site)
    scan(page, site, tmp_path / "old", OLD, "first release")
    finding = page.get_by_role("article", name="obsolete-resolver in net.c")
    expect(finding.locator(".marked")).to_contain_text("return gethostbyname(host)")
    expect(finding).to_contain_text("getaddrinfo")

    with page.expect_download() as download:
        page.get_by_role("button", name="SARIF").click()
    [result] = json.loads(download.value.path().read_text())["runs"][0]["results"]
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
    trend = page.get_by_role("figure", name="resolver").get_by_role("img")
    expect(trend).to_have_accessible_name("first release: 100.0%, second release: 0.0%")

    page.get_by_role("link", name="findings").click()
    page.get_by_role("link", name="obsolete-resolver", exact=True).click()
    expect(page.get_by_role("region", name="Instead")).to_contain_text("getaddrinfo")
