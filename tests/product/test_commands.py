"""What all three commands have in common."""

import os
import subprocess

import pytest

from support.commands import run


@pytest.mark.parametrize(
    ("program", "typed", "offered"),
    [
        ("prequel", "sy", "symbol"),
        ("prequel", "port --sou", "--source"),
        ("sockscan", "--fa", "--fail-on"),
    ],
)
def test_the_shell_can_complete_words(program, typed, offered):
    request = {
        f"_{program.upper()}_COMPLETE": "complete_bash",
        "COMP_WORDS": f"{program} {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    assert run(program, env=os.environ | request).stdout.split() == [offered]


def test_a_closed_pipe_is_no_error(history):
    history.commit("Add a header", {"include/a.h": "int name(void);\n"})
    reader, writer = os.pipe()
    os.close(reader)
    for output in ([], ["--json"]):
        command = ["prequel", "symbol", "name", "--repo", history.path, *output]
        done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
        assert (done.returncode, done.stderr) == (0, b"")
    os.close(writer)


def test_text_that_the_terminal_cannot_encode_is_replaced(history):
    history.commit("Add a naïve header", {"include/a.h": "int name(void);\n"})
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}

    shown = run("prequel", "symbol", "name", "--repo", history.path, env=ascii_only).stdout

    assert "Add a na?ve header" in shown
