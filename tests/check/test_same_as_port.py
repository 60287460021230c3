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


def arguments(folder, code, lost="", gained="", makefile=""):
    def tree(minor, header):
        head = f"VERSION = 6\nPATCHLEVEL = {minor}\nSUBLEVEL = 0\n{makefile}"
        files = {"Makefile": head, "lib/api.c": "int x;\n", "include/linux/api.h": header}
        return fill(folder / f"linux-6.{minor}", files)

    driver = fill(folder / "driver", {"Kbuild": "obj-m := a.o\n", "a.c": code})
    return "--source", driver, "--from", tree(1, SYSCTL + lost), "--to", tree(12, SYSCTL + gained)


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


def test_both_list_a_lost_struct_once_and_a_test_of_a_renamed_macro(tmp_path):
    head = "#define {0} (1 + 2 + 3 + 4 + 5 + 6 + 7)\n"
    lost = "struct lamp { int on; };\nint lamp_show(struct lamp *lamp);\n" + head.format("LAMP_MAX")
    code = (
        "#include <linux/api.h>\n#ifdef LAMP_MAX\nint most;\n#endif\n"
        "int show(struct lamp *lamp) { return lamp->on + lamp_show(lamp); }\n"
    )
    given = arguments(tmp_path, code, lost=lost, gained=head.format("LAMP_MOST"))

    [foreseen] = run_json("prequel", "check", *given)["kernels"]

    assert [symbol for _, symbol in listed(foreseen)] == ["lamp", "LAMP_MAX"]
    assert foreseen["silent"] == []
    assert listed(run_json("prequel", "port", "--no-build", "--no-save", *given)) == listed(
        foreseen
    )


def test_a_version_test_that_a_vendors_kernel_defeats_is_named(tmp_path):
    code = (
        "#include <linux/api.h>\n#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 20, 0)\n"
        "int add(void) { return lamp_add(1); }\n#else\nint add(void) { return 0; }\n#endif\n"
    )
    given = arguments(tmp_path, code, lost=LAMPS, makefile="RHEL_MAJOR = 10\n")

    [issue] = run_json("prequel", "check", *given)["kernels"][0]["issues"]

    assert "version test at a.c:2" in issue["details"]["advice"]
    assert "branch at line 5" in issue["details"]["advice"]


def test_a_running_kernels_message_joins_the_break_that_it_comes_of(tmp_path):
    log = tmp_path / "dmesg"
    log.write_text(
        "[ 3.1] sysctl table check failed: dev/desk/(null) procname is null\n"
        "[ 3.2] kernel BUG at mm/slub.c:553!\n"
    )
    given = arguments(tmp_path, CODE.format(end=", { }"))

    explained, left = run_json("prequel", "port", log, "--no-save", *given)["issues"]

    assert (explained["symbol"], len(explained["messages"])) == ("register_sysctl", 1)
    assert explained["fix"]["safety"]
    assert left["fix"]["reason"] == "No change that is known explains it."


def test_a_driver_that_only_builds_is_not_called_unbroken(tmp_path):
    text = run("prequel", "check", *arguments(tmp_path, CODE.format(end=", { }"))).stdout

    assert "should build, but may not work as it did, 1 issue" in text


def test_a_driver_that_is_written_for_the_new_behaviour_has_no_issue(tmp_path):
    text = run("prequel", "check", *arguments(tmp_path, CODE.format(end=""))).stdout

    assert "no break foreseen" in text
