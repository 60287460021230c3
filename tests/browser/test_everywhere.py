import re

import pytest
from playwright.sync_api import expect

from browser.steps import PHONE, download, in_memory, pick
from support.server import restore_released_data, serving

MARKUP = "<img src=x id=planted>"


def test_markup_in_history_and_in_uploads_stays_text(open_page, history, tmp_path):
    name = f"{MARKUP}.h"
    history.commit("Start", {"include/other.h": "int other;\n"}, tag="v1.0")
    message = f"Add {MARKUP}\n\nA <b>planted</b> body.\n\nLink: javascript:void(0)"
    files = {f"include/{name}": f"int planted(void); /* {MARKUP} */\n", "include/other.h": ""}
    history.commit(message, files, tag="v1.1")

    def shows_as_text(place, text=MARKUP):
        expect(place).to_contain_text(text)
        expect(page.locator("#planted, main b, a[href^=javascript]")).to_have_count(0)

    with serving("--repo", history.path, "--data", tmp_path / "data") as server:
        page = open_page(f"{server.url}/search?q=planted")
        shows_as_text(page.get_by_role("list", name="Commits"), "<b>planted</b>")
        page.get_by_role("link", name=f"Add {MARKUP}").click()
        shows_as_text(page.get_by_role("heading", level=1))
        shows_as_text(page.locator(".message"), "<b>planted</b>")
        shows_as_text(page.get_by_role("navigation", name="Files"), name)
        shows_as_text(page.get_by_role("article", name=name).get_by_role("table"))
        page.get_by_role("link", name="planted", exact=True).click()
        shows_as_text(page.get_by_role("region", name="Timeline"), name)

        page.goto(f"{server.url}/audit")
        source = f"void f(void) {{ gethostbyname(0); /* {MARKUP} */ }}\n".encode()
        pick(page, "Pick files", in_memory(f"{MARKUP}.c", source))
        page.get_by_role("button", name="Scan").click()
        shows_as_text(page.get_by_role("article"), f"{MARKUP}.c:1")


def test_on_a_phone_the_filters_are_in_reach(open_page, site):
    page = open_page(f"{site}/search", viewport=PHONE)
    filters = page.get_by_role("button", name="Filters")
    expect(filters).to_be_in_viewport()
    expect(page.get_by_role("list", name="Commits")).to_be_in_viewport()
    filters.click()
    page.get_by_role("complementary").get_by_role("link", name="v1.1").click()
    expect(filters).to_have_text("Filters (1)")


@pytest.mark.parametrize(
    ("path", "told"),
    [
        ("/search?q=added:a->b", "added: takes a C identifier"),
        ("/query?q=@@%0A@@%0A-%20nowhere()&limit=x", "or widen “Range”"),
        ("/query?q=@@%0A@@%0A-%20f(", "this ( is never closed"),
        ("/audit/999", "No stored scan is '999'"),
        ("/audit/latest", "No such page"),
        (f"/symbol?name={'x' * 1001}", "give at most 1,000 characters"),
    ],
    ids=lambda text: text[:30],
)
def test_a_message_speaks_of_the_page(open_page, site, path, told):
    main = open_page(site + path).get_by_role("main")
    expect(main).to_contain_text(told)
    expect(main).not_to_contain_text(re.compile("`|--[a-z]|should"))


def test_a_double_click_submits_once(open_page, site, demo):
    page = open_page(f"{site}/port?from=v9.9")
    sent = []
    page.on("request", lambda request: sent.append(request.url.rpartition("/")[2]))
    page.get_by_role("textbox", name="Build log").fill(demo.log.read_text())
    page.get_by_role("button", name="Find the fixes").dblclick()
    expect(page.get_by_role("alert")).to_contain_text("v9.9")

    page.get_by_role("link", name="Query").click()
    page.get_by_role("textbox", name="PQL query").fill("@@\n@@\n- strlcpy\n+ strscpy")
    page.get_by_role("button", name="Run").dblclick()
    expect(page.get_by_role("list", name="Commits")).to_be_visible()

    page.get_by_role("link", name="Audit").click()
    pick(page, "Pick files", in_memory("once.c", b"int once;\n"))
    # Both presses come before React can draw the button as disabled.
    page.locator("form").evaluate("form => { form.requestSubmit(); form.requestSubmit(); }")
    expect(page.get_by_role("heading", name="No findings")).to_be_visible()
    assert [sent.count(route) for route in ("ports", "queries")] == [1, 1]
    page.get_by_role("link", name="Audit").click()
    expect(page.get_by_role("link", name="once")).to_have_count(1)


