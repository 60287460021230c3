import os
from pathlib import Path

import maturin
import pytest

BACKEND = Path(__file__).parents[2] / "api/build_backend"
SOURCE = "web/src/main.tsx"
LOCK = "web/package-lock.json"
INSTALLED = "web/node_modules/.package-lock.json"
BUILT = "api/prequel/_ui/index.html"


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Builds a project of these files, oldest first, and gives the commands that npm was sent."""
    monkeypatch.syspath_prepend(BACKEND)
    monkeypatch.setattr(maturin, "build_wheel", lambda *_: "prequel.whl")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    import prequel_build

    def build(*files, npm='echo "$1" >> ../commands'):
        for time, file in enumerate(map(Path, files)):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch()
            os.utime(file, (time, time))
        Path("commands").touch()
        if npm:
            Path("npm").write_text(f"#!/bin/sh\n{npm}\n")
            Path("npm").chmod(0o755)
        assert prequel_build.build_wheel("dist") == "prequel.whl"
        return Path("commands").read_text().split()

    return build


@pytest.mark.parametrize(
    ("files", "commands"),
    [
        ([SOURCE, LOCK], ["ci", "run"]),
        ([SOURCE, LOCK, INSTALLED, BUILT], []),
        ([LOCK, INSTALLED, BUILT, SOURCE], ["run"]),
        ([SOURCE, INSTALLED, BUILT, LOCK], ["ci", "run"]),
    ],
)
def test_npm_does_only_what_is_out_of_date(build, files, commands):
    assert build(*files) == commands


def test_a_source_archive_has_the_ui_built_and_needs_no_node(build):
    assert build(BUILT, npm=None) == []


def test_without_node_the_message_says_what_to_install(build):
    with pytest.raises(SystemExit, match=r"needs Node\.js 20\.19"):
        build(SOURCE, LOCK, npm=None)


def test_no_wheel_is_made_when_npm_fails(build):
    with pytest.raises(SystemExit, match=r"`npm ci .*` failed"):
        build(SOURCE, LOCK, npm="exit 1")
