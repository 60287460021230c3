"""A report between two kernels with no clone: its summary, its safeties, and the user's choices."""

import pytest
from playwright.sync_api import expect

from browser.steps import assert_accessible, download, pick
from support.commands import run
from support.folders import fill
from support.lamps import EXACT, FIRST, KERNELS, THIRD, TO_REVIEW, UNFIXABLE, driver
from support.server import serving


@pytest.fixture
def desk(tmp_path):
    """A folder with a driver and two kernels."""
    for name, release in (("old", FIRST), ("new", THIRD)):
        fill(tmp_path / name / "include/linux", KERNELS[release])
    driver(tmp_path / "desk", EXACT, TO_REVIEW, UNFIXABLE)
    return tmp_path


def test_a_patch_follows_the_choices_that_are_made_on_its_report(open_page, desk):
    def command_lines_patch(*choices):
        port = ("prequel", "port", "--source", "desk", "--from", "old", "--to", "new", "--no-build")
        options = ("--no-save", "--patch", "-", *choices)
        return run(*port, *options, cwd=desk).stdout

    kernels = ("--kernel", desk / "old", "--kernel", desk / "new")
    with serving(*kernels, "--data", desk / "data") as server:
        page = open_page(server.url)
        pick(page, "Pick a folder", desk / "desk")
        page.get_by_label("Written for").select_option("old")
        page.get_by_label("Check against").select_option("new")
        page.get_by_role("button", name="Check").click()
        page.get_by_role("button", name="Make a patch for new").click()

        summary = page.get_by_role("region", name="Summary")
        expect(summary).to_contain_text("1 fixed1 to review1 left")
        expect(summary).to_contain_text("The patch is partial: it leaves 1 issue")
        alias, callback = (page.get_by_role("article", name=it) for it in ("lamp_off", "lamp.set"))
        expect(page.get_by_role("article").first).to_contain_text("Check:")
        expect(alias).to_contain_text("exact")
        assert download(page, "Patch").read_text() == command_lines_patch()

        with page.expect_response("**/ticks/*"):
            page.get_by_role("checkbox", name="lamp_flicker is done").check()
        alias.get_by_role("button", name="Use this way").click()
        expect(alias).to_contain_text("your choice")
        callback.get_by_role("button", name="Skip this fix").click()
        expect(summary).to_contain_text("1 fixed0 to review2 left")
        expect(page.get_by_role("checkbox", name="lamp_flicker is done")).to_be_checked()
        summary.get_by_text("Read the whole patch").click()
        expect(summary).to_contain_text("#ifndef KERNEL_COMPAT_H")
        patch = download(page, "Patch").read_text()
        assert patch == command_lines_patch("--choose=lamp_off=carry", "--skip=lamp.set")
        assert "+static int desk_set" not in patch

        callback.get_by_role("button", name="Undo the choice").click()
        expect(summary).to_contain_text("1 to review")
        assert "+static int desk_set" in download(page, "Patch").read_text()
        assert_accessible(page)
