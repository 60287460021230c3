import re

from playwright.sync_api import expect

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
    page.get_by_role("link", name="v1.2: 0 added, 4 removed").click()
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
        assert page.get_by_role("navigation", name="Files").get_by_role("listitem").count() < 50
