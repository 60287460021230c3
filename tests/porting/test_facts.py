"""The table of facts dates a change with no clone, and agrees with real kernels."""

import sys
import tomllib
from pathlib import Path

import pytest

from support.commands import run, run_json
from support.machine import make_headers
from support.timers import NEW, OLD, header, timer_driver

PROJECT = Path(__file__).parents[2]


@pytest.fixture
def port(tmp_path):
    def run_port(old, new, *options, new_header=NEW):
        ends = [
            make_headers(tmp_path / release, release, header(text))
            for release, text in ((old, OLD), (new, new_header))
        ]
        source = timer_driver(tmp_path / "driver")
        words = ["--source", source, "--from", ends[0], "--to", ends[1], "--no-build"]
        return run_json("prequel", "port", *words, *options)

    return run_port


def test_a_guard_names_the_release_that_made_the_change(port):
    report = port("6.0.0", "7.2.0")
    [issue] = report["issues"]
    assert (issue["old_form_stops"], issue["new_form_since"]) == ("v6.15", "v6.2")
    assert "KERNEL_VERSION(6, 15, 0)" in report["patch"]["diff"]
    assert not report["warnings"]


def test_a_change_that_was_backported_is_tested_for_and_not_dated(port):
    report = port("6.0.0", "6.11.0")
    assert report["issues"][0]["old_form_stops"] is None
    assert "KERNEL_VERSION" not in report["patch"]["diff"] and "HAVE_" in report["patch"]["diff"]


def test_a_date_is_not_used_for_another_change_than_the_table_knows(port):
    takes_more = "int del_timer_sync(struct timer_list *timer, int flags);\n"
    [issue] = port("6.0.0", "7.2.0", new_header=takes_more)["issues"]
    assert issue["old_form_stops"] is None


def test_a_history_with_few_tags_does_not_blur_a_date(history, tmp_path):
    for tag, text in (("v6.0", OLD), ("v7.2", NEW)):
        history.commit(
            f"Update to {tag}", {"include/linux/timer.h": header(text)["timer.h"]}, tag=tag
        )
    words = ["--repo", history.path, "--from", "v6.0", "--to", "v7.2"]
    words += ["--source", timer_driver(tmp_path / "driver")]
    report = run_json("prequel", "port", *words, "--no-build", "--compat")
    assert report["issues"][0]["old_form_stops"] == "v6.15"
    assert "KERNEL_VERSION(6, 15, 0)" in report["patch"]["diff"]

    run("prequel", "learn", *words, "-o", tmp_path / "learnt.toml")
    [learnt] = tomllib.loads((tmp_path / "learnt.toml").read_text())["migration"]
    assert (learnt["since"], learnt["new_since"]) == ("6.15", "6.2")


def test_the_table_agrees_with_the_installed_kernels():
    kernels = [max(Path("/lib/modules").glob(f"{series}.*/build")) for series in ("6.1", "6.12")]
    table = run(sys.executable, PROJECT / "benchmarks/facts.py", *kernels).stdout
    for row in table.strip().splitlines()[2:]:
        agrees, ahead, wrong, _ = map(int, row.split("|")[2:6])
        assert wrong == 0 and ahead < agrees / 10
