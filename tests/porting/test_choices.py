"""The user's decisions are followed, and repeated by the next run."""

import os
import pty
import re
import shlex
import subprocess
import tomllib

import pytest

from support.commands import error_of, run, run_json
from support.lamps import EXACT, TO_REVIEW, driver


@pytest.fixture
def source(tmp_path):
    return driver(tmp_path / "desk", EXACT, TO_REVIEW)


@pytest.fixture
def port(machine, source):
    return machine.command("prequel", "port", "--source", source)


def fixes(report):
    return {issue["symbol"]: issue["fix"] for issue in report["issues"]}


def saved(source):
    return tomllib.loads((source / "prequel.toml").read_text())


def test_a_skip_is_kept_beside_what_the_file_holds(port, source):
    name = fixes(run_json(*port))["lamp_off"]["id"]
    run(*port, "--skip", name, "--no-save")
    assert not (source / "prequel.toml").exists()
    (source / "prequel.toml").write_text("# Mine\nformat = 1\n")

    run(*port, "--skip", name)

    assert (source / "prequel.toml").read_text().startswith("# Mine\n")
    assert saved(source) == {"format": 1, "choices": {name: "skip"}}
    assert fixes(run_json(*port))["lamp_off"]["status"] == "refused"


def test_the_option_that_the_report_prints_picks_that_way(port):
    [option] = re.findall(r"To take this way: (--choose lamp_off\S+)", run(*port).stdout)
    report = run_json(*port, *shlex.split(option))
    assert option.endswith(f"={fixes(report)['lamp_off']['way']}")
    assert report["patch"]["builds"] is True


def test_a_mistyped_choice_lists_the_right_ones_and_writes_nothing(port, source):
    fix = fixes(run_json(*port))["lamp_off"]
    assert fix["id"] in error_of(*port, "--skip", "typo", "--apply")
    assert fix["way"] in error_of(*port, "--choose", f"{fix['id']}=typo")
    assert "FIX=WAY" in error_of(*port, "--choose", fix["id"])
    assert sorted(file.name for file in source.iterdir()) == ["Kbuild", "desk.c"]


def test_a_terminal_is_asked_about_each_fix_to_review(port, source):
    assert "needs a terminal" in error_of(*port, "--interactive")
    name = fixes(run_json(*port))["set"]["id"]
    keyboard, terminal = pty.openpty()
    process = subprocess.Popen(
        [*port, "--interactive"], stdin=terminal, stdout=terminal, stderr=terminal
    )
    os.close(terminal)
    os.write(keyboard, b"nonsense\ns\nq\n")
    screen = b""
    # Reading fails once the command has closed the terminal.
    with pytest.raises(OSError, match="Input/output"):
        while True:
            screen += os.read(keyboard, 4096)
    os.close(keyboard)

    assert process.wait() == 0
    assert b"Check: " in screen and screen.count(b"s skip") >= 2
    assert saved(source)["choices"] == {name: "skip"}
