"""Which commit broke the driver, and what the target has instead."""

import pytest

from support.kernel import ids, user, users

HEADER = "include/linux/bus.h"
RESET = user("mine", "bus_reset(bus);")
CALLBACK = """\
#include <linux/bus.h>

static int NAME_read(struct bus *bus,
\t\t     int size)
{
\treturn size;
}

struct bus_driver NAME_driver = {
\t.name = "NAME",
\t.read = NAME_read,
};
"""


def test_a_replaced_function_has_two_releases_and_its_successor(kernel):
    kernel.commit("Add drivers", users("bus_reset(bus);"), tag="v1.0")
    both = "int bus_restart(struct bus *bus);\nint bus_reset"
    kernel.edit("Add bus_restart", {"int bus_reset": both}, HEADER, tag="v1.1")
    conversion = kernel.edit("Convert", {"\tbus_reset": "\tbus_restart"}, tag="v1.2")
    removal = kernel.edit("Drop bus_reset", {"int bus_reset(struct bus *bus);\n": ""}, tag="v1.3")

    issue = kernel.issue(RESET)

    assert (issue["kind"], issue["symbol"]) == ("unknown-function", "bus_reset")
    assert (issue["api_commit"]["id"], issue["api_commit"]["release"]) == (removal, "v1.3")
    assert issue["replacement"] == "bus_restart"
    assert issue["source_declaration"] == "int bus_reset(struct bus *bus)"
    assert issue["target_declaration"] == "int bus_restart(struct bus *bus)"
    assert (issue["new_form_since"], issue["old_form_stops"]) == ("v1.1", "v1.3")
    assert ids(issue) == [conversion, removal]


def test_a_member_renamed_twice_is_followed_to_the_target(kernel):
    kernel.commit("Add drivers", users("bus->speed = 1;"), tag="v1.0")
    first = kernel.edit("Rename speed", {"speed": "rate"}, tag="v1.1")
    second = kernel.edit("Rename rate", {"rate": "rate_hz"}, tag="v1.2")

    issue = kernel.issue(user("mine", "bus->speed = 2;"))

    steps = [(step["commit"]["id"], step["replaced_by"]) for step in issue["steps"]]
    assert steps == [(first, "rate"), (second, "rate_hz")]
    assert (issue["api_commit"]["id"], issue["replacement"]) == (first, "rate_hz")


def test_a_backport_follows_the_same_steps_in_reverse(kernel):
    kernel.commit("Add drivers", users("bus->speed = 1;"), tag="v1.0")
    kernel.edit("Rename speed", {"speed": "rate"}, tag="v1.1")
    second = kernel.edit("Rename rate", {"rate": "rate_hz"}, tag="v1.2")

    report = kernel.port(user("mine", "bus->rate_hz = 2;"), start="v1.2", end="v1.0")

    (issue,) = report["issues"]
    assert report["versions"]["direction"] == "backward"
    assert (ids(issue)[0], issue["replacement"]) == (second, "speed")
    assert (issue["old_form_stops"], issue["new_form_since"]) == ("v1.1", "v1.2")


def test_with_no_user_in_the_tree_the_header_shows_the_rename(kernel):
    kernel.commit("Release", {}, tag="v1.0")
    rename = kernel.edit("Rename", {"bus_reset": "bus_hard_reset"})

    issue = kernel.issue(RESET)

    assert (ids(issue), issue["replacement"]) == ([rename], "bus_hard_reset")
    assert issue["commits"][0]["example"]["path"] == HEADER


def test_a_removal_that_was_reverted_is_not_the_cause(kernel):
    kernel.commit("Release", {}, tag="v1.0")
    gone = {"int bus_reset(struct bus *bus);\n": ""}
    kernel.history.git("revert", "--no-edit", kernel.edit("Drop too early", gone))
    removal = kernel.edit("Drop for good", gone)

    issue = kernel.issue(RESET)

    assert (issue["api_commit"]["id"], issue["replacement"]) == (removal, None)


def test_a_callback_is_found_though_no_changed_line_names_the_member(kernel):
    drivers = {f"drivers/{name}.c": CALLBACK.replace("NAME", name) for name in ("alpha", "beta")}
    kernel.commit("Add drivers", drivers, tag="v1.0")
    change = kernel.edit("Pass an offset", {"int size)": "int size, long offset)"})
    kernel.edit("Rename a parameter", {"offset": "position"}, "drivers/alpha.c")

    issue = kernel.issue(CALLBACK.replace("NAME", "mine"))

    assert (issue["kind"], issue["container"]) == ("callback-type", "bus_driver")
    assert issue["api_commit"]["id"] == ids(issue)[0] == change
    assert sorted(issue["commits"][0]["files"]) == sorted(drivers)


def test_a_callback_that_changed_through_its_typedef(kernel):
    member = "\tint (*read)(struct bus *bus, int size);"
    typedef = "typedef int (*reader_t)(struct bus *bus, int size);\n\nstruct bus_driver {"
    kernel.edit("Name it", {member: "\treader_t read;", "struct bus_driver {": typedef}, tag="v1.0")
    change = kernel.edit("Widen the size", {"int size)": "long size)"})

    assert kernel.issue(CALLBACK.replace("NAME", "mine"))["api_commit"]["id"] == change


