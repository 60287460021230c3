"""`prequel symbol`."""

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
    assert timeline["usage"][0] == {"release": "v1.0", "added": 5, "removed": 0}
    assert timeline["usage"][-1] == {"release": None, "added": 0, "removed": 5}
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
