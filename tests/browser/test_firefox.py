"""Each page does its main job in Firefox. The other tests go into detail, in Chromium."""

import pytest
from marionette_driver import By
from marionette_driver.keys import Keys

from server.sample import RESOLVER
from support.firefox import running_firefox
from support.server import eventually


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with running_firefox(tmp_path_factory.mktemp("firefox")) as firefox:
        yield firefox


def test_port_gives_a_patch(firefox, site, demo):
    firefox.driver.navigate(f"{site}/port?from={demo.from_revision}&to={demo.to_revision}")
    firefox.find("//*[@aria-label='Log']//input").send_keys(str(demo.log))
    files = firefox.find("//*[@aria-label='Driver']//input[@multiple]")
    files.send_keys("\n".join(str(demo.driver / name) for name in ("lamp.c", "Makefile")))
    firefox.press("Find the fixes")
    firefox.press("Patch")
    patch = firefox.downloads / "port.patch"
    assert b"+\tstrscpy(lamp->room" in eventually(lambda: patch.exists() and patch.read_bytes())


def test_search_leads_to_a_commit_and_a_symbol(firefox, site):
    firefox.driver.navigate(f"{site}/search")
    firefox.find("//*[@role='combobox']").send_keys("removed:strlcpy", Keys.ENTER)
    firefox.text_with("4 commits")
    firefox.press("leds: replace strlcpy() with strscpy()")
    assert "strlcpy(" in firefox.find("//td[@data-match]").text
    firefox.press("strlcpy")
    assert "Timeline" in firefox.text_with("removed in v1.3").title()


def test_a_typed_query_runs(firefox, site):
    firefox.driver.navigate(f"{site}/query?range=v1.1..v1.4")
    editor = firefox.find("//*[@data-main-field]").shadow_root.find_element(
        By.CSS_SELECTOR, "[role=textbox]"
    )
    editor.click()
    editor.send_keys("@@\n@@\n- strlcpy\n+ strscpy".replace("\n", Keys.ENTER))
    firefox.press("Run")
    assert "sensors: use strscpy()" in firefox.text_with("2 commits")


def test_audit_shows_a_finding_and_statistics(firefox, site, tmp_path):
    (tmp_path / "net.c").write_text(RESOLVER)
    firefox.driver.navigate(f"{site}/audit")
    firefox.find("//input[@multiple]").send_keys(str(tmp_path / "net.c"))
    firefox.press("Scan")
    assert "gethostbyname" in firefox.find("//tr[@class='marked']").text
    firefox.press("statistics")
    assert "100.0%, 1 of 1" in firefox.text_with("Ubuntu 10.04")
