"""Choosing the engine of `prequel query`."""

import os
import re
import shutil
import textwrap
from pathlib import Path

import pytest

from support.commands import error_of, run, run_json

MANUAL = Path(__file__).parents[2] / "docs" / "coccinelle.md"
FUNCTION = "int f(void)\n{{\n{}\n}}\n"
LOCKED = "mutex_lock(&m);\nif (a) {\n%sreturn 1;\n\t}\nmutex_unlock(&m);\nreturn 0;"
# Here the lock comes earlier in the source, but on no path to the unlock.
APART = "if (a) {\nmutex_lock(&m);\n\t} else {\n%sreturn 1;\n\t}\nreturn 0;"
UNLOCK = "mutex_unlock(&m);\n"


@pytest.fixture
def command(history, tmp_path):
    history.commit(
        "Start", {"a.c": FUNCTION.format(LOCKED % ""), "b.c": FUNCTION.format(APART % "")}
    )
    history.commit("Unlock on the path", {"a.c": FUNCTION.format(LOCKED % UNLOCK)})
    history.commit("Unlock elsewhere", {"b.c": FUNCTION.format(APART % UNLOCK)})
    query = tmp_path / "unlock.pql"
    query.write_text(textwrap.dedent(re.search(r"(    @@\n(?:    .*\n)+)", MANUAL.read_text())[1]))
    return [shutil.which("prequel"), "query", query, "--repo", history.path, "--range", "HEAD~2.."]


@pytest.fixture
def without_spatch(tmp_path):
    """An environment whose PATH has every program but spatch."""
    folder = Path(shutil.which("spatch")).resolve().parent
    mirror = tmp_path / "bin"
    mirror.mkdir()
    for program in folder.iterdir():
        if program.name != "spatch":
            (mirror / program.name).symlink_to(program)
    others = [entry for entry in os.get_exec_path() if not Path(entry, "spatch").exists()]
    return {**os.environ, "PATH": os.pathsep.join([*others, str(mirror)])}


def subjects(*command):
    return sorted(commit["subject"] for commit in run_json(*command)["commits"])


def test_control_flow_goes_to_coccinelle_unless_native_is_asked_for(command):
    assert subjects(*command) == ["Unlock on the path"]
    assert subjects(*command, "--engine", "coccinelle", "--no-index") == ["Unlock on the path"]
    assert subjects(*command, "--engine", "native") == ["Unlock elsewhere", "Unlock on the path"]


def test_a_missing_spatch_is_an_error_only_when_it_is_asked_for(command, without_spatch):
    assert "install Coccinelle" in error_of(*command, "--engine", "coccinelle", env=without_spatch)
    done = run(*command, env=without_spatch)
    assert "order of the source" in done.stderr and "Unlock on the path" in done.stdout
