import re

import pytest
from playwright.sync_api import expect

from support.server import serving

MARKUP = "<img src=x id=planted>"
PHONE = {"width": 360, "height": 700}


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
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Pick files").click()
        chooser.value.set_files({"name": f"{MARKUP}.c", "mimeType": "text/plain", "buffer": source})
        page.get_by_role("button", name="Scan").click()
        shows_as_text(page.get_by_role("article"), f"{MARKUP}.c:1")


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("/port", "Failed against"),
        ("/search?q=added:strscpy", "4 commits"),
        ("/query", "Write a query"),
        ("/commit/v1.3?layout=split", "LINUX_VERSION_CODE"),
        ("/symbol?name=class_create", "drop the owner"),
        ("/audit?view=rules", "tls-no-shutdown"),
        ("/commit/0123abcd", "Not found"),
        ("/search?repo=other", "no repository “other”"),
    ],
)
def test_a_page_fits_a_phone(open_page, site, path, content):
    page = open_page(site + path, viewport=PHONE)
    expect(page.get_by_text(content).first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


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
