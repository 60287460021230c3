"""A patch is written as the project writes, and survives the project's packaging."""

import pytest

from support.commands import error_of, run, run_json
from support.folders import fill
from support.machine import Machine

OLD = "int lamp_dim(int lamp, int flags);\n"
HALT = "#pragma once\nint lamp_halt(int lamp);\n"
WRAPPER = "static inline int lamp_stop(int lamp)\n{\n\treturn lamp_halt(lamp);\n}\n"
HEADERS = {"1.2.0-test": HALT + WRAPPER + OLD, "1.4.0-test": HALT + "int lamp_dim(int lamp);\n"}
INCLUDES = "// SPDX-License-Identifier: GPL-2.0+\n#include <linux/lamp.h>\n"
OWN_TEST = (
    "#include <linux/version.h>\n#if (LINUX_VERSION_CODE < KERNEL_VERSION(1,1,0))\n{}#endif\n"
)
STOP, DIM = "\tlamp_stop(1);\n", "\tlamp_dim(1, 0);\n"


@pytest.fixture
def port(tmp_path, monkeypatch):
    machine = Machine(tmp_path / "machine")
    for release, header in HEADERS.items():
        machine.install_made_up_kernel(release, {"lamp.h": header})
    monkeypatch.chdir(fill(tmp_path / "desk", {"src/Kbuild": "obj-m := desk.o\n"}))

    def port(body, *options, head="", **files):
        text = f"{INCLUDES}{head}\nvoid desk(void)\n{{\n{body}}}\n"
        fill(tmp_path / "desk", {"src/desk.c": text} | files)
        report = run_json(*machine.command("prequel", "port", "--apply", *options))
        assert [kernel["builds"] for kernel in report["kernels"]] == [True, True], report["issues"]
        return report, (tmp_path / "desk/src/desk.c").read_text()

    port.machine = machine
    return port


def test_version_tests_are_spelt_as_the_project_s_own(port):
    report, text = port(DIM, "--compat", head=OWN_TEST.format(""))
    guard = "#if (LINUX_VERSION_CODE >= KERNEL_VERSION(1,4,0))\n"
    assert guard in text and text.count("linux/version.h") == 1
    [issue] = report["issues"]
    assert guard in issue["fix"]["guarded_diff"] and guard not in issue["fix"]["diff"]


def test_one_guard_covers_edits_that_adjoin(port):
    _, text = port(f"{DIM}\tlamp_halt(2);\n{STOP}", "--compat", "--floor", "1.0")
    new, old = "\tlamp_dim(1);\n\tlamp_halt(2);\n\tlamp_halt(1);\n", f"{DIM}\tlamp_halt(2);\n{STOP}"
    assert f"{new}#else\n{old}#endif\n" in text and text.count("#if") == 1


@pytest.mark.parametrize(
    ("options", "head", "files", "is_guarded"),
    [
        ([], "", {}, False),
        (["--floor", "1.0"], "", {}, True),
        ([], OWN_TEST.format(""), {}, True),
        ([], OWN_TEST.format("#error too old\n"), {}, True),
        (["--floor", "1.2"], OWN_TEST.format(""), {}, False),
        ([], "", {"src/dkms.conf": "PACKAGE_NAME=desk\nBUILD_EXCLUSIVE_KERNEL_MIN=1.0\n"}, True),
    ],
)
def test_a_new_name_is_guarded_if_the_floor_may_lack_it(port, options, head, files, is_guarded):
    _, text = port(STOP, *options, head=head, **files)
    assert "lamp_halt" in text and ("lamp_stop" in text) == is_guarded


def test_a_stand_in_goes_into_the_project_s_own_header(port, tmp_path):
    header = f"#ifndef OWN_H\n#define OWN_H\n{OWN_TEST.format('')}#endif\n"
    files = {"src/desk_compat.h": header}
    report, _ = port(STOP * 4, "--compat", head='#include "desk_compat.h"\n', **files)
    assert report["patch"]["files"] == ["src/desk.c", "src/desk_compat.h"]
    assert "#define lamp_halt(...) lamp_stop(" in (tmp_path / "desk/src/desk_compat.h").read_text()


def test_a_driver_of_one_file_gets_no_second(port):
    report, text = port(STOP * 4, "--compat", "--floor", "1.0")
    assert report["patch"]["files"] == ["src/desk.c"]
    assert text.index("#define lamp_halt(...) lamp_stop(") < text.index("void desk")


def test_a_header_that_only_the_new_kernel_has_is_included_once(port):
    for release, header in (("1.2.0-test", "lamp.h"), ("1.4.0-test", "shade.h")):
        file = port.machine.modules / release / "build/include/linux" / header
        with file.open("a") as opened:
            opened.write("int lamp_shade(int lamp);\n")
    _, text = port("\tlamp_shade(1);\n\tlamp_shade(2);\n", "--compat")
    assert text.count("#include <linux/shade.h>") == 1


def test_compile_tests_are_shipped_and_their_loss_stops_the_build(port, tmp_path):
    port(
        DIM, "--compat-test", Makefile="stage:\n\tmkdir staged\n\tcp src/Kbuild src/desk.c staged\n"
    )
    run("make", "stage")
    tests = tmp_path / "desk/staged/compat-tests.c"
    assert tests.read_text().startswith("// SPDX-License-Identifier: GPL-2.0+\n")
    make = ["make", "-BC", port.machine.modules / "1.4.0-test/build", f"M={tests.parent}"]
    run(*make)
    tests.unlink()
    assert "compat-tests.c is missing" in error_of(*make)


def test_a_floor_that_is_no_version_is_refused(port):
    assert "such as 4.19" in error_of(*port.machine.command("prequel", "port", "--floor", "old"))