def test_of_several_signature_changes_the_one_complained_of_is_blamed(kernel):
    kernel.commit("Add drivers", users("bus_send(bus, 1);"), tag="v1.0")
    kernel.edit("Widen the word", {"int word": "long word"})
    change = kernel.edit("Add flags", {"long word": "long word, int flags", ", 1)": ", 1, 0)"})
    kernel.edit("Return a long", {"int bus_send": "long bus_send"})

    issue = kernel.issue(user("mine", "bus_send(bus, 7);"))

    assert issue["api_commit"]["id"] == ids(issue)[0] == change
    assert len(issue["steps"]) == 3


@pytest.mark.parametrize(
    ("declaration", "use", "old", "new"),
    [
        ("#define BUS_FAST 1", "bus->speed = BUS_FAST;", "BUS_FAST", "BUS_MODE_FAST"),
        ("typedef int word_t;", "word_t word = 0;", "word_t", "bus_word_t"),
        ("struct slot { int id; };", "struct slot one = { 0 };", "slot", "bus_slot"),
    ],
)
def test_renamed_constants_and_types(kernel, declaration, use, old, new):
    kernel.edit("Declare it", {"#endif": f"{declaration}\n#endif"})
    kernel.commit("Add drivers", users(use), tag="v1.0")
    rename = kernel.edit("Rename", {old: new})

    issue = kernel.issue(user("mine", use))

    assert (issue["symbol"], issue["replacement"], ids(issue)) == (old, new, [rename])
    assert len(issue["commits"][0]["files"]) >= 3


def test_a_name_that_the_kernel_now_defines_too(kernel):
    kernel.commit("Release", {}, tag="v1.0")
    helper = "static inline int bus_idle(void) { return 0; }\n"
    addition = kernel.edit("Share bus_idle", {"#endif": helper + "#endif"})

    issue = kernel.issue(f"#include <linux/bus.h>\n{helper}")

    assert (issue["kind"], issue["api_commit"]["id"]) == ("redefinition", addition)


def test_a_config_symbol_that_the_target_lacks_is_reported(kernel):
    option = 'config BUS_POWER\n\tbool "Power"\n\nconfig KEPT\n\tbool\n'
    kernel.commit("Add options", {"Kconfig": option}, tag="v1.0")
    rename = kernel.commit("Rename", {"Kconfig": option.replace("BUS_POWER", "BUS_POWER_SAVE")})
    kernel.edit("Break the driver", {"bus_reset": "bus_restart"})
    tests = (
        "#if defined(CONFIG_BUS_POWER) || defined(CONFIG_KEPT) || defined(CONFIG_MINE)\n#endif\n"
    )

    (lost,) = kernel.port(tests + RESET)["lost_configs"]

    assert (lost["symbol"], lost["line"]) == ("CONFIG_BUS_POWER", 1)
    assert (lost["replacement"], lost["commit"]["id"]) == ("CONFIG_BUS_POWER_SAVE", rename)


def test_a_conflicting_prototype_is_blamed_on_the_change_of_signature(kernel):
    kernel.commit("Release", {}, tag="v1.0")
    change = kernel.edit("Return a long", {"int bus_reset": "long bus_reset"})

    issue = kernel.issue("#include <linux/bus.h>\nint bus_reset(struct bus *bus);\n")

    assert issue["api_commit"]["id"] == change


def test_a_new_argument_is_dated_by_its_arrival_and_not_by_a_later_retyping(kernel):
    kernel.commit("Add users", users("bus_send(bus, 1);"), tag="v1.0")
    kernel.edit("Add flags", {"int word)": "int word, int flags)", ", 1)": ", 1, 0)"}, tag="v1.1")
    kernel.edit("Widen the word", {"int word": "long word"}, tag="v1.2")

    issue = kernel.issue(user("mine", "bus_send(bus, 1);"))

    assert (issue["old_form_stops"], issue["new_form_since"]) == ("v1.1", "v1.1")


def test_a_name_that_was_only_removed_has_no_new_form(kernel):
    kernel.commit("Add users", users("bus_reset(bus);"), tag="v1.0")
    gone = {"int bus_reset(struct bus *bus);\n": "", "\tbus_reset(bus);\n": ""}
    kernel.edit("Do without", gone, tag="v1.1")

    issue = kernel.issue(user("mine", "bus_reset(bus);"))

    assert (issue["old_form_stops"], issue["new_form_since"]) == ("v1.1", None)


def test_a_typedef_does_not_stand_in_for_the_macro_that_it_outlives(kernel):
    macro = "#define bus_label(bus) ((bus)->speed)\n"
    kernel.edit("Add labels", {"#endif": f"typedef char bus_label[8];\n{macro}#endif"}, tag="v1.0")
    removal = kernel.edit("Drop the macro", {macro: ""})

    issue = kernel.issue(user("mine", "bus_send(bus, bus_label(bus));"))

    assert (issue["kind"], issue["symbol"]) == ("unknown-function", "bus_label")
    assert issue["api_commit"]["id"] == removal
    assert (issue["target_declaration"], issue["details"]["advice"]) == (None, None)
