"""`prequel dkms` with Debian's own dkms, in a private tree. No module is installed or loaded."""

import pytest

from support import lamps
from support.commands import error_of, run, run_json
from support.folders import contents, fill
from support.lamps import EXACT, FIRST, SECOND, THIRD, TO_REVIEW, UNFIXABLE
from support.machine import Machine, make_headers

CONF = "PACKAGE_NAME=desk\nPACKAGE_VERSION=1\nDEST_MODULE_LOCATION[0]=/updates\nCLEAN=true\n"
REAL_MODULE = """\
#include <linux/device.h>
#include <linux/module.h>

static int __init desk_init(void)
{
\treturn PTR_ERR_OR_ZERO(class_create(THIS_MODULE, "desk"));
}
module_init(desk_init);
MODULE_LICENSE("GPL");
MODULE_DESCRIPTION("Uses a function that lost an argument");
"""
OWN_PATCH = "--- a/Kbuild\n+++ b/Kbuild\n@@ -1 +1 @@\n-$(error unpatched)\n+obj-m := desk.o\n"


def add(machine, files):
    """Register the module desk/1."""
    source = fill(machine.sources / "desk-1", {"dkms.conf": CONF} | files)
    run(*machine.dkms("add", "desk/1"))
    return source


def add_lamp(machine, *parts, **files):
    lamps.driver(machine.sources / "desk-1", *parts)
    return add(machine, files)


def states(machine, *options):
    [module] = run_json(*machine.command("prequel", "dkms", *options))["modules"]
    return [(kernel["builds"], kernel["basis"], kernel["causes"]) for kernel in module["kernels"]]


def test_real_dkms_builds_the_ported_module_on_both_real_kernels(tmp_path):
    machine = Machine(tmp_path)
    old, new = map(machine.install_real_kernel, ("6.1", "6.12"))
    source = add(machine, {"Kbuild": "obj-m := desk.o\n", "desk.c": REAL_MODULE})
    package = contents(source)

    said = run(*machine.command("prequel", "dkms", "desk", "--install", "--no-sources")).stderr

    assert f"dkms install desk/1 -k {new}" in said
    assert package.items() <= contents(source).items()
    for release in (old, new):
        run(*machine.dkms("build", "desk/1", "-k", release))
    assert states(machine) == [(True, "dkms", [])] * 2


def test_the_list_says_where_each_module_fails_and_why(machine):
    add_lamp(machine, EXACT)
    fill(machine.settings, {"desk.conf": r"BUILD_EXCLUSIVE_KERNEL='^1\.[02]\.'"})
    assert states(machine) == [
        (True, "build", []),
        (False, "build", ["lamp_off"]),
        (None, "excluded", []),
    ]
    text = run(*machine.command("prequel", "dkms", "--fail-on", "unfixed"), status=1).stdout
    assert "fails: lamp_off" in text and "prequel dkms desk/1" in text


def test_a_kernel_that_is_not_installed_is_forecast(machine, tmp_path):
    add_lamp(machine, UNFIXABLE)
    run(*machine.dkms("build", "desk/1", "-k", FIRST))
    coming = make_headers(tmp_path / "coming", "2.0.0", lamps.KERNELS[THIRD])
    run("tar", "-C", tmp_path, "-czf", tmp_path / "linux-2.0.tar.gz", coming.name)
    assert states(machine, "--to", tmp_path / "linux-2.0.tar.gz") == [
        (False, "forecast", ["lamp_flicker"])
    ]


def test_patches_add_up_and_removing_them_leaves_everything_as_it_was(machine):
    source = add_lamp(machine, EXACT, TO_REVIEW, Kbuild="$(error unpatched)\n")
    fill(source, {"patches/own.patch": OWN_PATCH})
    fill(machine.settings, {"desk-1.conf": "PATCH[0]=own.patch\n"})
    before = contents(source) | contents(machine.settings)
    dkms = machine.command("prequel", "dkms", "desk")

    assert "Nothing was written" in run(*dkms).stdout
    assert contents(source) | contents(machine.settings) == before
    run(*dkms, "--install", "--to", SECOND)
    assert "to review" in run(*dkms, "--install").stderr
    for release in lamps.KERNELS:
        run(*machine.dkms("build", "desk/1", "-k", release))

    assert len(run_json(*dkms, "--remove")["removed"]) == 2
    assert contents(source) | contents(machine.settings) == before
    assert "no patch" in run(*dkms, "--remove").stdout


def test_a_patch_on_top_of_one_kernel_s_own_is_kept_from_the_others(machine):
    source = add_lamp(machine, EXACT)
    fill(source, {"patches/own.patch": "--- /dev/null\n+++ b/note\n@@ -0,0 +1 @@\n+new\n"})
    fill(machine.settings, {"desk.conf": "PATCH[0]=own.patch PATCH_MATCH[0]=^1.10\n"})
    run(*machine.command("prequel", "dkms", "desk", "--install", "--from", FIRST))
    assert "prequel-1.patch" in run(*machine.dkms("build", "desk/1", "-k", THIRD)).stdout
    assert "prequel-1.patch" not in run(*machine.dkms("build", "desk/1", "-k", FIRST)).stdout


def test_a_patch_that_does_not_build_is_not_installed(machine):
    add_lamp(machine, EXACT, UNFIXABLE)
    assert THIRD in error_of(*machine.command("prequel", "dkms", "desk", "--install"))
    assert contents(machine.settings) == {}


@pytest.mark.parametrize(
    ("words", "advice"),
    [(["dusk"], "desk/1"), (["--install"], "name the module"), (["--dkmstree", "none"], "dkms")],
)
def test_bad_input_names_the_next_step(machine, words, advice):
    add_lamp(machine, EXACT)
    assert advice in error_of(*machine.command("prequel", "dkms", *words))
