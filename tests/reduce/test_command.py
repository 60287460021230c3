import gzip
import os

import pytest

from demo import prepare
from support.commands import error_of, run, run_json

ONE_ERROR = "a.c:3:1: error: implicit declaration of function 'gone'\n"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return prepare(tmp_path_factory.mktemp("a demo's $folder #1") / "demo")


def test_json_has_each_issue_with_its_query(demo):
    issues = run_json("gcc-reduce", demo.log, "--source", demo.driver)["issues"]
    remove = next(issue for issue in issues if issue["symbol"] == "remove")
    assert (remove["kind"], remove["container"]) == ("callback-type", "widget_driver")
    assert [(place["file"], place["line"]) for place in remove["locations"]] == [("lamp.c", 50)]
    assert "struct widget_driver" in remove["query"]


def test_the_text_shows_the_lines_and_verbose_the_dropped_messages(demo):
    brief = run("gcc-reduce", demo.log, "--source", demo.driver).stdout
    assert 'lamp.c:25  strlcpy(lamp->colour, "warm", sizeof(lamp->colour));' in brief
    assert "6 issues in" in brief and "\x1b" not in brief and "passing argument" not in brief
    verbose = run("gcc-reduce", demo.log, "--source", demo.driver, "--verbose").stdout
    assert "consequence: error: passing argument 1 of" in verbose


def test_a_repository_tells_a_missing_include_from_a_removed_function(demo):
    versions = ["--repo", demo.kernel, "--from", "v1.0", "--to", "v1.4"]
    issues = run_json("gcc-reduce", demo.log, "--source", demo.driver, *versions)["issues"]
    kinds = {issue["symbol"]: issue["kind"] for issue in issues}
    assert (kinds["kzalloc"], kinds["strlcpy"]) == ("missing-include", "unknown-function")


def test_a_backport_turns_the_query_round():
    def marks(*options):
        (issue,) = run_json("gcc-reduce", "-", *options, stdin=ONE_ERROR)["issues"]
        return {line[0] for line in issue["query"].splitlines() if line[:1] in ("+", "-")}

    assert (marks(), marks("--backport")) == ({"-"}, {"+"})


def test_the_makefile_runs_the_queries(demo, tmp_path):
    versions = ["--repo", demo.kernel, "--from", "v1.0", "--to", "v1.4"]
    run("gcc-reduce", demo.log, "--source", demo.driver, *versions, "--out", tmp_path)
    run("make", "-C", tmp_path, "arg-count-class_create.txt")
    assert "drop the owner argument" in (tmp_path / "arg-count-class_create.txt").read_text()
    assert "- [ ] `lamp.c:50` `.remove = lamp_remove,`" in (tmp_path / "CHECKLIST.md").read_text()


def test_the_makefile_asks_for_a_repository(tmp_path):
    run("gcc-reduce", "-", "--out", tmp_path, stdin=ONE_ERROR)
    assert "make REPO=DIR" in error_of("make", "-C", tmp_path)


def test_out_loses_nothing(tmp_path):
    run("gcc-reduce", "-", "--out", tmp_path, stdin=ONE_ERROR)
    (tmp_path / "CHECKLIST.md").write_text("my notes")
    run("gcc-reduce", "-", "--out", tmp_path, stdin=ONE_ERROR)
    assert [file.read_text() for file in tmp_path.glob("*~")] == ["my notes"]
    (tmp_path / "Makefile").write_text("obj-m := fan.o\n")
    assert "Makefile of its own" in error_of("gcc-reduce", "-", "--out", tmp_path, stdin=ONE_ERROR)
    assert (tmp_path / "Makefile").read_text() == "obj-m := fan.o\n"


def test_the_logs_text_stays_text(tmp_path):
    log = "a.c:1:1: error: <script> $(shell touch x) [link](x) \x07\n"
    assert "\x07" not in run("gcc-reduce", "-", "--out", tmp_path, stdin=log).stdout
    assert r"\<script\> \$(shell touch x) \[link\](x)" in (tmp_path / "CHECKLIST.md").read_text()
    assert "touch" not in (tmp_path / "Makefile").read_text()


def test_a_log_of_harmless_warnings_has_no_issues():
    log = "a.c:1:5: warning: no previous prototype for 'f' [-Wmissing-prototypes]\n"
    output = run("gcc-reduce", "-", stdin=log).stdout
    assert "0 issues" in output and "-Wmissing-prototypes" in output


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (b"", "is empty"),
        (b"  CC [M]  fan.o\nmake: *** [Makefile:2: all] Error 2\n", "make -k 2>&1"),
        (bytes(range(256)) * 9, "no compiler, linker or modpost messages"),
        (gzip.compress(ONE_ERROR.encode(), mtime=0), "zcat"),
        (b"Consult /var/lib/dkms/fan/1/build/make.log for more information.", "build/make.log"),
    ],
    ids=["empty", "no-messages", "binary", "compressed", "dkms-summary"],
)
def test_a_useless_log_is_refused_with_advice(content, advice, tmp_path):
    (tmp_path / "log").write_bytes(content)
    assert advice in error_of("gcc-reduce", tmp_path / "log")


def test_wrong_arguments_are_named(tmp_path):
    assert "absent.log" in error_of("gcc-reduce", tmp_path / "absent.log")
    assert "Is a directory" in error_of("gcc-reduce", tmp_path)
    assert "source folder" in error_of("gcc-reduce", "-", "--source", os.devnull, stdin=ONE_ERROR)
    assert "add --repo" in error_of("gcc-reduce", "-", "--from", "v1.0", stdin=ONE_ERROR)
