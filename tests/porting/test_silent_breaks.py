"""Breaks that no compiler reports, or reports under another name."""

import pytest

from support.commands import run_json
from support.folders import fill
from support.machine import Machine

OLD = """
int lamp_make(int bus, char *name);
int lamp_find(char *name);
int lamp_gone(void);
"""
NEW = """
int lamp_make(char *name);
int lamp_find(const char *name);
"""
NAMES = 'const char *names[] = { "lamp_make", "lamp_find", "lamp_gone", "lamp_other" };\n'


@pytest.mark.parametrize("command", ["port", "check"])
@pytest.mark.parametrize(
    ("use", "reported"), [("struct kprobe;\n", ["lamp_gone", "lamp_make"]), ("", [])]
)
def test_a_function_that_a_probe_names_is_watched(tmp_path, command, use, reported):
    machine = Machine(tmp_path / "machine")
    for release, header in (("1.0.0-test", OLD), ("1.2.0-test", NEW)):
        machine.install_made_up_kernel(release, {"lamp.h": header})
    folder = fill(tmp_path / "desk", {"Kbuild": "obj-m := desk.o\n", "desk.c": use + NAMES})
    options = ["--source", folder, "--from", "1.0", "--to", "1.2"]
    report = run_json(*machine.command("prequel", command, *options))
    issues = report["issues"] if command == "port" else report["kernels"][0]["issues"]
    assert [issue["symbol"] for issue in issues] == reported
