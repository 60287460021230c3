"""Changes that a compiler reports under another name, or many times, with real builds."""

import subprocess

import pytest

from support.commands import run_json
from support.folders import fill
from support.lamps import driver
from support.machine import Machine

OLD, NEW = "2.0.0-test", "2.1.0-test"


@pytest.fixture
def port(machine, tmp_path):
    def report(old_header, new_header, code, probe="", rules="format = 1\n", how="--compat-test"):
        for release, header in ((OLD, old_header), (NEW, new_header)):
            machine.install_made_up_kernel(release, {"lamp.h": header})
        folder = driver(tmp_path / "desk", code)
        fill(folder, {"Kbuild": f"obj-m := desk.o\n{probe}", "prequel.toml": rules})
        command = ["prequel", "port", "--source", folder, "--from", OLD, "--to", NEW]
        return run_json(*machine.command(*command), how)

    return report


def outcomes(report):
    return [(issue["symbol"], issue["fix"]["status"]) for issue in report["issues"]]


def test_an_abolished_kind_of_driver_is_one_issue_and_nothing_is_half_done(port):
    kept = "struct bus_driver { int (*probe)(void); };\nint bus_add(struct bus_driver *d);\n"
    gone = (
        "struct lamp_driver { int (*add)(void); int id; };\nint lamp_add(struct lamp_driver *d);\n"
    )
    code = """\
static int found(void) { return 0; }
static struct lamp_driver desk = { .add = found, .id = 1 };
int start(void) { return lamp_add(&desk); }
"""
    report = port(kept + gone, kept, code)

    assert outcomes(report) == [("lamp_driver", "refused")]
    assert report["issues"][0]["replacement"] is None and report["patch"]["diff"] == ""


def test_a_lost_macro_is_blamed_though_a_type_keeps_its_name(port):
    kept = "typedef char lamp_class[8];\nvoid copy(char *to, const char *from);\n"
    old = "struct lamp { lamp_class kind; };\n#define lamp_class(lamp) ((lamp)->kind)\n"
    code = 'void name(struct lamp *lamp)\n{\n\tcopy(lamp_class(lamp), "desk");\n}\n'

    report = port(kept + old, kept + "struct lamp { int id; };\n", code)

    assert [issue["symbol"] for issue in report["issues"]] == ["lamp_class"]


def test_a_guard_nests_in_the_drivers_own_test_of_a_parameter(port):
    header = "struct lamp_ops {{ int (*off)(int lamp, {}int group); }};\n"
    code = """\
#define HAS_GROUPS 1
static int desk_off(int lamp
#if HAS_GROUPS
\t, int group
#endif
\t)
{
\treturn lamp;
}
struct lamp_ops desk = { .off = desk_off };
"""
    report = port(header.format(""), header.format("const char *why, "), code)

    assert outcomes(report) == [("off", "compiled")]
    assert [kernel["builds"] for kernel in report["kernels"]] == [True, True]


def test_each_member_of_a_struct_that_became_private_is_an_issue(port):
    kept = "struct lamp;\nint lamp_show(struct lamp *lamp);\n"
    code = """\
int sum(struct lamp *lamp)
{
\tint level = lamp->level;

\treturn level + lamp->heat;
}
"""
    report = port(kept + "struct lamp { int level; int heat; };\n", kept, code)

    names = {(issue["container"], issue["symbol"]) for issue in report["issues"]}
    assert names == {("lamp", "level"), ("lamp", "heat")}


PROBE = """\
ifneq ($(shell grep -s {name} $(CURDIR)/include/linux/lamp.h),)
ccflags-y += -DHAVE_DIMMER
endif
"""
DIMMERS = [
    "#ifdef HAVE_DIMMER\n\treturn lamp_dim(1);\n#else\n\treturn lamp_fade(1);\n#endif\n",
    "#ifndef HAVE_DIMMER\n\treturn lamp_fade(1);\n#else\n\treturn lamp_dim(1);\n#endif\n",
]
DIMMER = "int lamp_set(int level);\n"
OLD_DIMMER = DIMMER + "#define lamp_dim(level) lamp_set(level)\n"


