"""What several tests do on a page."""

import re

from playwright.sync_api import expect

PHONE = {"width": 360, "height": 700}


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
