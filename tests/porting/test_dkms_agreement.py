"""Prequel reads a dkms.conf as DKMS does. The installed DKMS is the judge where it can be."""

import subprocess

import pytest

from prequel._library.build import Builder
from prequel._library.build_methods import from_dkms_conf
from support import lamps
from support.commands import run, run_json
from support.folders import contents, fill
from support.lamps import EXACT, FIRST, SECOND, THIRD

CONF = "PACKAGE_NAME=desk\nPACKAGE_VERSION=1\nDEST_MODULE_LOCATION[0]=/updates\nCLEAN=true\n"
MAKE = "-C $kernel_source_dir M=$dkms_tree/$PACKAGE_NAME/$PACKAGE_VERSION/build"
FILES = {
    "fail.sh": "#!/bin/sh\nexit 1\n",
    "patches/fine.patch": "--- /dev/null\n+++ b/note\n@@ -0,0 +1 @@\n+new\n",
    "patches/unfit.patch": "--- a/Kbuild\n+++ b/Kbuild\n@@ -1 +1 @@\n-absent\n+present\n",
    "serial.mk": "all:\n\t$(if $(filter-out -j1,$(filter -j%,$(MAKEFLAGS))),false,touch desk.ko)\n",
}


def add(machine, settings, *parts):
    source = fill(lamps.driver(machine.sources / "desk-1", *parts), FILES)
    (source / "dkms.conf").write_text(CONF + settings)
    (source / "fail.sh").chmod(0o755)
    run(*machine.dkms("add", "desk/1"))
    return source


def dkms_builds(machine, release):
    command = machine.dkms("build", "desk/1", "-k", release)
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


@pytest.mark.parametrize(
    "settings",
    [
        f"MAKE='make {MAKE}'",
        "MAKE=\"'make' -f serial.mk\"",
        f'MAKE="test $parallel_jobs -gt 0 && make {MAKE}"',
        'MAKE="printenv kernelver && ! printenv kernel_source_dir && touch desk.ko"',
        "MAKE[0]=false\nMAKE[2]='touch desk.ko'\nMAKE_MATCH[2]=.",
        "PATCH[0]=unfit.patch",
        "PATCH[0]=fine.patch\nPATCH[2]=unfit.patch",
        "PRE_BUILD=fail.sh",
        "BUILD_EXCLUSIVE_KERNEL_MAX=1.2",
        "OBSOLETE_BY=1.0",
        "BUILT_MODULE_NAME[0]=desk\r\n",
    ],
)
def test_the_list_foretells_what_the_installed_dkms_does(machine, settings):
    add(machine, settings)
    [module] = run_json(*machine.command("prequel", "dkms", "--to", SECOND))["modules"]
    assert bool(module["kernels"][0]["builds"]) == dkms_builds(machine, SECOND)


@pytest.mark.parametrize(
    ("settings", "status"),
    [
        ("BUILD_EXCLUSIVE_KERNEL_MAX=1.2", None),
        ("BUILD_EXCLUSIVE_KERNEL_MAX=1.2.1", 0),
        ("BUILD_EXCLUSIVE_KERNEL_MIN=1.10", None),
        ("OBSOLETE_BY=1.2", None),
        ("PRE_BUILD=fail.sh", 1),
        ("BUILT_MODULE_NAME[0]=desk\r\nif true; then\r\n:\r\nfi\r\n", 0),
        ('MAKE="test $CC = gcc && touch desk.ko"', 0),
    ],
)
def test_a_driver_s_folder_is_read_as_the_newest_dkms_would(machine, settings, status):
    source = add(machine, "")
    (source / "dkms.conf").write_text(CONF + settings.replace("$CC", "\\\\\\$CC"))
    headers = fill(
        machine.modules / SECOND / "build", {".config": 'CONFIG_CC_VERSION_TEXT="gcc 9"'}
    )
    with Builder(source, from_dkms_conf()) as builder:
        built = builder.build(str(headers), {})
    assert (built and built.status) == status


@pytest.mark.parametrize(
    ("settings", "override"),
    [
        ("PATCH[1]=unfit.patch", ""),
        ("PATCH[0]=fine.patch\nPATCH[5]=unfit.patch\nPATCH_MATCH[2]=none", ""),
        ("", "PATCH[0]=fine.patch\n"),
    ],
)
def test_dkms_applies_the_installed_patch_whatever_the_list_was(machine, settings, override):
    add(machine, settings, EXACT)
    fill(machine.settings, {f"desk-1-{THIRD}.conf": override} if override else {})
    before = contents(machine.settings)
    dkms = machine.command("prequel", "dkms", "desk")
    run(*dkms, "--install", "--from", FIRST, "--to", THIRD)
    assert dkms_builds(machine, THIRD) and dkms_builds(machine, FIRST)
    run(*dkms, "--remove")
    assert contents(machine.settings) == before


def test_an_override_that_outlives_its_patch_is_harmless_and_can_be_removed(machine):
    source = add(machine, "", EXACT)
    dkms = machine.command("prequel", "dkms", "desk")
    run(*dkms, "--install")
    (source / "patches/prequel-1.patch").unlink()
    assert dkms_builds(machine, FIRST)
    run(*machine.dkms("remove", "desk/1", "--all"))
    assert run_json(*dkms, "--remove")["removed"] and contents(machine.settings) == {}