@pytest.mark.parametrize("body", DIMMERS)
def test_a_probe_that_flipped_is_blamed_and_not_the_code_that_it_woke(port, body):
    code = f"int evening(void)\n{{\n{body}}}\n"

    report = port(OLD_DIMMER, DIMMER, code, PROBE.format(name="lamp_dim"))

    assert [issue["fix"]["id"] for issue in report["issues"]] == ["probe:lamp_dim", "lamp_dim"]
    assert "HAVE_DIMMER" in report["issues"][0]["summary"]
    assert "+#define HAVE_DIMMER 1" in report["patch"]["diff"]
    assert [kernel["builds"] for kernel in report["kernels"]] == [True, True]


def test_a_probe_of_something_unchanged_is_not_blamed(port):
    code = f"int evening(void)\n{{\n{DIMMERS[0]}}}\n"

    report = port(OLD_DIMMER, DIMMER, code, PROBE.format(name="lamp_glow"))

    assert outcomes(report) == [("lamp_fade", "refused")]


def test_a_manual_that_mentions_a_macro_is_no_probe(port, tmp_path):
    fill(tmp_path / "desk", {"README": "To use lamp_dim, build with HAVE_DIMMER.\n"})

    report = port(OLD_DIMMER, DIMMER, f"int evening(void)\n{{\n{DIMMERS[0]}}}\n")

    assert outcomes(report) == [("lamp_fade", "refused")]


def test_a_result_that_became_a_size_is_no_int_though_it_is_one_on_some_machines(port):
    header = """\
#ifdef NARROW_MACHINE
typedef int lamp_size_t;
#else
typedef long lamp_size_t;
#endif
struct lamp_ops {{ {} (*send)(int lamp); }};
"""
    code = "static int send(int lamp) { return lamp; }\nstruct lamp_ops desk = { .send = send };\n"

    report = port(header.format("int"), header.format("lamp_size_t"), code)

    assert outcomes(report) == [("send", "compiled")]


def test_an_issue_that_a_withdrawn_edit_brought_is_not_reported(port):
    rule = """\
format = 1
[[migration]]
api = "lamp_dim"
[[migration.way]]
safety = "likely"
rewrite = [{ find = "lamp_dim($a)", write = "lamp_older($a) + lamp_unheard_of($a)" }]
"""
    old = OLD_DIMMER + "#define lamp_older(level) lamp_set(level)\n"

    report = port(old, DIMMER, "int evening(void)\n{\n\treturn lamp_dim(1);\n}\n", rules=rule)

    assert outcomes(report) == [("lamp_dim", "compiled")]


def test_a_word_that_a_lost_macro_pasted_is_no_issue_of_its_own(port):
    kept = "#define LAMP_RED 1\nint lamp_tint(int colour);\n"
    old = "#define lamp_colour(name) lamp_tint(LAMP_##name)\n"

    report = port(kept + old, kept, "int evening(void)\n{\n\treturn lamp_colour(RED);\n}\n")

    assert outcomes(report) == [("lamp_colour", "compiled")]


def test_an_unchanged_macro_is_not_blamed_for_the_value_that_it_was_given(port):
    header = "#define LAMP_BIT(n) (1 << (n))\nstruct lamp {{ {} }};\n"
    rule = """\
format = 1
[[migration]]
api = "lamp.pin"
[[migration.way]]
safety = "likely"
rewrite = [{ find = "$lamp->pin", write = "$lamp->pin[0]" }]
"""
    code = """\
#define MASK(pin) LAMP_BIT(9 - (pin))
int shifted(struct lamp *lamp) { return lamp->pin << 1; }
int mask(struct lamp *lamp) { return MASK(lamp->pin); }
"""
    report = port(header.format("int pin;"), header.format("int pin[2];"), code, rules=rule)

    assert outcomes(report) == [("pin", "compiled")]


def test_a_message_that_names_nothing_is_about_the_one_change_on_its_line(port):
    old = "struct lamp { int bulb; int level; };\n"
    new = "struct lamp { int bulb[2]; int level; };\n"
    code = "int watts[4];\nvoid power(struct lamp *lamp)\n{\n\twatts[lamp->bulb] = 1;\n}\n"

    [issue] = port(old, new, code)["issues"]

    assert (issue["kind"], issue["container"], issue["symbol"]) == ("field-type", "lamp", "bulb")


