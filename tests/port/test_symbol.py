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
