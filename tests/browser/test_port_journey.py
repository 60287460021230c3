import os
import re
import shutil
import subprocess
from dataclasses import replace

from playwright.sync_api import expect

from browser.steps import assert_accessible, download, fill_port_form, in_memory, pick, start_port
from server.sample import LOG
from support.commands import run
from support.server import serving


def test_a_maintainer_goes_from_a_log_to_a_patch_and_shares_the_report(
    open_page, site, demo, tmp_path
):
    page = open_page(site)
    fill_port_form(page, demo)
    start_port(page, demo)

    expect(page.get_by_role("article")).to_have_count(5)
    issue = page.get_by_role("article", name="strlcpy")
    expect(issue.get_by_role("region", name="What changed")).to_contain_text("remove strlcpy()")
    expect(issue.get_by_role("region", name="Examples")).to_contain_text("strscpy(")
    expect(issue.get_by_role("region", name="Patch")).to_contain_text("strscpy(lamp->room")

    driver = shutil.copytree(demo.driver, tmp_path / "driver")
    subprocess.run(["git", "apply", download(page, "Patch")], cwd=driver, check=True)
    assert "strlcpy" not in (driver / "lamp.c").read_text()

    with page.expect_response("**/ticks/*"):
        issue.get_by_role("checkbox").check()
    colleague = open_page(page.url)
    expect(colleague.get_by_role("checkbox", name="strlcpy is done")).to_be_checked()
    expect(colleague.get_by_text("1 of 5 done")).to_be_visible()

    examples = colleague.get_by_role("article", name="class_create").get_by_label("Examples")
    examples.get_by_role("link", name="drop the owner argument").click()
    expect(colleague.locator("[data-match=line]")).to_contain_text("class_create(THIS_MODULE")


def test_a_log_file_in_utf_16_is_enough(open_page, site, demo):
    page = open_page(f"{site}/port")
    pick(page, "Open a log", in_memory("make.log", demo.log.read_text().encode("utf-16")))
    start_port(page, demo)

    expect(page.get_by_role("article", name="strlcpy")).to_contain_text("remove strlcpy()")
    expect(page.get_by_role("button", name="Patch")).to_have_count(0)


def test_a_port_that_fails_says_why_and_keeps_the_log(open_page, site, demo):
    page = open_page(f"{site}/port?from=v9.9&to=v1.4")
    log = page.get_by_role("textbox", name="Build log")
    log.fill(demo.log.read_text())
    log.press("Control+Enter")

    expect(page.get_by_role("alert")).to_contain_text("v9.9")
    expect(log).to_have_value(demo.log.read_text())


def test_the_patch_is_the_command_lines_in_any_encoding(open_page, site, demo, tmp_path):
    driver = shutil.copytree(demo.driver, tmp_path / "lamp")
    source = driver / "lamp.c"
    source.write_bytes(source.read_bytes().replace(b'"warm"', '"gemütlich"'.encode("latin-1")))
    versions = ("--from", demo.from_revision, "--to", demo.to_revision)
    port = ("prequel", "port", demo.log, "--repo", demo.kernel, "--source", driver, *versions)
    run(*port, "--patch", tmp_path / "expected.patch")

    page = open_page(f"{site}/port")
    fill_port_form(page, replace(demo, driver=driver))
    start_port(page, demo)
    patch = download(page, "Patch").read_bytes()
    assert b"gem\xfctlich" in patch and patch == (tmp_path / "expected.patch").read_bytes()


def test_the_form_keeps_its_log_and_folder_but_not_another_repositorys_version(
    open_page, two_repositories, demo
):
    page = open_page(f"{two_repositories.url}/port")

    def still_has(version):
        expect(page.get_by_role("textbox", name="Build log")).to_have_value(demo.log.read_text())
        expect(page.get_by_role("group", name="Driver")).to_contain_text("lamp.c")
        expect(page.get_by_label("Failed against")).to_have_value(version)

    fill_port_form(page, demo)
    page.get_by_label("Failed against").select_option("v1.4")
    page.get_by_role("link", name="Symbol").click()
    page.get_by_role("link", name="Port", exact=True).click()
    still_has("v1.4")
    page.get_by_label("Repository").select_option("other")
    still_has("")
    page.go_back()
    start_port(page, demo)
    page.go_back()
    still_has("v1.4")


