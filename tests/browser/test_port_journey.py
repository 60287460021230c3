import re
import shutil
import subprocess

from playwright.sync_api import expect


def start_port(page, demo):
    page.get_by_label("Written for").select_option(demo.from_revision)
    page.get_by_label("Failed against").select_option(demo.to_revision)
    page.get_by_role("button", name="Find the fixes").click()
    expect(page).to_have_url(re.compile(r"/port/\w+"))


def test_a_maintainer_goes_from_a_log_to_a_patch_and_shares_the_report(
    open_page, site, demo, tmp_path
):
    page = open_page(site)
    page.get_by_role("textbox", name="Build log").fill(demo.log.read_text())
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Pick a folder").click()
    chooser.value.set_files(demo.driver)
    start_port(page, demo)

    expect(page.get_by_role("article")).to_have_count(5)
    issue = page.get_by_role("article", name="strlcpy")
    expect(issue.get_by_role("region", name="What changed")).to_contain_text("remove strlcpy()")
    expect(issue.get_by_role("region", name="Examples")).to_contain_text("strscpy(")
    expect(issue.get_by_role("region", name="Patch")).to_contain_text("strscpy(lamp->room")

    with page.expect_download() as download:
        page.get_by_role("button", name="Patch").click()
    driver = shutil.copytree(demo.driver, tmp_path / "driver")
    subprocess.run(["git", "apply", download.value.path()], cwd=driver, check=True)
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
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open a log").click()
    log = demo.log.read_text().encode("utf-16")
    chooser.value.set_files({"name": "make.log", "mimeType": "text/plain", "buffer": log})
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
