"""Outputs and --apply never cost the user a file."""

import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

from demo import prepare
from prequel import PrequelError
from prequel._library.driver_files import Change, apply
from support.commands import error_of, run
from support.folders import contents, fill


@pytest.fixture
def demo(tmp_path):
    return prepare(tmp_path / "demo")


@pytest.fixture
def port(demo):
    return ["prequel", "port", "--source", demo.driver, "--repo", demo.kernel, "--from", "v1.0"]


def test_a_second_run_keeps_the_patch_of_the_first(demo, port, tmp_path):
    command = [*port, "--build", demo.build_command, "--apply", "--patch", tmp_path / "fix.diff"]
    run(*command)
    first = (tmp_path / "fix.diff").read_text()
    assert "still holds" in run(*command).stderr
    assert "strscpy" in first and (tmp_path / "fix.diff").read_text() == first


def test_an_output_replaces_no_build_file_source_or_index(demo, port, tmp_path):
    run("prequel", "index", "--repo", demo.kernel, "--index", tmp_path / "other.db")
    (tmp_path / "innocent.diff").symlink_to(demo.driver / "lamp.c")
    for file in (demo.driver / "Makefile", tmp_path / "innocent.diff", tmp_path / "other.db"):
        assert "would overwrite" in error_of(*port, demo.log, "--patch", file)
    new = tmp_path / "new.db"
    assert "would overwrite" in error_of(*port, demo.log, "--index", new, "--rules", new)


def test_apply_keeps_the_owner_and_both_kinds_of_link(tmp_path):
    fill(tmp_path, {"owned.c": "old", "hard.c": "old", "elsewhere/real.c": "old"})
    owner = 12345 if os.getuid() == 0 else os.getuid()
    os.chown(tmp_path / "owned.c", owner, -1)
    (tmp_path / "twin.c").hardlink_to(tmp_path / "hard.c")
    (tmp_path / "soft.c").symlink_to("elsewhere/real.c")

    apply(tmp_path, [Change(name, b"old", b"n") for name in ("owned.c", "hard.c", "soft.c")])

    assert set(contents(tmp_path).values()) == {b"n"}
    assert (tmp_path / "owned.c").stat().st_uid == owner
    assert (tmp_path / "soft.c").is_symlink()


@pytest.mark.parametrize("is_linked", [False, True])
def test_a_write_that_fails_changes_nothing(tmp_path, is_linked):
    fill(tmp_path, {"a.c": "old", "b.c": "old"})
    if is_linked:
        (tmp_path / "twin.c").hardlink_to(tmp_path / "b.c")
    before = contents(tmp_path)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(PrequelError, match=r"b\.c.*nothing was changed"):
            apply(tmp_path, [Change("a.c", b"old", b"new"), Change("b.c", b"old", b"n" * 200)])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents(tmp_path) == before


def test_what_root_adds_belongs_to_the_folder_s_owner(tmp_path):
    owner = 12345 if os.getuid() == 0 else os.getuid()
    os.chown(tmp_path, owner, -1)
    apply(tmp_path, [Change("new.h", None, b"new")])
    assert (tmp_path / "new.h").stat().st_uid == owner


def test_what_a_killed_run_had_staged_is_removed(tmp_path):
    fill(tmp_path, {"inner/.prequel-0123456789abcdef": "half", ".prequel-notes": "the user's"})
    apply(tmp_path, [Change("new.h", None, b"new")])
    assert {path.name for path in contents(tmp_path)} == {"new.h", ".prequel-notes"}


def test_choices_are_added_to_a_file_with_a_byte_order_mark(demo, port):
    saved = b"\xef\xbb\xbf# Caf\xc3\xa9\r\nformat = 1\r\n"
    (demo.driver / "prequel.toml").write_bytes(saved)
    run(*port, demo.log, "--apply", "--skip", "strlcpy")
    assert (demo.driver / "prequel.toml").read_bytes().startswith(saved)
    assert "chose to skip" in run(*port, demo.log, "--patch", demo.driver / "fix.diff").stdout


def start_waiting_build(command, scratch):
    """Gives Prequel's process, and a pipe that ends when no process of the build is left."""
    scratch.mkdir(exist_ok=True)
    command = [*command, "--build", "mkfifo pipe && sleep 600 > pipe"]
    process = subprocess.Popen(command, env=os.environ | {"TMPDIR": str(scratch)})
    while not (pipes := [Path(at, "pipe") for at, _, names in os.walk(scratch) if "pipe" in names]):
        assert process.poll() is None
        time.sleep(0.05)
    return process, pipes[0].open()


@pytest.mark.parametrize("has_log", [False, True])
def test_sigterm_ends_the_build_and_removes_its_copy(demo, port, tmp_path, has_log):
    process, pipe = start_waiting_build([*port, *([demo.log] if has_log else [])], tmp_path / "tmp")
    with pipe:
        process.terminate()
        assert pipe.read() == ""
    assert process.wait() == -signal.SIGTERM
    assert list((tmp_path / "tmp").iterdir()) == []


def test_a_killed_prequel_leaves_no_build_and_the_next_removes_its_copy(demo, port, tmp_path):
    process, pipe = start_waiting_build(port, tmp_path / "tmp")
    with pipe:
        process.kill()
        assert pipe.read() == ""
    assert process.wait() == -signal.SIGKILL
    run(*port, "--build", demo.build_command, env=os.environ | {"TMPDIR": str(tmp_path / "tmp")})
    assert list((tmp_path / "tmp").iterdir()) == []