def test_one_nameless_message_on_two_lines_can_have_two_causes(port):
    old = "struct lamp { int bulb; int shade; };\n"
    new = "struct lamp { int bulb[2]; int shade[2]; };\n"
    lines = "\twatts[lamp->bulb] = 1;\n\twatts[lamp->shade] = 2;\n"
    code = f"int watts[4];\nvoid power(struct lamp *lamp)\n{{\n{lines}}}\n"

    issues = port(old, new, code)["issues"]

    places = {it["symbol"]: [place["text"].strip() for place in it["locations"]] for it in issues}
    assert places == {"bulb": ["watts[lamp->bulb] = 1;"], "shade": ["watts[lamp->shade] = 2;"]}


def test_a_function_that_became_a_macro_is_blamed_and_not_what_it_wraps(port):
    old = "int lamp_grow(int from, int to);\n"
    new = "int lamp_grow_raw(int to);\n#define lamp_grow(...) lamp_grow_raw(__VA_ARGS__)\n"

    [issue] = port(old, new, "int grow(void)\n{\n\treturn lamp_grow(1, 2);\n}\n")["issues"]

    assert (issue["kind"], issue["symbol"]) == ("arg-count", "lamp_grow")


def test_an_include_that_fails_below_a_mended_one_is_not_that_edits_fault(port):
    headers = ["lamp_old.h", "lamp_older.h"]
    code = "".join(f"#include <{name}>\n" for name in headers) + "int level;\n"
    rule = '[[migration]]\napi = "<{}>"\n[[migration.way]]\nsafety = "exact"\ninclude = {{}}\n'

    report = port("", "\n", code, rules="format = 1\n" + "".join(map(rule.format, headers)))

    assert [issue["symbol"] for issue in report["issues"]] == headers
    assert report["patch"]["builds"] is True


def test_a_compile_test_can_name_a_struct_with_no_tag(port):
    old = "struct lamp { long hours; };\n"
    new = "typedef struct { long count; } hours_t;\nstruct lamp { hours_t hours; };\n"

    report = port(old, new, "void burn(struct lamp *lamp)\n{\n\tlamp->hours++;\n}\n")

    assert "#ifdef HAVE_CHANGED_LAMP_HOURS" in report["patch"]["diff"]
    assert [kernel["builds"] for kernel in report["kernels"]] == [True, True]


def test_a_compile_test_that_a_build_proves_wrong_gives_way_to_a_version_guard(port):
    header = "#ifdef WITH_DIMMER\nint lamp_dim(int level{});\n#endif\n"
    code = "int evening(void)\n{\n\treturn lamp_dim(1, 0);\n}\n"

    report = port(
        header.format(", int flags"), header.format(""), code, "ccflags-y += -DWITH_DIMMER\n"
    )

    assert "LINUX_VERSION_CODE" in report["patch"]["diff"]
    assert "HAVE_" not in report["patch"]["diff"]
    assert [kernel["builds"] for kernel in report["kernels"]] == [True, True]


SETTINGS = """\
static struct ctl_table settings[] = {
\t{ .procname = "level" },
%s};
void *start(void) { return register_sysctl("desk", settings); }
"""


@pytest.mark.parametrize(
    ("old", "end", "fixes"),
    [
        ("6.10.0", "\t{}\n", ["unreported:register_sysctl"]),
        ("6.10.0", "", []),
        ("6.11.0", "\t{}\n", []),
    ],
)
def test_a_recipe_mends_what_compiles_and_then_fails(machine, tmp_path, old, end, fixes):
    header = "struct ctl_table { const char *procname; };\nvoid *register_sysctl(char *, void *);\n"
    kernels = [f"{old}-test", "6.12.0-test"]
    for release in kernels:
        machine.install_made_up_kernel(release, {"lamp.h": header})
    folder = driver(tmp_path / "desk", SETTINGS % end)
    command = ["prequel", "port", "--source", folder, "--from", kernels[0], "--to", kernels[1]]

    report = run_json(*machine.command(*command), "--compat", "--no-sources")

    assert [issue["fix"]["id"] for issue in report["issues"]] == fixes
    guard = "+#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 11, 0)\n \t{}\n+#endif\n"
    assert (guard in report["patch"]["diff"]) == bool(fixes)


