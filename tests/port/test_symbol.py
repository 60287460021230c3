"""`prequel symbol`."""

import pytest
from pydantic import TypeAdapter

from prequel.models.symbol import Timeline
from support.commands import error_of, run
from support.kernel import users

HEADER = "include/linux/bus.h"


def story(timeline):
    return [(e["change"], e["kind"], e["commit"]["release"]) for e in timeline["events"]]


def test_a_function_from_its_arrival_to_its_replacement(kernel):
    core = {"bus/core.c": "EXPORT_SYMBOL(bus_reset);\n"}
    kernel.commit("Add users", core | users("bus_reset(bus);"), tag="v1.0")
    kernel.edit("Return a long", {"int bus_reset": "long bus_reset"}, tag="v1.1")
    kernel.edit("Name the parameter", {"reset(struct bus *bus": "reset(struct bus *it"})
    kernel.edit("Restrict", {"EXPORT_SYMBOL": "EXPORT_SYMBOL_GPL"}, tag="v1.2")
    kernel.history.git("mv", HEADER, "include/linux/bus_core.h")
    kernel.commit("Move", {}, tag="v1.3")
    kernel.edit("Rename", {"bus_reset": "bus_restart"})

    timeline = kernel.symbol("bus_reset")

    assert TypeAdapter(Timeline).validate_python(timeline) == timeline
    assert story(timeline) == [
        ("added", "function", "v1.0"),
        ("added", "export", "v1.0"),
        ("changed", "function", "v1.1"),
        ("changed", "export", "v1.2"),
        ("moved", "function", "v1.3"),
        ("removed", "function", None),
        ("removed", "export", None),
    ]
    assert timeline["events"][5]["replaced_by"] == "bus_restart"
    assert timeline["declared"] == []
    first, *_, last = timeline["usage"]
    assert (first["release"], first["added"], first["removed"]) == ("v1.0", 5, 0)
    assert (last["release"], last["added"], last["removed"]) == (None, 0, 5)
    text = run("prequel", "symbol", "bus_reset", "--repo", kernel.path).stdout
    assert "Replaced by bus_restart." in text


def test_a_member_a_header_and_an_option(kernel):
    kernel.commit("Add an option", {"Kconfig": "config BUS\n\tbool\n"}, tag="v1.0")
    kernel.edit("Widen", {"int speed": "long speed"}, tag="v1.1")
    kernel.history.git("mv", HEADER, "include/linux/bus_core.h")
    kernel.commit("Move", {"Kconfig": "\n"}, tag="v1.2")

    member = kernel.symbol("bus.speed")
    assert story(member)[1] == ("changed", "member", "v1.1")
    assert [declared["text"] for declared in member["declared"]] == ["long speed"]
    assert kernel.symbol("linux/bus.h")["events"][-1]["replaced_by"] == "linux/bus_core.h"
    option = story(kernel.symbol("CONFIG_BUS"))
    assert option == [("added", "config", "v1.0"), ("removed", "config", "v1.2")]


def test_an_unknown_name_is_no_error_but_a_malformed_one_is(kernel):
    unknown = run("prequel", "symbol", "never", "--repo", kernel.path)

    assert "declares never" in unknown.stdout
    assert "is not a name" in error_of("prequel", "symbol", "a b", "--repo", kernel.path)


def test_a_bare_member_lists_the_structs_that_have_it(kernel):
    files = {
        "include/linux/disk.h": "struct disk {\n\tint (*read)(int sector);\n};\n",
        "include/linux/tape.h": "struct tape {\n\tint (*read)(void);\n};\n",
        "tools/trace.h": "#define read(x) x\n",
    }
    kernel.commit("Add others", files)
    kernel.commit("Drop some", {"include/linux/tape.h": None, "tools/trace.h": None})

    holders = [declared["container"] for declared in kernel.symbol("read")["declared"]]
    text = run("prequel", "symbol", "read", "--repo", kernel.path).stdout

    assert sorted(holders) == ["bus_driver", "disk"]
    assert "A member of 2 structs" in text and "Once also of tape." in text
    assert "removed" not in text


def test_a_name_in_the_first_commit_is_older_than_the_history(kernel):
    kernel.commit("Add another", {"include/linux/disk.h": "int disk_spin(void);\n"})

    assert kernel.symbol("bus_reset")["predates_history"]
    assert not kernel.symbol("disk_spin")["predates_history"]
    text = run("prequel", "symbol", "bus_reset", "--repo", kernel.path).stdout
    assert "older than this history" in text


@pytest.mark.parametrize("folder", ["include/asm-i386", "arch/arm/include/asm"])
def test_a_name_that_started_in_one_architecture_has_its_origin_there(kernel, folder):
    origin = kernel.commit("Add for one", {f"{folder}/irq.h": "#define irq_save(x) x\n"})
    kernel.commit("Add for all", {"include/linux/irq.h": "#define irq_save(flags) flags\n"})

    assert kernel.symbol("irq_save")["events"][0]["commit"]["id"] == origin