def test_a_report_names_its_own_repository(open_page, two_repositories):
    report = two_repositories.port("other", LOG, {}, from_revision="v1.0")
    page = open_page(f"{two_repositories.url}/port/{report}?repo=kernel")
    expect(page.get_by_role("article")).to_be_visible()
    expect(page.get_by_label("Repository")).to_have_value("other")
    page.get_by_label("Repository").select_option("kernel")
    expect(page.get_by_role("heading", name="Port a driver")).to_be_visible()


def test_anyone_can_run_a_report_again_with_other_versions(open_page, site, report):
    page = open_page(f"{site}/port/{report}")
    page.get_by_text("Run again with other versions").click()
    page.get_by_label("Written for").select_option("v1.4")
    page.get_by_role("button", name="Run again").click()
    expect(page.get_by_role("alert")).to_contain_text("“Written for”")
    page.get_by_label("Written for").select_option("v1.1")
    page.get_by_role("button", name="Run again").click()
    expect(page).not_to_have_url(re.compile(report))
    expect(page.locator(".page-heading")).to_contain_text(re.compile(r"v1\.1\s+v1\.4"))
    assert b"strscpy(" in download(page, "Patch").read_bytes()


def test_only_the_box_ticks_an_issue_and_a_failure_shows_beside_it(open_page, site, report):
    page = open_page(f"{site}/port/{report}")
    page.route("**/ticks/*", lambda route: route.abort())
    issue = page.get_by_role("article").last
    issue.get_by_role("heading", level=2).click()
    expect(issue.get_by_role("alert")).to_have_count(0)
    expect(issue.get_by_role("checkbox")).not_to_be_checked()
    issue.get_by_role("checkbox").click()
    expect(issue.get_by_role("alert")).to_be_in_viewport()
    expect(issue.get_by_role("checkbox")).not_to_be_checked()


def test_every_report_is_listed_and_long_names_are_whole(open_page, history, tmp_path):
    name = "a_function_whose_name_is_far_too_long_for_the_list_of_issues"
    history.commit("Start", {"include/linux/a.h": f"int {name}(int);\n"}, tag="v1.0")
    history.commit("Drop it", {"include/linux/a.h": ""}, tag="v1.1")
    log = LOG.replace("widget_get", name)
    with serving("--repo", history.path, "--data", tmp_path / "data") as server:
        for number in range(21):
            server.port("kernel", log, {}, from_revision="v1.0", to_revision="v1.1", title=number)
        page = open_page(f"{server.url}/port")
        rows = page.get_by_role("region", name="Saved reports").get_by_role("listitem")
        expect(rows).to_have_count(20)
        page.get_by_role("button", name="Show older reports").click()
        expect(rows.last).to_have_text(re.compile(r"^0kernel v1.0 → v1.1 · \S+ \d\d:\d\d"))
        rows.last.get_by_role("link").click()
        listed = page.get_by_role("navigation", name="Issues").get_by_text(name)
        assert listed.evaluate("name => name.scrollWidth <= name.clientWidth")


def test_a_folder_with_no_log_gives_a_grid_of_issues_against_kernels(open_page, site, demo):
    page = open_page(f"{site}/port")
    pick(page, "Pick a folder", demo.driver)
    page.get_by_label("Written for").select_option("v1.0")
    expect(page.get_by_label("Check against").get_by_role("option", name="v1.0")).to_be_disabled()
    page.get_by_label("Check against").select_option("v1.1")
    for version in ("v1.2", "v1.4"):
        page.get_by_label("And against").last.select_option(version)
    page.get_by_role("button", name="Check").click()

    grid = page.get_by_role("group", name="Issues by kernel")
    expect(grid.get_by_role("columnheader")).to_have_text(
        ["Issue", "v1.1 fails", "v1.2 fails", "v1.4 fails"]
    )
    row = grid.get_by_role("row").filter(has_text="class_create")
    expect(row.get_by_role("cell")).to_have_text(["no", "breaks", "breaks"])
    row.get_by_text("class_create").click()
    expect(row).to_contain_text("class_create(THIS_MODULE")
    assert_accessible(page)


