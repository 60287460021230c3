"""`prequel port --boot`, with Debian's Linux 6.1 and 6.12 in QEMU."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from support import lamps
from support.commands import error_of, run, run_json
from support.folders import fill
from support.machine import make_headers

PORT = ("prequel", "port", "--from", "6.1", "--to", "6.12", "--no-sources", "--no-compat")
LAMP = Path(__file__).with_name("lamp.c").read_text()


def lamp(folder, *macros, needs_patch=False):
    flags = " ".join(f"-D{name}=1" for name in macros)
    code = LAMP if needs_patch else LAMP.replace("strlcpy", "strscpy")
    fill(folder, {"lamp.c": code, "Kbuild": f"obj-m := lamp.o\nccflags-y := {flags}\n"})
    return folder


def test_a_sound_port_is_the_same_despite_noise_and_the_guest_writes_nothing_here(tmp_path):
    driver = lamp(tmp_path, "NOISY", needs_patch=True)
    script = "\ufeff#!/bin/bash\r\ntouch /test/mark\r\necho on >/dev/lamp && grep lamp Kbuild\r\n"
    (driver / "test.sh").write_bytes(script.encode())

    report = run_json(*PORT, "--boot", "--run", "test.sh", "--fail-on", "unfixed", cwd=driver)

    [boot] = report["boots"]
    assert boot["kernel"] == report["kernels"][-1]["name"]
    assert (boot["verdict"], boot["differences"]) == ("same", [])
    assert boot["notes"] == [
        "What varies from boot to boot was left out of the content of /proc/lamp."
    ]
    never_called = LAMP[: LAMP.index('"reset"')].count("\n") + 1
    assert boot["coverage"] == {
        "lines": 2,
        "ran": 1,
        "not_run": [{"file": "lamp.c", "line": never_called}],
    }
    assert not (driver / "mark").exists()


def test_a_driver_that_needs_no_patch_can_still_differ_and_gets_the_modules_it_asks_for(tmp_path):
    driver = lamp(tmp_path, "DRIFTS", "WARNS", "ASKS")
    (driver / "test.sh").write_text("echo on >/dev/lamp && echo lit\n")

    done = run(*PORT, "--run", "test.sh", "--fail-on", "unfixed", cwd=driver, status=1)

    shown = " ".join(done.stdout.split())
    assert ": the driver behaves differently." in shown
    assert 'The kernel reports "WARNING: lamp.c:' in shown
    assert 'The script\'s status: "0" became "1"' in shown
    assert "/sys/devices/virtual/misc/lamp/colour no longer appears" in shown
    assert "/proc/lamp" not in shown


@pytest.mark.parametrize(("fault", "word"), [("CRASHES", "crashes"), ("HANGS", "hangs")])
def test_a_guest_that_does_not_get_to_the_end_differs(tmp_path, fault, word):
    report = run_json(*PORT, "--boot", "--boot-timeout", "20", cwd=lamp(tmp_path, fault))

    [boot] = report["boots"]
    assert boot["verdict"] == "differs"
    assert boot["differences"][0] == f"the guest {word} while loading lamp"


def test_without_qemu_nothing_is_run_and_the_reason_says_what_to_install(tmp_path):
    tools = tmp_path / "bin"
    tools.mkdir()
    for program in Path("/usr/bin").iterdir():
        if not program.name.startswith("qemu"):
            (tools / program.name).symlink_to(program)
    path = {"PATH": f"{Path(sys.executable).parent}:{tools}"}
    assert shutil.which("qemu-system-x86_64", path=path["PATH"]) is None

    report = run_json(*PORT, "--boot", cwd=lamp(tmp_path / "lamp"), env=os.environ | path)

    [boot] = report["boots"]
    assert boot["verdict"] == "not-run"
    assert "apt install qemu-system-x86" in boot["reason"]


def test_a_kernel_without_an_image_is_not_run(tmp_path):
    release, headers = next(iter(lamps.KERNELS.items()))
    for folder in ("old", "new"):
        make_headers(tmp_path / folder, release, headers)
        (tmp_path / folder / ".config").write_text("CONFIG_X86_64=y\n")
    fill(tmp_path / "driver", {"dim.c": "int level;\n", "Kbuild": "obj-m := dim.o\n"})
    kernels = ("--from", tmp_path / "old", "--to", tmp_path / "new")

    [boot] = run_json("prequel", "port", *kernels, "--boot", cwd=tmp_path / "driver")["boots"]

    assert boot["verdict"] == "not-run"
    assert f"apt install linux-image-{release}" in boot["reason"]


def test_options_that_cannot_work_are_refused_before_any_build(tmp_path):
    driver = lamp(tmp_path)
    assert "gone.sh is not a file" in error_of(*PORT, "--run", "gone.sh", cwd=driver)
    assert "leave --no-build out" in error_of(*PORT, "--boot", "--no-build", cwd=driver)
