"""What several tests do on a page."""

import re
from pathlib import Path

from playwright.sync_api import expect

PHONE = {"width": 360, "height": 700}
AXE = Path(__file__).parents[2] / "web/node_modules/axe-core/axe.min.js"
CHECK = """async () => {
    const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];
    const { violations } = await axe.run({ runOnly, resultTypes: ["violations"] });
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    // In code every identifier is a link, and its colour shows its kind and not that it is one.
    return found.filter((fault) => !fault.startsWith('link-in-text-block: <a class="token-'));
}"""
# What scrolls sideways inside its own box, and names that are squeezed into a narrow column.
CRAMPED = """() => {
    const boxes = [...document.querySelectorAll(".scroll-x, .tabs")];
    const names = [...document.querySelectorAll("main code")].filter((name) => {
        const { width, height } = name.getBoundingClientRect();
        return width < 100 && height > 30;
    });
    const hidden = boxes.filter((box) => box.scrollWidth > box.clientWidth);
    return [...hidden, ...names].map((element) => element.textContent.slice(0, 60));
}"""


def pick(page, button, files):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    chooser.value.set_files(files)


def in_memory(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def fill_port_form(page, demo):
    page.get_by_role("textbox", name="Build log").fill(demo.log.read_text())
    pick(page, "Pick a folder", demo.driver)
    expect(page.get_by_role("group", name="Driver")).to_contain_text("lamp.c")


def start_port(page, demo):
    page.get_by_label("Written for").select_option(demo.from_revision)
    page.get_by_label("Failed against").select_option(demo.to_revision)
    page.get_by_role("button", name="Find the fixes").click()
    expect(page).to_have_url(re.compile(r"/port/\w+"))


def download(page, button):
    with page.expect_download() as started:
        page.get_by_role("button", name=button, exact=True).click()
    return started.value.path()


def assert_accessible(page):
    """As it is, and then in the dark theme on a phone."""
    page.evaluate(AXE.read_text())
    assert not (faults := page.evaluate(CHECK)), faults

    page.emulate_media(color_scheme="dark")
    page.set_viewport_size(PHONE)
    assert not (faults := page.evaluate(CHECK)), faults
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert page.evaluate(CRAMPED) == []
