"""Which examples come first."""

from support.kernel import ids, user, users

HEADER = "include/linux/bus.h"
RESET = "bus_reset(bus);"
DROP = {"int bus_reset(struct bus *bus);\n": ""}
CONVERT = {"\tbus_reset": "\tbus_restart"}


def declare(kernel, *names):
    lines = "".join(f"int {name}(struct bus *bus);\n" for name in names)
    kernel.edit("Add functions", {"#endif": f"{lines}#endif"}, HEADER)


def test_the_example_most_like_the_driver_comes_first(kernel):
    declare(kernel, "bus_restart")
    alike = f"bus->speed = bus_send(bus, bus->flags);\n\t{RESET}"
    kernel.commit("Add drivers", users(RESET) | users(alike, ["beta"]), tag="v1.0")
    commits = [
        kernel.edit(f"Convert {name}", CONVERT, f"drivers/{name}.c")
        for name in ("alpha", "beta", "gamma")
    ]
    kernel.edit("Drop", DROP)

    issue = kernel.issue(user("mine", alike))

    assert ids(issue)[0] == commits[1]
    assert "closest to your code" in issue["commits"][0]["reason"]


def test_a_reverted_conversion_and_a_deleted_driver_come_last(kernel):
    declare(kernel, "bus_restart", "bus_halt")
    kernel.commit("Add drivers", users(RESET), tag="v1.0")
    right = kernel.edit("Convert alpha", CONVERT, "drivers/alpha.c")
    wrong = kernel.edit("Convert beta", {"\tbus_reset": "\tbus_halt"}, "drivers/beta.c")
    kernel.history.git("revert", "--no-edit", wrong)
    deletion = kernel.commit("Delete gamma", {"drivers/gamma.c": None})
    removal = kernel.edit("Drop", DROP)

    issue = kernel.issue(user("mine", RESET))

    assert ids(issue)[:2] == [right, removal]
    assert set(ids(issue)[2:]) == {wrong, deletion}
    assert issue["replacement"] == "bus_restart"


def test_a_second_fix_is_shown_before_the_first_is_repeated_throughout(kernel):
    declare(kernel, "bus_restart", "bus_reinit")
    names = [f"driver{number}" for number in range(9)]
    kernel.commit("Add drivers", users(RESET, names), tag="v1.0")
    for position, name in enumerate(names):
        successor = "\tbus_restart" if position % 3 else "\tbus_reinit"
        kernel.edit(f"Convert {name}", {"\tbus_reset": successor}, f"drivers/{name}.c")
    kernel.edit("Drop", DROP)

    first, second = kernel.issue(user("mine", RESET), "--limit", "2")["commits"]

    assert (first["group"], second["group"]) == (0, 1)
    assert "bus_restart" in first["reason"]
    assert "bus_reinit" in second["reason"]


def test_a_backport_prefers_a_conversion_to_a_bug_fix(kernel):
    kernel.commit("Add drivers", users(RESET), tag="v1.0")
    declare(kernel, "bus_restart")
    bug_fix = kernel.edit("alpha: fix a race", CONVERT, "drivers/alpha.c")
    conversion = kernel.edit("beta: use bus_restart", CONVERT, "drivers/beta.c", tag="v1.1")

    issue = kernel.issue(user("mine", "bus_restart(bus);"), start="v1.1", end="v1.0")

    assert ids(issue)[0] == conversion
    assert "a bug fix" in issue["commits"][ids(issue).index(bug_fix)]["reason"]


def test_a_member_of_another_struct_is_no_example(kernel):
    fan = "struct fan { int speed; };\n\nvoid spin(struct fan *fan)\n{\n\tfan->speed = 1;\n}\n"
    kernel.commit("Add drivers", {"drivers/fan.c": fan, **users("bus->speed = 1;")}, tag="v1.0")
    kernel.edit("Rename the fan's speed", {"speed": "turns"}, "drivers/fan.c")
    rename = kernel.edit("Rename the bus's speed", {"speed": "rate"})

    assert ids(kernel.issue(user("mine", "bus->speed = 2;"), "--limit", "0")) == [rename]


def test_adapting_a_call_beats_leaving_the_function(kernel):
    declare(kernel, "bus_post")
    kernel.commit("Add drivers", users("bus_send(bus, 1);"), tag="v1.0")
    leavers = ("drivers/alpha.c", "drivers/beta.c")
    kernel.edit("Post instead", {"bus_send(bus, 1)": "bus_post(bus)"}, *leavers)
    kernel.edit("Add flags", {"int word": "int word, int flags"})
    adaptation = kernel.edit("Repair gamma", {", 1)": ", 1, 0)"})

    assert ids(kernel.issue(user("mine", "bus_send(bus, 7);")))[0] == adaptation


def test_excluded_files_give_no_examples(kernel):
    kernel.commit("Add drivers", users(RESET), tag="v1.0")
    kernel.edit("Rename", {"bus_reset": "bus_restart"})

    issue = kernel.issue(user("mine", RESET), "--exclude", "drivers/[ab]*")

    assert issue["commits"][0]["files"] == ["drivers/gamma.c"]
