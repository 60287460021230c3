import json
from urllib.parse import urlencode

from playwright.sync_api import expect

from browser.steps import assert_accessible

QUERY = "@@\nexpression a, b, c;\n@@\n- strlcpy\n+ strscpy\n  (a, b, c)"
ENDLESS_STREAM = """
    const real = fetch;
    const start = (stream) => stream.enqueue(new TextEncoder().encode(EVENT));
    window.fetch = async (request) =>
        /events$/.test(request.url) ? new Response(new ReadableStream({ start })) : real(request);
"""
# Playwright waits for the page after each key. A person's keys queue up among React's own tasks.
TYPE_WITHOUT_WAITING = """async (text) => {
    const { port1, port2 } = new MessageChannel();
    for (const character of text) {
        document.execCommand("insertText", false, character);
        await new Promise((done) => ((port1.onmessage = done), port2.postMessage(null)));
    }
}"""


def test_a_fault_is_shown_in_place_and_the_mended_query_leads_to_its_line(open_page, site):
    page = open_page(f"{site}/query")
    editor = page.get_by_role("textbox", name="PQL query")
    editor.fill(QUERY.replace("@@", "@depends on nowhere@", 1))
    expect(page.get_by_role("alert")).to_contain_text("Line 1")
    expect(editor.locator(".cm-lintRange-error")).to_have_text("nowhere")

    editor.press("Control+a")
    editor.press("Backspace")
    editor.fill(QUERY)
    expect(page.get_by_role("alert")).to_have_count(0)
    page.get_by_label("Range").fill("v1.1..v1.4")
    editor.press("Control+Enter")
    expect(page.get_by_role("status")).to_have_text("2 commits")

    page.reload()
    page.get_by_role("link", name="sensors: use strscpy()").click()
    expect(page.locator("[data-match=line]")).to_contain_text("strlcpy(")
    page.go_back()
    expect(editor).to_contain_text("- strlcpy")
    expect(page.get_by_role("status")).to_have_text("2 commits")


def test_an_example_fills_the_editor_only_once_it_is_picked(open_page, site):
    page = open_page(f"{site}/query?{urlencode({'q': QUERY})}")
    editor = page.get_by_role("textbox", name="PQL query")
    menu = page.get_by_role("combobox", name="Examples")
    expect(page.get_by_role("list", name="Commits")).to_be_visible()
    for key in ("ArrowDown", "ArrowDown", "Tab", "ArrowDown"):
        menu.press(key)
    expect(page.get_by_role("option").first).to_be_visible()
    expect(editor).to_contain_text("- strlcpy")
    assert_accessible(page)
    title = page.get_by_role("option", selected=True).inner_text()
    menu.press("Enter")
    expect(editor).to_contain_text(title)


def test_commas_part_paths_and_one_that_matches_nothing_is_told(open_page, site):
    def count(paths):
        page = open_page(f"{site}/query?{urlencode({'q': QUERY, 'paths': paths})}")
        commits = page.get_by_role("list", name="Commits").locator(".title-link")
        expect(commits.first).to_be_visible()
        return commits.count(), page.get_by_text("matches no").all_inner_texts()

    both, _ = count("drivers/leds drivers/sensors")
    assert count("drivers/leds, drivers/sensors") == (both, [])
    fewer, [notice] = count("drivers/leds,sensors")
    assert fewer < both and notice.startswith("sensors matches no .c or .h file")


def test_a_running_query_is_cancelled_by_the_button_and_by_leaving(open_page, site):
    page = open_page(f"{site}/query")
    progress = {"stage": "matching", "done": 1, "total": 9}
    job = {"id": "slow", "kind": "query", "state": "running", "progress": progress, "result": {}}
    event = f"data: {json.dumps({'type': 'job', 'job': job})}\n\n"
    # No query of the example history lasts long enough, so this job's stream never ends.
    page.route("**/repositories/*/queries", lambda route: route.fulfill(json=job))
    page.add_init_script(ENDLESS_STREAM.replace("EVENT", json.dumps(event)))
    page.reload()
    page.get_by_role("textbox", name="PQL query").fill(QUERY)
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_text("1 of 9")).to_be_visible()

    for role, name in (("button", "Cancel"), ("link", "Audit")):
        with page.expect_request("**/jobs/slow") as request:
            page.get_by_role(role, name=name).click()
        assert request.value.method == "DELETE"


def test_a_slow_browser_loses_nothing_that_is_typed(open_page, site):
    page = open_page(f"{site}/query")
    editor = page.get_by_role("textbox", name="PQL query")
    editor.click()
    devtools = page.context.new_cdp_session(page)
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": 10})
    typed = "expression first, second, third, fourth, fifth, sixth, seventh;"
    page.evaluate(TYPE_WITHOUT_WAITING, typed)
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    page.keyboard.press("Control+Enter")
    expect(page).to_have_url(f"{site}/query?{urlencode({'q': typed})}")
    expect(editor).to_have_text(typed)


def test_typing_over_a_selection_keeps_to_the_content_security_policy(open_page, site):
    page = open_page(f"{site}/query?{urlencode({'q': QUERY})}")
    editor = page.get_by_role("textbox", name="PQL query")
    editor.get_by_text("expression").dblclick()
    page.keyboard.type("constant")
    expect(editor).to_contain_text("constant a, b, c;")
    page.keyboard.press("Control+a")
    page.keyboard.type("new")
    expect(editor).to_have_text("new")


def test_edits_outlast_back_and_mark_the_old_results(open_page, site):
    page = open_page(f"{site}/query?{urlencode({'q': QUERY})}")
    editor = page.get_by_role("textbox", name="PQL query")
    marked = page.get_by_text("before your edits")
    editor.press("Control+End")
    page.keyboard.type(" // edited")
    expect(marked).to_be_visible()
    page.get_by_role("link", name="sensors: use strscpy()").click()
    page.go_back()
    expect(editor).to_contain_text("// edited")
    page.get_by_role("button", name="Run").click()
    expect(marked).to_have_count(0)
    page.go_back()
    expect(editor).not_to_contain_text("// edited")
