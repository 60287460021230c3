"""What is not known is said to be so, and is not explained by the history of something else."""

import pytest

from support.commands import run_json
from support.kernel import user, users

DRIVER = """\
#include <linux/bus.h>

static int mine_read(struct bus *bus, int size)
{
\treturn 0;
}

struct bus_driver mine = { .read = mine_read };
"""
SOUND = "struct sound_ops {\n\tint (*read)(int card);\n};\n"


def without_source(kernel):
    command = ("prequel", "port", kernel.log, "--repo", kernel.path, "--from", "v1.0")
    (issue,) = run_json(*command)["issues"]
    return issue


@pytest.fixture
def kernel(kernel):
    """Two structs have a `read`, and both change."""
    sound = "int play(int card) { return 0; }\nstruct sound_ops ops = { .read = play };\n"
    files = {"include/linux/sound.h": SOUND, "sound/card.c": sound, "drivers/alpha.c": DRIVER}
    kernel.commit("Add sound", files, tag="v1.0")
    kernel.edit("sound: widen", {"int card": "long card"})
    kernel.edit("bus: widen", {"int size": "long size"}, tag="v1.1")
    return kernel


def test_the_types_in_a_message_identify_the_struct(kernel):
    kernel.fail_to_build(DRIVER)

    issue = without_source(kernel)

    assert (issue["container"], issue["api_commit"]["subject"]) == ("bus_driver", "bus: widen")
    assert issue["summary"].startswith("bus_driver.read has another type")
    assert [commit["subject"] for commit in issue["commits"]] == ["bus: widen"]


def test_a_member_that_could_be_any_structs_gets_no_history(kernel):
    kernel.log.write_text(
        "mine.c:8:2: warning: initialization from incompatible pointer type\n"
        "mine.c:8:2: warning: (near initialization for 'mine.read')\n"
    )

    issue = without_source(kernel)

    assert (issue["container"], issue["api_commit"], issue["commits"]) == (None, None, [])
    assert "The struct that has this read is unknown" in issue["details"]["advice"]


def test_a_call_through_a_member_is_not_taken_for_a_function_of_that_name(kernel):
    kernel.commit("Add a function", {"include/linux/io.h": "int read(int file, int size);\n"})
    kernel.log.write_text("mine.c:8:2: error: too few arguments to function 'ops->read'\n")

    issue = without_source(kernel)

    assert (issue["target_declaration"], issue["commits"]) == (None, [])


def test_a_nested_designator_has_its_struct(kernel):
    outer = "#include <linux/bus.h>\nstruct hub {\n\tint ports;\n\tstruct bus_driver driver;\n};\n"
    kernel.commit("Add hubs", {"include/linux/hub.h": outer})
    driver = DRIVER.replace("bus.h", "hub.h").replace(
        "bus_driver mine = { ", "hub mine = { .driver"
    )

    issue = kernel.issue(driver)

    assert (issue["container"], issue["symbol"]) == ("bus_driver", "read")


def test_edits_of_a_call_are_no_examples_if_its_signature_never_changed(kernel):
    kernel.commit("Add users", users("bus_send(bus, 1);"), tag="v1.2")
    kernel.edit("Send another word", {"bus_send(bus, 1)": "bus_send(bus, 2)"})

    issue = kernel.issue(user("mine", "bus_send(bus, bus);"), start="v1.2")

    assert (issue["kind"], issue["api_commit"], issue["commits"]) == ("arg-type", None, [])


def test_a_name_that_an_unknown_message_quotes_is_not_looked_up(kernel):
    kernel.log.write_text("mine.c:4:1: error: section type conflict for 'card'\n")

    issue = without_source(kernel)

    assert (issue["kind"], issue["query"], issue["commits"]) == ("other", None, [])


def test_without_the_drivers_includes_no_commit_is_blamed_for_a_missing_one(kernel):
    kernel.edit("Pull in sound", {"#define BUS_H\n": "#define BUS_H\n#include <linux/sound.h>\n"})
    kernel.commit("Add a call", {"include/linux/sound.h": "int beep(void);\n"})
    kernel.history.git("tag", "--force", "v1.0")
    kernel.edit("Stop pulling in sound", {"#include <linux/sound.h>\n": ""})

    with_source = kernel.issue(user("mine", "beep();"))
    issue = without_source(kernel)

    assert with_source["api_commit"]["subject"] == "Stop pulling in sound"
    assert (issue["header"], issue["api_commit"]) == ("linux/sound.h", None)
