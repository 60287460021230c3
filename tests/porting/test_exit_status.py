"""The exit status is true, whoever reads the output."""

import os
import subprocess

import pytest

from support.commands import error_of, run
from support.lamps import EXACT, FIRST, SECOND, driver

KERNELS = ["--from", FIRST, "--to", SECOND]


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(driver(tmp_path / "desk", EXACT))
    return tmp_path / "desk"


def status_with_no_reader(command):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as closed:
        return subprocess.run(command, stdout=closed, stderr=closed, check=False).returncode


def test_a_closed_pipe_changes_neither_the_status_nor_the_work(machine, desk):
    check = machine.command("prequel", "check", *KERNELS, "--fail-on", "break")
    assert status_with_no_reader(check) == 1
    assert status_with_no_reader(machine.command("prequel", "port", *KERNELS, "--apply")) == 0
    assert "lamp_set_level" in (desk / "desk.c").read_text()


def test_a_patch_that_was_never_compiled_does_not_pass(machine):
    port = machine.command("prequel", "port", *KERNELS, "--no-build", "--fail-on", "unfixed")
    assert "never compiled" in run(*port, status=1).stderr


@pytest.mark.parametrize("command", [["check"], ["port", "--no-build"]])
def test_a_file_that_is_too_large_to_read_is_not_passed(machine, desk, command):
    (desk / "Kbuild").write_text("obj-m := desk.o\ndesk-y := desk.o table.o\n")
    (desk / "table.c").write_text(" " * (33 << 20))
    assert "table.c is over 32 MB" in error_of(*machine.command("prequel", *command, *KERNELS))


def test_a_full_temporary_folder_is_no_verdict_on_the_driver(machine, desk, tmp_path):
    (desk / "Kbuild").write_text("obj-m := desk.o\n$(shell cat /dev/zero > $(src)/a 2>/dev/null)\n")
    (tmp_path / "small").mkdir()
    script = 'mount -t tmpfs -o size=2m none "$0" && TMPDIR="$0" exec "$@"'
    port = machine.command("sh", "-c", script, tmp_path / "small", "prequel", "port", *KERNELS)
    assert "is full" in error_of(*port)
