import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from demo import prepare
from server.sample import build_history
from support.server import serving

OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]


# No wider: while Playwright runs, its event loop keeps other tests from starting their own.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "these tests need Chromium on PATH"
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        yield browser
        browser.close()


@pytest.fixture
def open_page(browser):
    """Opens an address as a new visitor. A script error or a breach of the CSP fails the test."""
    contexts, faults = [], []

    def note(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(url, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", note)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    return prepare(tmp_path_factory.mktemp("demo"))


@pytest.fixture(scope="session")
def server(demo, tmp_path_factory):
    """A server of the example history."""
    with serving("--repo", demo.kernel, "--data", tmp_path_factory.mktemp("data")) as server:
        yield server


@pytest.fixture(scope="session")
def site(server):
    return server.url


@pytest.fixture(scope="session")
def report(server, demo):
    """The id of a report on the example driver."""
    files = {name: (demo.driver / name).read_bytes() for name in ("lamp.c", "Makefile")}
    versions = {"from_revision": demo.from_revision, "to_revision": demo.to_revision}
    return server.port("kernel", demo.log.read_bytes(), files, **versions)


@pytest.fixture(scope="session")
def two_repositories(demo, tmp_path_factory):
    """A server of the example history as `kernel`, and of the server tests' as `other`."""
    folder = tmp_path_factory.mktemp("two")
    other, _ = build_history(folder / "other")
    with serving("--repo", demo.kernel, "--repo", other.path, "--data", folder) as server:
        yield server
