"""A build writes only in its copy, by whichever means the system has."""

import os

import pytest

from prequel._library import confinement
from prequel._library.build import Builder
from support.folders import contents, fill

ATTEMPTS = """
echo spoilt > "$OUTSIDE/kept"; : > "$OUTSIDE/new"; rm "$OUTSIDE/kept"; mv "$OUTSIDE/kept" .
truncate -s 0 "$OUTSIDE/kept"; mkdir "$OUTSIDE/folder"; rm -r ../outside/*; rm up/outside/kept
cd "$SOURCE" && rm a.c
"""


@pytest.fixture(params=["bubblewrap", "landlock"], autouse=True)
def mechanism(request, monkeypatch):
    monkeypatch.setattr(confinement, "mechanism", lambda: request.param)


@pytest.fixture
def source(tmp_path):
    return fill(tmp_path / "driver", {"a.c": "int a;\n"})


def build(source, command):
    with Builder(source, command) as builder:
        return builder.build("", {})


def test_nothing_outside_the_copy_changes(source, tmp_path, monkeypatch):
    outside = fill(tmp_path / "outside", {"kept": "kept"})
    (source / "up").symlink_to("..")
    monkeypatch.setenv("OUTSIDE", str(outside))
    monkeypatch.setenv("SOURCE", str(source))
    before = contents(outside), (source / "a.c").read_bytes()
    build(source, ATTEMPTS)
    assert (contents(outside), (source / "a.c").read_bytes()) == before
    assert os.listdir(outside) == ["kept"]  # noqa: PTH208


def test_a_build_can_still_do_its_work(source, tmp_path):
    fill(tmp_path, {"include/a.h": "beside"})
    work = 'mkdir x && cc -c a.c && mv a.o x && echo > "$(mktemp)" >/dev/null && cat ../include/a.h'
    built = build(source, work)
    assert (built.status, built.log) == (0, b"beside")


def test_a_build_cannot_load_a_module_even_as_root(source):
    load_modules = 1 << 16
    permitted = build(source, "grep CapPrm /proc/self/status").log.split()[1]
    assert not int(permitted, 16) & load_modules


def test_prequel_itself_can_still_write(source, tmp_path):
    build(source, "true")
    assert (tmp_path / "after").write_text("yes") == 3
