"""What all three commands have in common."""

import os
import pty
import subprocess
import sys

import pytest

from support.commands import error_of, run, run_json


@pytest.mark.parametrize(
    ("program", "typed", "offered"),
    [
        ("prequel", "sy", "symbol"),
        ("prequel", "port --sou", "--source"),
        ("prequel", "query --rank h", "hunks"),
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


def test_completion_is_installed_once_and_bash_uses_it(tmp_path):
    at_home = os.environ | {"HOME": str(tmp_path), "SHELL": "/bin/bash"}
    (tmp_path / ".bashrc").write_text("mine=1")
    for _ in range(2):
        run("gcc-reduce", "--install-completion", env=at_home)

    typing = "COMP_WORDS=(gcc-reduce --back); COMP_CWORD=1; _GCC_REDUCE_COMPLETE gcc-reduce"
    script = f"source ~/.bashrc; {typing}; echo $mine $COMPREPLY"
    assert run("bash", "-c", script, env=at_home).stdout == "1 --backport\n"
    assert (tmp_path / ".bashrc").read_text().count("source") == 1


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("prequel prot", "no such command: prot; did you mean port?"),
        ("prequel port --sourc x", "no such option: --sourc; did you mean --source?"),
        ("prequel port --to", "--to option requires 1 argument"),
        ("prequel port --json=1", "--json option does not take a value"),
        ("prequel port a b", "unexpected argument 'b'"),
        ("prequel query", "missing argument FILE"),
        ("prequel learn --to x", "missing option --from"),
        ("prequel query q --limit -1", "--limit must be 0 or more, not -1"),
        ("prequel query q --limit ten", "--limit takes a whole number, not 'ten'"),
        ("prequel serve --port 70000", "--port must be from 0 to 65535, not 70000"),
        ("prequel check --format xml", "--format takes text, json or sarif, not 'xml'"),
        ("prequel --show-completion csh", "one of bash, zsh, fish, pwsh"),
        ("sockscan --compare a", "--compare option requires 2 arguments"),
    ],
)
def test_a_wrong_command_line_is_explained(words, message):
    error = error_of(*words.split())
    assert message in error and "--help'." in error


def test_values_may_begin_with_a_dash_and_arguments_may_stand_anywhere(tmp_path):
    for name in ("a.c", "-b.c", "-macros"):
        (tmp_path / name).write_text("")
    words = ["a.c", "--macros", "-macros", "--json", "--", "-b.c"]

    assert '"files": 2' in run("prequel", "parse", *words, cwd=tmp_path).stdout
    assert run_json("prequel", "parse", "--macros=-macros", "a.c", cwd=tmp_path)["files"] == 1


@pytest.mark.parametrize(("setting", "is_coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_a_terminal_gets_colour(history, setting, is_coloured):
    history.commit("Add a header", {"include/a.h": "int name(void);\n"})
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | setting
    command = ["prequel", "symbol", "name", "--repo", history.path]
    subprocess.run(command, stdout=terminal, env=environment, check=True)

    assert (b"\x1b[32madded\x1b[0m" in os.read(screen, 4096)) == is_coloured
    os.close(screen)
    os.close(terminal)


@pytest.mark.parametrize("command", ["query", "check", "symbol"])
def test_quick_commands_import_nothing_slow(command):
    modules = f"prequel._cli.main, prequel._cli.{command}, prequel._cli.render.{command}"
    loaded = run(sys.executable, "-c", f"import sys, {modules}; print(*sys.modules)").stdout.split()
    assert {"inspect", "subprocess", "shutil", "typing_extensions"} & set(loaded) == set()
