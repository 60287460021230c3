"""Each query of the cookbook finds its change, and passes over a near miss."""

from pathlib import Path

import pytest

from prequel._library.query import check_query, query, query_examples
from prequel._library.repository import Repository

EXAMPLES = {example["name"]: example for example in query_examples()}
BODY = "int f(struct net_device *dev, struct in_device *in)\n{\n\t%s\n\treturn 0;\n}\n"
FSYNC = "int sync(%s)\n{\n}\nint other(%s)\n{\n}\nstruct file_operations o = { .fsync = sync };\n"
XMIT = (
    "%s xmit(void)\n{\n}\n%s stop(void)\n{\n}\n"
    "struct net_device_ops o = { .ndo_start_xmit = xmit };"
)
TABLE = "struct %s t[] = {\n\t{\n\t\t%s\n\t\t.mode = 0644,\n\t},\n\t{}\n};\n"
OPS = "struct file_operations o = {\n\t.%s = handle,\n};\n"
LOCKED = "mutex_lock(m);\n\tif (bad) {\n\t\t%s\n\t\treturn -1;\n\t}\n\tmutex_unlock(m);"


def bodies(*statements):
    return [BODY % statement for statement in statements]


# The code before, after the change, and after a change that the query is not about.
CASES = {
    "replaced-call": bodies("p = kmalloc(n, F);", "p = kzalloc(n, F);", "p = kzalloc(n * 2, F);"),
    "function-given-up": bodies("init_MUTEX(a);\n\tinit_MUTEX(b);", "sema(a);", "init_MUTEX(b);"),
    "new-argument": bodies(*(f"blkdev_issue_flush({a});" for a in ("b, 0", "b, F, 0", "c, 0"))),
    "changed-argument": bodies(
        *(f"request_irq({a}, n);" for a in ("i, h, A", "i, h, 0", "i, g, A"))
    ),
    "member-access": bodies("g(dev->mc_list, in->mc_list);", "g(in->mc_list);", "g(dev->mc_list);"),
    "dropped-callback": [OPS % "ioctl", OPS % "unlocked_ioctl", OPS % "ioctl" + "int x;\n"],
    "callback-signature": [
        FSYNC % ("int a, int b", "int a, int b"),
        FSYNC % ("int a", "int a, int b"),
        FSYNC % ("int a, int b", "int a"),
    ],
    "return-type": [XMIT % ("int", "int"), XMIT % ("netdev_tx_t", "int"), XMIT % ("int", "void")],
    "missing-include": [
        BODY % "kmalloc(n, F);",
        "#include <linux/slab.h>\n" + BODY % "kmalloc(n, F);",
        "#include <linux/gfp.h>\n" + BODY % "kmalloc(n, F);",
    ],
    "needless-test": bodies("if (p != NULL)\n\t\tkfree(p);", "kfree(p);", "if (q)\n\t\tkfree(p);"),
    "family-of-functions": bodies("usb_buffer_free(d);", "usb_free(d);", "usb_buffer_free(e);"),
    "table-entry": [
        TABLE % ("ctl_table", ".ctl_name = 1,"),
        TABLE % ("ctl_table", ""),
        TABLE % ("ctl_table", ".ctl_name = 2,"),
    ],
    "made-const": [
        f"static {kind} o = {{ .show = s }};\n"
        for kind in ("struct sysfs_ops", "const struct sysfs_ops", "const struct other")
    ],
    "missing-unlock": bodies(*(LOCKED % line for line in ("", "mutex_unlock(m);", "log();"))),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_recipe_finds_its_change_and_no_other(history, name):
    before, changed, near_miss = CASES[name]
    history.commit("Start", {"a.c": before, "b.c": before}, tag="v1.0")
    history.commit("The change", {"a.c": changed})
    history.commit("A near miss", {"b.c": near_miss})
    results = query(Repository(history.path), EXAMPLES[name]["text"], range="v1.0..")
    assert [commit["subject"] for commit in results["commits"]] == ["The change"]
    assert results["warnings"] == []


def test_the_manual_has_every_recipe_as_it_is_shipped():
    manual = (Path(__file__).parents[2] / "docs/cookbook.md").read_text()
    assert manual.count("```pql\n") == len(EXAMPLES) == len(CASES)
    for example in EXAMPLES.values():
        rules = example["text"].partition("\n")[2]
        assert f"## {example['title']}\n\n```pql\n{rules}```" in manual


def test_a_check_gives_the_place_of_a_fault():
    assert check_query("@@ @@ f(...)") is None
    fault = check_query("@@\n@@\n/* é */ f(a))\ud800")
    assert (fault["line"], fault["column"]) == (3, 13)