def test_a_folder_that_changed_on_disk_is_asked_for_again(open_page, site, demo, tmp_path):
    driver = shutil.copytree(demo.driver, tmp_path / "lamp")
    page = open_page(f"{site}/port?from={demo.from_revision}&to={demo.to_revision}")
    fill_port_form(page, replace(demo, driver=driver))
    source = driver / "lamp.c"
    source.write_text(source.read_text().replace('"warm"', '"cold"'))
    os.utime(source, (0, source.stat().st_mtime + 60))
    page.get_by_role("button", name="Find the fixes").click()
    expect(page.get_by_role("alert")).to_contain_text("lamp.c changed on disk")

    pick(page, "Pick a folder", driver)
    expect(page.get_by_role("alert")).to_have_count(0)
    start_port(page, demo)
    assert b'"cold"' in download(page, "Patch").read_bytes()


def test_back_finds_a_report_as_it_was_unfolded(open_page, site, report):
    page = open_page(f"{site}/port/{report}")
    page.get_by_text("Read the whole patch").click()
    issue = page.get_by_role("article").last
    issue.get_by_text("The query behind the examples").click()
    link = page.get_by_role("link", name="Open it in the editor")
    link.click()
    expect(page.get_by_role("heading", name="Query", exact=True)).to_be_visible()
    page.go_back()
    expect(link).to_be_in_viewport()
    expect(link).to_be_focused()


def test_a_served_kernel_leads_to_the_history_of_its_release(open_page, demo, tmp_path):
    options = ["--repo", demo.kernel, "--data", tmp_path]
    for release in ("1.0", "1.4"):
        run("git", "clone", "--quiet", "--branch", f"v{release}", demo.kernel, tmp_path / release)
        options += ["--kernel", f"{release}.0-2-amd64={tmp_path / release}"]
    with serving(*options) as server:
        page = open_page(f"{server.url}/port")
        fill_port_form(page, demo)
        page.get_by_label("Written for").select_option("1.0.0-2-amd64")
        page.get_by_label("Failed against").select_option("1.4.0-2-amd64")
        offer = page.get_by_role("button", name="Use v1.0 and v1.4")
        expect(offer).to_be_visible()
        page.get_by_role("button", name="Find the fixes").click()
        expect(page.get_by_role("region", name="Summary")).to_be_visible()
        offer.click()
        expect(page.get_by_role("article", name="strlcpy")).to_contain_text("remove strlcpy()")
        expect(offer).to_have_count(0)


def test_a_silent_break_with_its_date_and_guards_is_shown(open_page, server, report):
    saved = server.get(f"/reports/{report}")
    issue, *_ = saved["report"]["issues"]
    # The table of facts knows nothing of the example kernel, so this stands in for its answer.
    cited = {"id": "0123456789ab", "subject": "Drop it", "author": "", "date": 0, "url": None}
    issue |= {"messages": [], "api_commit": cited | {"release": "v6.4"}, "old_form_stops": "v6.4"}
    issue["fix"]["guarded_diff"] = "--- a/a.c\n+++ b/a.c\n@@ -0,0 +1 @@\n+#if GUARDED\n"
    page = open_page(f"{server.url}/port")
    page.route(f"**/reports/{report}", lambda route: route.fulfill(json=saved))
    page.goto(f"{server.url}/port/{report}")

    card = page.get_by_role("article").filter(has_text="breaks silently")
    expect(card).to_contain_text("Old form gone in v6.4")
    expect(card.get_by_role("region", name="Patch")).to_contain_text("#if GUARDED")
    expect(card).not_to_contain_text(re.compile("1970|compiler message"))
    expect(card.get_by_role("link", name="Drop it")).to_have_count(0)
