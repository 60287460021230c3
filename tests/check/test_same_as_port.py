"""`check` and `port` diagnose alike, with or without a patch."""

from support.commands import run, run_json
from support.folders import fill

SYSCTL = """\
struct ctl_table { const char *procname; };
void *register_sysctl(const char *path, struct ctl_table *table);
"""
LAMPS = "int lamp_add(int lamp);\n"
CODE = """\
#include <linux/api.h>
static struct ctl_table knobs[] = {{ {{ .procname = "level" }}{end} }};
void *start(void) {{ return register_sysctl("dev/desk", knobs); }}
"""


def arguments(folder, code, lost=""):
    def tree(minor, header):
        makefile = f"VERSION = 6\nPATCHLEVEL = {minor}\nSUBLEVEL = 0\n"
        files = {"Makefile": makefile, "lib/api.c": "int x;\n", "include/linux/api.h": header}
        return fill(folder / f"linux-6.{minor}", files)

    driver = fill(folder / "driver", {"Kbuild": "obj-m := a.o\n", "a.c": code})
    return "--source", driver, "--from", tree(1, SYSCTL + lost), "--to", tree(12, SYSCTL)


def listed(report):
    return sorted((issue["kind"], issue["symbol"]) for issue in report["issues"])


def test_both_list_a_lost_function_and_a_break_that_compiles(tmp_path):
    lamp = "int add(void) { return lamp_add(1); }\n"
    given = arguments(tmp_path, CODE.format(end=", { }") + lamp, lost=LAMPS)
    port = ("prequel", "port", "--no-build", "--no-save", *given)

    [foreseen] = run_json("prequel", "check", *given)["kernels"]

    assert listed(foreseen) == [("other", "register_sysctl"), ("unknown-function", "lamp_add")]
    assert listed(run_json(*port)) == listed(foreseen)
    assert listed(run_json(*port, "--patch", tmp_path / "desk.patch")) == listed(foreseen)


def test_a_driver_that_only_builds_is_not_called_unbroken(tmp_path):
    text = run("prequel", "check", *arguments(tmp_path, CODE.format(end=", { }"))).stdout

    assert "should build, but may not work as it did, 1 issue" in text


def test_a_driver_that_is_written_for_the_new_behaviour_has_no_issue(tmp_path):
    text = run("prequel", "check", *arguments(tmp_path, CODE.format(end=""))).stdout

    assert "no break foreseen" in text
