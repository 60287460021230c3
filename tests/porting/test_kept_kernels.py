"""Every installed kernel on which the driver built goes on building."""

import pytest

from support.commands import error_of, run, run_json
from support.folders import contents, fill
from support.machine import Machine

OLD, NEW = "int lamp_stop(int lamp);\n", "int lamp_halt(int lamp);\n"
WRAPPER = "static inline int lamp_stop(int lamp)\n{\n\treturn lamp_halt(lamp);\n}\n"
HEADERS = {"1.0.0-test": OLD, "1.2.0-test": NEW + WRAPPER, "1.4.0-test": NEW}
DESK = "#include <linux/lamp.h>\n\nint desk_stop(void)\n{\n\treturn lamp_stop(1);\n}\n"


@pytest.fixture
def machine(tmp_path, monkeypatch):
    machine = Machine(tmp_path / "machine")
    for release, header in HEADERS.items():
        machine.install_made_up_kernel(release, {"lamp.h": header})
    monkeypatch.chdir(fill(tmp_path / "desk", {"Kbuild": "obj-m := desk.o\n", "desk.c": DESK}))
    return machine


@pytest.mark.parametrize(
    "options", ["", "--from 1.2 --to 1.4", "--from 1.0 --to 1.2 --to 1.4", "--from 1.2 --no-build"]
)
def test_a_name_that_the_oldest_kernel_lacks_is_guarded(machine, tmp_path, options):
    said = run(*machine.command("prequel", "port", "--apply", *options.split())).stdout
    for headers in machine.modules.glob("*/build"):
        run("make", "--always-make", "-C", headers, f"M={tmp_path / 'desk'}")
    if "--no-build" not in options:
        assert said.endswith(f"builds on {', '.join(HEADERS)}.\n")


def test_no_compat_drops_the_old_code(machine):
    report = run_json(*machine.command("prequel", "port", "--no-compat"))
    assert "#if" not in report["patch"]["diff"] and "kept_kernels" not in report


@pytest.mark.parametrize(("options", "is_guarded"), [([], True), (["--no-compat"], False)])
def test_check_s_patch_has_the_same_default(machine, tmp_path, options, is_guarded):
    check = ["check", "--from", "1.0", "--to", "1.4", "--patch", tmp_path / "fix.diff", *options]
    run(*machine.command("prequel", *check))
    diff = (tmp_path / "fix.diff").read_text()
    assert "lamp_halt(1)" in diff and ("#if" in diff) == is_guarded


def test_a_patch_that_breaks_a_working_kernel_is_not_applied(machine, tmp_path):
    # Its version number says that it has the new name, and it does not.
    machine.install_made_up_kernel("1.6.0-test", {"lamp.h": OLD})
    port = machine.command("prequel", "port", "--from", "1.0", "--to", "1.4", "--compat")
    before = contents(tmp_path / "desk")
    assert "breaks the build on 1.6.0-test" in run(*port, "--fail-on", "unfixed", status=1).stdout
    assert "builds on 1.6.0-test and would not" in error_of(*port, "--apply")
    assert contents(tmp_path / "desk") == before
