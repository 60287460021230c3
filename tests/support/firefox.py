"""The Firefox on PATH, driven through its own Marionette. Playwright needs a patched build."""

import json
import shutil
import subprocess
from contextlib import contextmanager

from marionette_driver import By
from marionette_driver.errors import NoSuchElementException, StaleElementException
from marionette_driver.marionette import Marionette

from support.server import PATIENCE_SECONDS, eventually

PREFERENCES = {
    "marionette.port": 0,
    # The tests' servers have addresses, and nothing else is to be reached.
    "network.dns.disabled": True,
    "network.manage-offline-status": False,
    "network.proxy.type": 0,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
}


class Firefox:
    def __init__(self, driver, downloads):
        self.driver = driver
        self.downloads = downloads

    def find(self, xpath):
        def found():
            try:
                return self.driver.find_element(By.XPATH, xpath)
            except NoSuchElementException:
                return None

        return eventually(found)

    def press(self, text):
        """Clicks the link or button that starts with this text."""

        def clicked():
            named = f"starts-with(normalize-space(), '{text}') and not(@disabled)"
            try:
                self.find(f"//main//*[(self::a or self::button) and {named}]").click()
            except StaleElementException:
                return False
            return True

        eventually(clicked)

    def text_with(self, words):
        """The page's text, once these words are in it."""

        def shown():
            text = self.driver.execute_script("return document.body.innerText")
            return words in text and text

        return eventually(shown)


@contextmanager
def running_firefox(folder):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "these tests need Firefox on PATH"
    profile, downloads = folder / "profile", folder / "downloads"
    profile.mkdir()
    downloads.mkdir()
    preferences = {**PREFERENCES, "browser.download.dir": str(downloads)}
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with (folder / "output").open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output)

    def port():
        assert process.poll() is None, (folder / "output").read_text()
        file = profile / "MarionetteActivePort"
        return file.exists() and file.read_text().strip()

    try:
        driver = Marionette(port=int(eventually(port)), socket_timeout=PATIENCE_SECONDS)
        # File inputs are hidden behind buttons.
        driver.start_session({"strictFileInteractability": False})
        driver.set_window_rect(width=1280, height=900)
        yield Firefox(driver, downloads)
        driver.delete_session()
    finally:
        process.terminate()
        process.wait()