MANY = [f"user{number}" for number in range(12)]
FLAGS = "include/linux/flags.h"
GENERATOR = "#define FLAG(name) static inline int Bus##name(struct bus *bus) { return 1; }\n"


def text_of(kernel, name):
    return " ".join(run("prequel", "symbol", name, "--repo", kernel.path).stdout.split())


def test_a_name_that_a_macro_now_generates_lives_until_its_users_go(kernel):
    start = {FLAGS: "#define BusIdle(bus) 1\n"} | users("BusIdle(bus);")
    kernel.commit("Add a flag", start, tag="v1.0")
    kernel.commit("Generate it", {FLAGS: GENERATOR + "FLAG(Busy) FLAG(Idle)\n"}, tag="v1.1")

    timeline = kernel.symbol("BusIdle")
    assert story(timeline) == [("added", "macro", "v1.0"), ("generated", "macro", "v1.1")]
    assert timeline["state"] == "declared"
    assert "generated by a macro: int BusIdle(struct bus *)" in text_of(kernel, "BusIdle")
    assert kernel.symbol("BusBusy")["state"] == "unknown"

    kernel.commit("Drop it", {FLAGS: GENERATOR} | users("/* BusIdle */"), tag="v1.2")
    assert "Removed in v1.2." in text_of(kernel, "BusIdle")


def test_a_name_that_the_code_still_uses_is_not_called_removed(kernel):
    kernel.commit("Add users", users("bus_reset(bus);"), tag="v1.0")
    kernel.edit("Hide it", {"int bus_reset(struct bus *bus);": "MADE_ELSEWHERE(reset);"}, HEADER)

    timeline = kernel.symbol("bus_reset")
    assert [event["change"] for event in timeline["events"]] == ["added", "undeclared"]
    assert (timeline["state"], timeline["removal"]) == ("undeclared", None)
    assert timeline["still_used_in"] == ["drivers/alpha.c", "drivers/beta.c", "drivers/gamma.c"]
    assert "emoved" not in text_of(kernel, "bus_reset")


def test_one_boards_macro_does_not_keep_a_name_declared(kernel):
    board = "arch/arm/mach-x/include/mach/bus.h"
    kernel.commit("Add users", users("bus_reset(bus);", MANY), tag="v1.0")
    kernel.edit("Rename", {"bus_reset": "bus_restart"})
    kernel.commit("Add a board", {board: "#define bus_reset(bus) 0\n"}, tag="v1.1")

    timeline = kernel.symbol("bus_reset")
    assert (timeline["state"], timeline["removal"]["release"]) == ("removed", "v1.1")
    assert timeline["declared"] == []
    assert [declared["path"] for declared in timeline["declared_elsewhere"]] == [board]


def test_a_header_that_turns_private_shows_where_it_went(kernel):
    kernel.history.git("mv", HEADER, "bus.h")
    moved = kernel.commit("Make it private", {})

    timeline = kernel.symbol("bus_reset")
    assert (timeline["events"][-1]["commit"]["id"], timeline["state"]) == (moved, "undeclared")


def test_what_only_some_users_switched_to_is_no_successor(kernel):
    kernel.commit("Add users", users("bus_reset(bus);", MANY), tag="v1.0")
    kernel.commit("Delete most", dict.fromkeys(users("", MANY[3:])))
    kernel.edit("Convert the rest", {"bus_reset": "bus_restart"})

    assert kernel.symbol("bus_reset")["events"][-1]["replaced_by"] is None


def test_a_member_of_several_structs_outranks_a_dead_namesake(kernel):
    disk = "struct disk {\n\tint (*read)(int sector);\n};\n"
    calls = "include/linux/calls.h"
    kernel.commit(
        "Add", {"include/linux/disk.h": disk, calls: "int read(int);\nint speed(void);\n"}
    )
    kernel.commit("Drop the calls", {calls: None})

    assert "A member of 2 structs" in text_of(kernel, "read")
    assert "It is also a member of bus." in text_of(kernel, "speed")


def test_a_header_of_the_architecture_is_followed_from_its_old_folder(kernel):
    old, new = "include/asm-i386/sem.h", "arch/x86/include/asm/sem.h"
    files = {old: "int down(void);\n", "arch/arm/include/asm/sem.h": "int arm_down(void);\n"}
    kernel.commit("Add", files, tag="v1.0")
    kernel.commit("Move", {old: None, new: files[old]}, tag="v1.1")
    kernel.commit("Drop", {new: None}, tag="v1.2")

    timeline = kernel.symbol("asm/sem.h")
    assert [change for change, *_ in story(timeline)] == ["added", "moved", "removed"]
    assert timeline["removal"]["release"] == "v1.2"


@pytest.mark.parametrize("written", ["bus->h", "struct bus.h", "packet.h"])
def test_a_member_called_h_is_not_a_header(kernel, written):
    kernel.edit("Add it", {"int speed;": "int h;", "#endif": "struct packet { int h; };\n#endif"})

    assert [declared["text"] for declared in kernel.symbol(written)["declared"]] == ["int h"]