POINTED_SETTINGS = """\
#include <linux/module.h>
#include <net/net_namespace.h>

void start(struct ctl_table *settings);
void start(struct ctl_table *settings)
{
\tregister_sysctl("desk", settings);
\tregister_net_sysctl(&init_net, "net/desk", settings);
}
MODULE_LICENSE("GPL");
MODULE_DESCRIPTION("Gives a pointer where the kernel now wants an array");
"""


def test_a_recipe_can_shadow_a_function_that_became_a_stricter_macro(tmp_path):
    machine = Machine(tmp_path / "machine")
    old, new = map(machine.install_real_kernel, ("6.1", "6.12"))
    folder = fill(tmp_path / "desk", {"Kbuild": "obj-m := desk.o\n", "desk.c": POINTED_SETTINGS})
    command = ["prequel", "port", "--source", folder, "--from", old, "--to", new]

    report = run_json(*machine.command(*command), "--compat", "--no-sources")

    assert [kernel["builds"] for kernel in report["kernels"]] == [True, True]
    assert {issue["fix"]["safety"] for issue in report["issues"]} == {"review"}
    assert "KERNEL_VERSION(6, 6, 0)" in report["patch"]["diff"]


def test_a_warning_says_why_the_users_own_rule_was_passed_over(port):
    kept = "int lamp_set(int lamp, int level);\n"
    rules = """\
format = 2
[[migration]]
api = "lamp_on"
[[migration.way]]
safety = "likely"
rewrite = [{ find = "lamp_on(1)", write = "lamp_set(1, 9)" }]
"""
    old = kept + "#define lamp_on(lamp) lamp_set(lamp, 1)\n"
    report = port(old, kept, "int start(void) { return lamp_on(2); }\n", rules=rules)

    assert outcomes(report) == [("lamp_on", "compiled")]
    assert any("wants `1` where the code has `2`" in warning for warning in report["warnings"])


def test_without_a_build_an_issue_that_another_fix_cured_is_not_left(port):
    header = "struct pad {{ int id; }};\nstruct state {{ int id; }};\n"
    header += "struct lamp_ops {{ int (*get)(struct {0} *given); }};\n"
    header += "int lamp_level(struct {0} *given);\nint lamp_hue({1});\n"
    code = """\
static int get(struct pad *given)
{
\tint level;

\tlevel = 0;
\tlevel += lamp_level(given);
\treturn level;
}
struct lamp_ops desk = { .get = get };
int hue(void) { return lamp_hue(); }
"""
    old, new = header.format("pad", "void"), header.format("state", "int scale")

    report = port(old, new, code, how="--no-build")

    assert sorted(outcomes(report)) == [
        ("get", "unchecked"),
        ("lamp_hue", "refused"),
        ("lamp_level", "unchecked"),
    ]


def test_a_macro_is_not_blamed_for_a_member_that_became_an_array(port):
    header = "#define LAMP_FIELD(mask, n) ((n) & (mask))\nstruct lamp {{ {} }};\n"
    code = "int field(struct lamp *lamp)\n{\n\treturn LAMP_FIELD(3UL, lamp->pin);\n}\n"

    [issue] = port(header.format("char pin;"), header.format("char pin[2];"), code)["issues"]

    assert (issue["container"], issue["symbol"]) == ("lamp", "pin")


def test_a_struct_that_is_named_through_a_macro_is_blamed_by_its_own_name(port):
    header = "struct light {{ int (*dim)(int level{}); }};\n#define lamp light\n"
    code = """\
static int dim(int level) { return level; }
void set_up(struct lamp *desk)
{
\tdesk->dim = dim;
}
"""
    [issue] = port(header.format(""), header.format(", int speed"), code)["issues"]

    assert (issue["container"], issue["symbol"]) == ("light", "dim")


def test_check_does_not_blame_the_old_branch_of_a_compile_test(port, machine, tmp_path):
    header = "struct lamp_ops {{ int (*off)(int lamp{}); }};\n"
    code = "static int off(int lamp) { return lamp; }\nstruct lamp_ops desk = { .off = off };\n"
    report = port(header.format(""), header.format(", int speed"), code)
    patch = report["patch"]["diff"].encode()
    subprocess.run(["git", "apply"], input=patch, cwd=tmp_path / "desk", check=True)
    command = ["prequel", "check", "--source", tmp_path / "desk", "--from", OLD, "--to", NEW]

    [outlook] = run_json(*machine.command(*command))["kernels"]

    assert b"compat-test" in patch and outlook["issues"] == []