def test_reports_and_scans_of_the_first_release_open_whole(open_page, tmp_path):
    with serving("--data", restore_released_data(tmp_path)) as server:
        latin, plain = (f"{server.url}/port/{each['id']}" for each in server.get("/reports"))
        page = open_page(plain)
        page.get_by_role("checkbox", name="widget_get is done").uncheck()
        expect(page.get_by_role("article")).to_contain_text("widget: remove widget_get()")
        assert "+\treturn widget_acquire(1);" in download(page, "Patch").read_text()
        page.goto(latin)
        page.get_by_role("button", name="Patch", exact=True).click()
        expect(page.get_by_role("alert")).to_contain_text("port the driver again")

        page.goto(f"{server.url}/audit")
        expect(page.get_by_role("row", name="nothing read")).to_contain_text("no C or C++ scanned")
        page.get_by_role("link", name="mail").click()
        expect(page.get_by_role("article")).to_contain_text("gethostbyname")
        for view, content in (
            ("connections", "too old to list"),
            ("statistics", "100.0%, 1 of 1"),
            ("indicators", "Reference ratio"),
            ("packages", "Verdict"),
            ("compare", "share no package"),
        ):
            page.get_by_role("link", name=view).click()
            expect(page.get_by_role("main")).to_contain_text(content)


def test_the_theme_follows_the_system_until_one_is_chosen(open_page, site):
    page = open_page(f"{site}/audit", color_scheme="dark")
    white = "rgb(255, 255, 255)"
    expect(page.get_by_role("button", name="Theme: system")).to_be_visible()
    expect(page.locator("html")).not_to_have_css("background-color", white)
    page.get_by_role("button", name="Theme: system").click()
    page.get_by_role("button", name="Theme: dark").click()
    page.reload()
    expect(page.locator("html")).to_have_css("background-color", white)


def test_keys_move_between_pages_but_not_while_typing(open_page, site):
    page = open_page(f"{site}/audit")
    expect(page.get_by_role("heading", name="Audit")).to_be_visible()
    page.keyboard.press("?")
    expect(page.get_by_text("Show these keys")).to_be_visible()
    page.keyboard.press("Escape")
    page.keyboard.type("gs")
    expect(page.get_by_role("combobox")).to_be_focused()
    page.keyboard.type("ga %02x")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="No commit matches")).to_be_visible()
    page.reload()
    expect(page.get_by_role("combobox")).to_have_value("ga %02x")


def test_a_page_waits_for_the_index_and_then_fills_in(open_page, site):
    page = open_page(f"{site}/audit")
    progress = {"stage": "reading commits", "done": 1200, "total": 5000}
    job = {"id": "1", "kind": "index", "state": "running", "progress": progress, "result": {}}
    building = {"state": "building", "job": job}
    repository = {"name": "kernel", "commits": None, "index": building, "search": building}
    refusal = {"code": "index-not-ready", "message": "the index is being built"}
    # The example history is indexed too soon to be caught at it.
    page.route("**/api/v1/repositories", lambda route: route.fulfill(json=[repository]))
    page.route("**/api/v1/search/*", lambda route: route.fulfill(status=409, json=refusal))
    page.goto(f"{site}/search")
    expect(page.get_by_text("1,200 of 5,000")).to_be_visible()
    expect(page.get_by_role("heading", name="Waiting for the index")).to_be_visible()

    page.unroute_all()
    expect(page.get_by_text("21 commits")).to_be_visible()
    expect(page.get_by_role("progressbar")).to_have_count(0)


def test_the_token_is_asked_for_once_and_a_lost_server_is_explained(open_page, demo, tmp_path):
    token = "a-token-for-this-test"
    with serving("--repo", demo.kernel, "--data", tmp_path, env={"PREQUEL_TOKEN": token}) as server:
        page = open_page(f"{server.url}/search")
        page.get_by_label("Token").fill("another")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("wrong")
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        expect(page.get_by_text("21 commits")).to_be_visible()
        page.reload()
        expect(page.get_by_text("21 commits")).to_be_visible()
    page.get_by_role("button", name="Oldest").click()
    expect(page.get_by_role("alert")).to_have_text(re.compile("The server does not answer"))
