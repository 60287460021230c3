import os
import shlex

import pytest

from prequel import PrequelError
from prequel._library import build_process


def run_build(command, folder, progress=None):
    return build_process.run_build(command, folder, folder, progress=progress)


def test_a_failing_build_gives_its_status_and_both_streams_in_order(tmp_path):
    build = run_build('echo "$PWD"; echo error >&2; echo end; exit 3', tmp_path)
    assert build == (3, f"{tmp_path}\nerror\nend\n".encode())


def test_make_goes_on_after_an_error(tmp_path):
    (tmp_path / "Makefile").write_text("all: a b\na b:\n\t@echo tried $@; false\n")
    assert b"tried b" in run_build("make", tmp_path)[1]


def test_the_compiler_speaks_english(tmp_path, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "de")
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    (tmp_path / "a.c").write_text("x_t x;\n")
    assert b"unknown type name" in run_build("gcc -c a.c", tmp_path)[1]


def test_the_log_that_dkms_points_to_is_read(tmp_path):
    (tmp_path / "make.log").write_text("a.c:1:1: error: inside\n")
    command = shlex.join(["echo", f"Consult {tmp_path}/make.log for more information."])
    assert b"error: inside" in run_build(command, tmp_path)[1]


def test_a_command_that_cannot_run_is_an_error(tmp_path):
    with pytest.raises(PrequelError, match="no-such-make"):
        run_build("no-such-make modules", tmp_path)
    with pytest.raises(PrequelError, match="not a folder"):
        run_build("make", tmp_path / "absent")


def test_cancelling_ends_what_the_build_started(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)

    def cancel(stage, done, total):
        if (tmp_path / "started").exists():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_build("(touch started; sleep 600) > pipe & wait", tmp_path, cancel)
    # The pipe ends only once no process holds it.
    os.set_blocking(reader, True)
    assert os.read(reader, 1) == b""
    os.close(reader)
