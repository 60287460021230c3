import re

from playwright.sync_api import expect

from browser.steps import assert_accessible
from support.commands import run
from support.server import serving


def test_a_search_leads_to_a_diff_and_on_to_a_symbol(open_page, site):
    page = open_page(f"{site}/search")
    expect(page.get_by_role("status")).to_have_text("21 commits")
    page.keyboard.type("removed:strl")
    page.get_by_role("option", name="strlcpy").click()
    expect(page.get_by_role("status")).to_have_text("4 commits")

    page.get_by_label("Filters").get_by_role("link", name="v1.1").click()
    expect(page.get_by_role("combobox")).to_have_value("removed:strlcpy release:v1.1")
    expect(page.get_by_role("status")).to_have_text("1 commit")
    page.keyboard.press("j")
    page.keyboard.press("Enter")

    expect(page.get_by_role("heading", level=1)).to_have_text(
        "leds: replace strlcpy() with strscpy()"
    )
    page.get_by_role("button", name="Side by side").click()
    page.reload()
    row = page.get_by_role("row").filter(has=page.locator("[data-match]")).first
    expect(row).to_have_text(re.compile(r"strlcpy\(.*strscpy\("))

    row.get_by_role("link", name="strlcpy").click()
    expect(page.get_by_text("removed in v1.3")).to_be_visible()
    page.get_by_role("link", name="v1.2: 2 commits removed it").click()
    expect(page.get_by_role("status")).to_have_text("2 commits")


def test_pages_and_order_are_in_the_address(open_page, site):
    page = open_page(f"{site}/search?order=oldest")
    commits = page.get_by_role("list", name="Commits").get_by_role("listitem")
    expect(commits).to_have_count(20)
    page.get_by_role("link", name="Next").click()
    page.reload()
    expect(commits).to_have_text([re.compile("Example kernel 1.4")])
    page.go_back()
    expect(commits).to_have_count(20)


def test_a_commit_of_4000_files_fetches_and_draws_only_a_few(open_page, history, tmp_path):
    def files(name):
        return {
            f"d{number // 100}/f{number}.c": f"int {name}_{number};\n" for number in range(4000)
        }

    history.commit("Start", files("old"))
    commit = history.commit("Rename everything", files("new"))
    with serving("--repo", history.path, "--data", tmp_path / "data") as server:
        page = open_page(f"{server.url}/commit/{commit}?file=d39/f3999.c&find=new_3999")
        cards = page.get_by_role("article")
        expect(cards.first.locator("[data-match]")).to_have_text("int new_3999;")

        page.get_by_label("Filter files").fill("f2500")
        page.get_by_label("Filter files").press("Enter")
        expect(page.get_by_role("link", name="new_2500")).to_be_in_viewport()
        page.get_by_label("Filter files").fill("")
        assert cards.count() < 50
        expect(page.get_by_text("+4,000 \N{MINUS SIGN}4,000")).to_be_attached()
        assert page.get_by_role("navigation", name="Files").get_by_role("listitem").count() < 50

        far = page.get_by_role("link", name="new_2525")
        while not far.count():
            cards.last.scroll_into_view_if_needed()
            page.mouse.wheel(0, 600)
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        far.click()
        expect(page.get_by_role("heading", level=1)).to_have_text("new_2525")
        page.go_back()
        expect(far).to_be_in_viewport()


def test_each_bar_of_a_members_chart_leads_to_the_commits_that_it_counts(
    open_page, history, tmp_path
):
    def driver(kind, member):
        return f"struct {kind} it = {{\n\t.name = 0,\n{member}}};\n"

    def drivers(member, *names):
        return {f"{name}.c": driver(name[:-1], member) for name in names}

    structs = (f"struct {kind} {{\n\tint name;\n\tint wake;\n}};\n" for kind in ("spi", "usb"))
    header = {"include/linux/bus.h": "".join(structs)}
    history.commit("Start", header | drivers("", "spi1", "spi2", "spi3", "usb1"), tag="v1.0")
    history.commit("Wake spi", drivers("\t.wake = 1,\n", "spi1", "spi2", "spi3"))
    history.commit("Wake usb", drivers("\t.wake = 1,\n", "usb1"))
    history.commit("Rest one", drivers("", "spi1"))
    history.commit("Rest another", drivers("", "spi2"))
    with serving("--repo", history.path, "--data", tmp_path / "data") as server:
        page = open_page(f"{server.url}/symbol?name=spi.wake")
        subjects = page.get_by_role("list", name="Commits").locator(".title-link")
        page.get_by_role("link", name="unreleased: 1 commit added it").click()
        expect(subjects).to_have_text(["Wake spi"])
        page.go_back()
        page.get_by_role("link", name="unreleased: 2 commits removed it").click()
        expect(subjects).to_have_text(["Rest another", "Rest one"])


