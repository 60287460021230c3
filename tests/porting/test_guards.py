"""Guarded patches: what they leave of the old kernel's build, and what a second run does."""

import re
from pathlib import Path

import pytest

from support.commands import run, run_json
from support.folders import contents, fill
from support.lamps import EXACT, FIRST, SECOND, THIRD, TO_REVIEW, driver
from support.machine import Machine

REAL_MODULE = """\
#include <linux/device.h>
#include <linux/fs.h>
#include <linux/module.h>
#include <linux/platform_device.h>

static int desk_remove(struct platform_device *device)
{
\tplatform_set_drvdata(device, NULL);
\treturn 0;
}

static struct platform_driver desk = { .remove = desk_remove, .driver.name = "desk" };

static int __init desk_init(void)
{
\tif (IS_ERR(class_create(THIS_MODULE, "desk")))
\t\treturn -ENOMEM;
\treturn platform_driver_register(&desk);
}
module_init(desk_init);
MODULE_LICENSE("GPL");
MODULE_DESCRIPTION("Has a call and a callback that changed");
"""
USER_TOOL = "int lamp_off(int);\nint main(void) { return lamp_off(0); }\n"


def machine_code(machine, release, folder):
    make = ["make", "--always-make", "-C", f"/lib/modules/{release}/build", f"M={folder}", "desk.o"]
    run(*machine.command(*make))
    return run("objdump", "--disassemble", "--reloc", "desk.o", cwd=folder).stdout


def test_the_old_kernel_gets_the_same_machine_code(tmp_path):
    machine = Machine(tmp_path / "machine")
    old, new = machine.install_real_kernel("6.1"), machine.install_real_kernel("6.12")
    folder = fill(tmp_path / "desk", {"Kbuild": "obj-m := desk.o\n", "desk.c": REAL_MODULE})
    before = machine_code(machine, old, folder)
    port = machine.command("prequel", "port", "--source", folder, "--from", old, "--to", new)

    report = run_json(*port, "--no-sources", "--compat-test", "--apply")

    assert [kernel["builds"] for kernel in report["kernels"]] == [True, True]
    assert [issue["fix"]["status"] for issue in report["issues"]] == ["compiled", "compiled"]
    assert "desk_remove" in before and machine_code(machine, old, folder) == before


@pytest.fixture
def port(machine, tmp_path, monkeypatch):
    monkeypatch.chdir(driver(tmp_path / "desk", EXACT, TO_REVIEW))
    return machine.command("prequel", "port", "--from", FIRST)


@pytest.mark.parametrize("guards", ["--compat", "--compat-test"])
def test_an_old_log_changes_nothing_after_the_port(port, machine, tmp_path, guards):
    make = f"make -C /lib/modules/{THIRD}/build M=$PWD 2>&1"
    log = run(*machine.command("sh", "-c", make), status=2).stdout
    command = [*port, "-", "--to", THIRD, guards, "--apply"]
    run(*command, stdin=log)
    ported = contents(tmp_path / "desk")
    assert "#else" in (tmp_path / "desk/desk.c").read_text()

    run(*command, stdin=log)

    assert contents(tmp_path / "desk") == ported


def test_compile_tests_for_a_second_kernel_join_the_first(port, machine, tmp_path):
    header = machine.modules / THIRD / "build/include/linux/lamp.h"
    header.write_text(header.read_text().replace("lamp_set_level(", "lamp_set_levels("))
    run(*port, "--to", THIRD, "--compat-test", "--skip", "lamp_set_level", "--apply", "--no-save")
    first = set(re.findall(r"HAVE_\w+", (tmp_path / "desk/compat-tests.c").read_text()))

    report = run_json(*port, "--to", SECOND, "--to", THIRD, "--compat-test", "--apply")

    assert [kernel["builds"] for kernel in report["kernels"]] == [True, True, True]
    assert first < set(re.findall(r"HAVE_\w+", (tmp_path / "desk/compat-tests.c").read_text()))


def test_a_program_for_user_space_is_left_alone(port, tmp_path):
    fill(tmp_path / "desk", {"tool.c": USER_TOOL})
    assert run_json(*port, "--to", THIRD, "--compat")["patch"]["files"] == ["desk.c"]


def test_a_fix_that_the_build_never_read_is_not_called_compiled(port, machine):
    make = f"make -C /lib/modules/{THIRD}/build M=$PWD 2>&1"
    log = run(*machine.command("sh", "-c", make), status=2).stdout
    fill(Path(), {"Kbuild": "obj-m := other.o\n", "other.c": ""})
    report = run_json(*port, "-", "--to", THIRD, "--compat", "--build", "auto", stdin=log)
    assert {issue["fix"]["status"] for issue in report["issues"]} == {"unchecked"}
