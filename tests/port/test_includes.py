"""A missing include reads like a removed function; the target's headers tell them apart."""

import pytest

from support.commands import run_json
from support.kernel import ids, user, users

HEADER = "include/linux/bus.h"
POOL = "int pool_take(int size);\nint pool_give(int size);\n"
INCLUDE = "#include <linux/pool.h>\n"
USE = "pool_give(pool_take(4));"


@pytest.fixture
def kernel(kernel):
    kernel.edit("Use the pool", {"#define BUS_H\n": f"#define BUS_H\n{INCLUDE}"})
    kernel.commit("Add it", {"include/linux/pool.h": POOL, **users(USE)}, tag="v1.0")
    return kernel


def test_names_that_one_header_cures_are_one_issue(kernel):
    additions = kernel.commit("Include it", users(USE, includes=("linux/bus.h", "linux/pool.h")))
    cut = kernel.edit("Do not include pool.h", {INCLUDE: ""}, HEADER)

    issue = kernel.issue(user("mine", USE))

    assert (issue["kind"], issue["symbol"]) == ("missing-include", "pool_give")
    assert (issue["header"], issue["api_commit"]["id"]) == ("linux/pool.h", cut)
    assert ids(issue)[0] == additions
    reduced = run_json("gcc-reduce", *kernel.command("--from", "v1.0")[2:])
    assert [found["kind"] for found in reduced["issues"]] == ["missing-include"]


def test_a_move_that_is_still_included_is_not_the_cause(kernel):
    moved = {"include/linux/pool.h": "#include <linux/heap.h>\n", "include/linux/heap.h": POOL}
    kernel.commit("Move the declarations", moved)
    cut = kernel.commit("Do not include heap.h", {"include/linux/pool.h": "\n"})

    issue = kernel.issue(user("mine", USE))

    assert (issue["header"], issue["api_commit"]["id"]) == ("linux/heap.h", cut)


def test_the_header_that_users_include_is_named_rather_than_its_internal_part(kernel):
    split = {"include/linux/pool.h": "#include <linux/pool_def.h>\n"}
    kernel.commit("Split", {**split, "include/linux/pool_def.h": POOL})
    kernel.commit("Include it", users(USE, includes=("linux/bus.h", "linux/pool.h")))
    kernel.edit("Do not include pool.h", {INCLUDE: ""}, HEADER)

    assert kernel.issue(user("mine", USE))["header"] == "linux/pool.h"


def test_a_namesake_in_a_private_header_is_no_cure(kernel):
    private = {"drivers/other/own.h": "int pool_take(int size);\n"}
    removal = kernel.commit("Drop it", {**private, "include/linux/pool.h": "int pool_give(int);\n"})

    issue = kernel.issue(user("mine", "pool_take(4);"))

    assert (issue["kind"], issue["api_commit"]["id"]) == ("unknown-function", removal)


def test_a_name_under_a_condition_is_not_called_a_missing_include(kernel):
    kernel.commit("Guard", {"include/linux/pool.h": f"#ifdef CONFIG_POOL\n{POOL}#endif\n"})

    issue = kernel.issue(user("mine", "pool_take(4);"))

    assert issue["kind"] == "unknown-function"
    assert "include/linux/pool.h" in issue["details"]["advice"]


def test_a_header_that_moved_is_named(kernel):
    kernel.history.git("mv", HEADER, "include/linux/bus_core.h")
    move = kernel.edit("Rename the header", {"linux/bus.h": "linux/bus_core.h"})

    issue = kernel.issue(user("mine", ""))

    assert (issue["kind"], issue["header"]) == ("missing-header", "linux/bus_core.h")
    assert issue["api_commit"]["id"] == ids(issue)[0] == move


def test_a_header_that_brings_in_another_cures_both(kernel):
    heap = {"include/linux/heap.h": f"{INCLUDE}int heap_size(void);\n"}
    kernel.commit("Add the heap", heap)
    kernel.edit("Use the heap", {INCLUDE: "#include <linux/heap.h>\n"}, HEADER, tag="v1.1")
    kernel.edit("Do not include heap.h", {"#include <linux/heap.h>\n": ""}, HEADER)

    issue = kernel.issue(user("mine", "pool_take(heap_size());"), start="v1.1")

    assert (issue["symbol"], issue["header"]) == ("pool_take", "linux/heap.h")


def test_an_issue_in_the_drivers_header_is_traced_through_the_file_that_includes_it(kernel):
    cut = kernel.edit("Do not include pool.h", {INCLUDE: ""}, HEADER)
    (kernel.source / "mine.h").write_text("static int get(void) { return pool_take(4); }\n")

    issue = kernel.issue('#include <linux/bus.h>\n#include "mine.h"\n')

    assert (issue["locations"][0]["file"], issue["api_commit"]["id"]) == ("mine.h", cut)


def test_an_asm_header_is_the_generic_one_unless_the_architecture_has_its_own(kernel):
    other, generic = "arch/mips/include/asm/bits.h", "include/asm-generic/bits.h"
    kernel.commit("Add headers", {other: "int other;\n", generic: "int bits;\n"}, tag="v1.1")
    removal = kernel.commit("Drop the generic one", {generic: None})
    kernel.commit("Drop the other", {other: None})

    assert kernel.issue("#include <asm/bits.h>\n", start="v1.1")["api_commit"]["id"] == removal


def test_a_redefinition_that_both_versions_have_is_blamed_on_no_commit(kernel):
    kernel.edit("Include it another way", {INCLUDE: "#include <linux/heap.h>\n"}, HEADER)
    kernel.commit("Add the heap", {"include/linux/heap.h": INCLUDE})
    kernel.commit("Release", {}, tag="v1.1")
    kernel.edit("Include it twice", {"#define BUS_H\n": f"#define BUS_H\n{INCLUDE}"}, HEADER)

    issue = kernel.issue("#include <linux/bus.h>\nlong pool_take(void);\n", start="v1.1")

    assert (issue["kind"], issue["api_commit"]) == ("redefinition", None)