def test_a_chosen_folder_can_be_taken_off_again(open_page, site):
    page = open_page(f"{site}/search")
    folder = (
        page.get_by_label("Filters")
        .get_by_role("link")
        .filter(has=page.get_by_text("drivers/", exact=True))
    )
    folder.click()
    expect(folder).to_have_attribute("aria-current", "true")
    expect(page.get_by_label("Filters")).to_contain_text("drivers/leds/")
    folder.click()
    expect(page.get_by_role("combobox")).to_have_value("")


def test_home_and_end_move_the_caret_in_the_search_box(open_page, site):
    page = open_page(f"{site}/search")
    box = page.get_by_role("combobox")
    box.press_sequentially("b")
    for key in ("Home", "a", "End", "c"):
        box.press(key)
    expect(box).to_have_value("abc")


def test_back_returns_to_the_repository_the_result_and_the_unsent_text(open_page, two_repositories):
    page = open_page(f"{two_repositories.url}/search")
    expect(page.get_by_role("status")).to_have_text("21 commits")
    page.get_by_label("Repository").select_option("other")
    expect(page.get_by_role("status")).to_have_text("7 commits")
    page.go_back()
    expect(page.get_by_label("Repository")).to_have_value("kernel")

    page.get_by_role("combobox", name="Search commits").fill("unsent")
    result = page.get_by_role("list", name="Commits").locator(".title-link").nth(15)
    result.press("Enter")
    expect(page.get_by_role("button", name="Copy reference")).to_be_visible()
    page.go_back()
    expect(result).to_be_focused()
    expect(result).to_be_in_viewport()
    expect(page.get_by_role("combobox", name="Search commits")).to_have_value("unsent")


def test_the_pager_stops_where_the_server_does(open_page, history, tmp_path):
    commit = "commit refs/heads/main\ncommitter A <a@example.invalid> {} +0000\ndata 2\nc\n"
    stream = "".join(map(commit.format, range(1, 10_031)))
    run("git", "-C", history.path, "fast-import", stdin=stream)
    with serving("--repo", history.path, "--data", tmp_path / "data") as server:
        page = open_page(f"{server.url}/search?page=499")
        page.get_by_role("link", name="Next").click()
        expect(page.get_by_text("Page 500 of 500")).to_be_visible()
        expect(page.get_by_role("button", name="Next")).to_be_disabled()
        # The line that tells of indexing is a status too, and may still be there.
        expect(page.get_by_role("status").last).to_have_text("10,030 commits")


def test_a_page_past_the_end_leads_to_the_last(open_page, site):
    page = open_page(f"{site}/search?page=9")
    expect(page.get_by_text("Page 2 of 2")).to_be_visible()
    expect(page.get_by_role("list", name="Commits").get_by_role("listitem")).to_have_count(1)


def test_a_facet_keeps_the_keyboards_focus(open_page, site):
    page = open_page(f"{site}/search")
    facet = page.get_by_label("Filters").get_by_role("link", name="v1.3")
    facet.press("Enter")
    expect(page.get_by_role("status")).not_to_have_text("21 commits")
    expect(facet).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("21 commits")
    expect(facet).to_be_focused()


def test_a_timeline_says_how_the_name_stands(open_page, history, tmp_path):
    structs = "struct disk {\n\tint open;\n};\nstruct tape {\n\tint open;\n};\n"
    start = {"include/linux/a.h": f"{structs}int idle(void);\n", "a.c": "int x = idle();\n"}
    history.commit("Start", start, tag="v1.0")
    history.commit("Hide it", {"include/linux/a.h": structs}, tag="v1.1")
    with serving("--repo", history.path, "--data", tmp_path / "data") as server:
        page = open_page(f"{server.url}/symbol?name=open")
        page.get_by_role("link", name="tape.open").click()
        expect(page.get_by_role("region", name="Declared now")).to_contain_text("of tape")
        page.goto(f"{server.url}/symbol?name=idle")
        expect(page.get_by_role("region", name="Still in the code")).to_contain_text("a.c")
        expect(page.locator(".badge", has_text="removed")).to_have_count(0)
        assert_accessible(page)
