"""A report between two kernels with no clone: its summary, its safeties, and the user's choices."""

import pytest
from playwright.sync_api import expect

from browser.steps import assert_accessible, download, pick
from support.commands import run
from support.folders import fill
from support.history import History
from support.lamps import EXACT, FIRST, KERNELS, THIRD, TO_REVIEW, UNFIXABLE, driver
from support.server import serving


@pytest.fixture
def desk(tmp_path):
    """A folder with a driver and two kernels."""
    for name, release in (("old", FIRST), ("new", THIRD)):
        fill(tmp_path / name / "include/linux", KERNELS[release])
    driver(tmp_path / "desk", EXACT, TO_REVIEW, UNFIXABLE)
    return tmp_path


@pytest.fixture
def server(desk):
    kernels = ("--kernel", desk / "old", "--kernel", desk / "new")
    with serving(*kernels, "--data", desk / "data") as server:
        yield server


def forecast(page, folder):
    pick(page, "Pick a folder", folder)
    page.get_by_label("Written for").select_option("old")
    page.get_by_label("Check against").select_option("new")
    page.get_by_role("button", name="Check").click()
    expect(page.get_by_role("region", name="Forecast")).to_contain_text(folder.name)


def test_a_patch_follows_the_choices_that_are_made_on_its_report(open_page, server, desk):
    def command_lines_patch(*choices):
        port = ("prequel", "port", "--source", "desk", "--from", "old", "--to", "new", "--no-build")
        options = ("--no-save", "--patch", "-", *choices)
        return run(*port, *options, cwd=desk).stdout

    page = open_page(server.url)
    forecast(page, desk / "desk")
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


def test_a_forecast_ports_its_own_folder_also_after_a_reload(open_page, server, desk):
    page = open_page(server.url)
    forecast(page, desk / "desk")
    page.reload()
    pick(page, "Pick a folder", driver(desk / "other", EXACT))
    page.get_by_role("button", name="Make a patch for new").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("desk")
    expect(page.get_by_role("article")).to_have_count(3)


def test_only_the_patch_in_view_is_downloaded_or_ticked(open_page, server, desk):
    page = open_page(server.url)
    forecast(page, desk / "desk")
    page.get_by_role("button", name="Make a patch for new").click()
    summary = page.get_by_role("region", name="Summary")
    expect(summary).to_contain_text("1 left")
    report = f"/reports/{page.url.rpartition('/')[2]}"

    server.run_job(f"{report}/choices", json={"fix": "lamp.set", "way": "skip"})
    page.get_by_role("button", name="Patch", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("A choice has changed this report")
    expect(summary).to_contain_text("2 left")
    assert "+static int desk_set" not in download(page, "Patch").read_text()

    server.run_job(f"{report}/choices", json={"fix": "lamp.set", "way": None})
    page.get_by_role("checkbox", name="lamp_flicker is done").click()
    expect(page.get_by_role("alert")).to_be_in_viewport()
    expect(summary).to_contain_text("1 left")
    assert server.get(report)["ticked"] == []

    # A real choice is over too soon for a reload to meet it.
    under_way = server.get(report) | {"is_changing": True}
    page.route(f"**{report}", lambda route: route.fulfill(json=under_way))
    page.reload()
    expect(page.get_by_role("button", name="Patch", exact=True)).to_be_disabled()
    server.run_job(f"{report}/choices", json={"fix": "lamp.set", "way": "skip"})
    page.unroute_all()
    expect(summary).to_contain_text("2 left")


def test_the_commits_of_a_report_make_its_patch_in_the_readers_name(open_page, server, desk):
    page = open_page(server.url)
    forecast(page, desk / "desk")
    page.get_by_role("button", name="Make a patch for new").click()
    page.get_by_text("Download it as 2 commits").click()
    page.get_by_role("button", name="Commits").click()
    expect(page.get_by_role("alert")).to_contain_text("need their author")
    page.get_by_label("Your name").fill("König, Zoë")
    page.get_by_label("Your email").fill("zoe@example.invalid")

    history = History(desk / "repository")
    history.commit("Start", {"lamp/desk.c": (desk / "desk/desk.c").read_text()})
    history.git("am", "--directory=lamp", download(page, "Commits"))
    assert history.git("log", "-2", "--format=%an").splitlines() == ["König, Zoë"] * 2
    run("git", "apply", download(page, "Patch"), cwd=desk / "desk")
    assert (history.path / "lamp/desk.c").read_text() == (desk / "desk/desk.c").read_text()
    assert_accessible(page)
