"""`--commits` writes what `git am` takes, in the project's own style."""

import pytest

from support.commands import error_of, run, run_json
from support.folders import contents
from support.lamps import EXACT, FIRST, TO_REVIEW, UNFIXABLE, driver


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = driver(tmp_path / "project/linux", EXACT, TO_REVIEW)
    monkeypatch.chdir(folder.parent)
    run("git", "init", "--quiet")
    run("git", "config", "user.name", "Test Ówner")
    run("git", "config", "user.email", "owner@example.com")
    return folder


def commit(subject):
    run("git", "add", ".")
    run("git", "commit", "--quiet", "--message", subject)


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_the_series_gives_the_patch_one_change_at_a_time(machine, project, tmp_path, newline):
    text = (project / "desk.c").read_bytes() + b"/* caf\xe9 */\n"
    (project / "desk.c").write_bytes(text.replace(b"\n", newline))
    commit("desk: add the driver")
    port = machine.command("prequel", "port", "--source", project)

    run(*port, "--commits", tmp_path / "series.mbox", "--apply")
    applied = contents(project)
    run("git", "stash", "--include-untracked")
    run("git", "am", tmp_path / "series.mbox")

    assert contents(project) == applied
    assert run("git", "log", "-2", "--reverse", "--format=%an: %s").stdout.splitlines() == [
        "Test Ówner: desk: adapt to the change of lamp_off",
        "Test Ówner: desk: adapt to the change of lamp.set",
    ]
    messages = " ".join(run("git", "log").stdout.split())
    assert messages.count(f"This commit was built on {FIRST}.") == 2
    assert "To review:" in messages and "Signed-off-by" not in messages


def test_commits_need_an_author(machine, project, tmp_path):
    run("git", "config", "user.name", "")
    command = machine.command("prequel", "port", "--commits", tmp_path / "series.mbox")
    assert "user.name" in error_of(*command)


def test_a_cause_that_is_left_is_listed_once_for_all_kernels(machine, project):
    driver(project, EXACT, UNFIXABLE)
    report = run_json(*machine.command("prequel", "port", "--skip", "lamp_off", "--no-save"))
    assert [issue["symbol"] for issue in report["issues"]] == ["lamp_off", "lamp_flicker"]
