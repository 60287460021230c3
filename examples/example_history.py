"""Builds the history of a small made-up kernel, in which six interfaces change.

Its dates are fixed, so its commits have the same ids everywhere.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path
from string import Template

HERE = Path(__file__).parent
FIRST_RELEASE = "v1.0"
LAST_RELEASE = "v1.4"
START = 1_700_000_000
WEEK = 7 * 24 * 3600

DRIVERS = {
    "leds/beacon": ("A rotating beacon.", "speed"),
    "leds/backlight": ("A display's backlight.", "brightness"),
    "sensors/thermo": ("A thermometer.", "offset"),
    "sensors/hygro": ("A humidity sensor.", "gain"),
    "input/keypad": ("A keypad of twelve keys.", "debounce"),
    "input/dial": ("A rotary dial.", "steps"),
}
ALL_DRIVERS = "drivers/*/*.c"
WIDGET_H = "include/linux/widget.h"
DEVICE_H = "include/linux/device.h"
STRING_H = "include/linux/string.h"


class Kernel:
    """A work tree, edited and committed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._clock = START

    def git(self, *arguments: str) -> None:
        environment = {name: value for name, value in os.environ.items() if name[:4] != "GIT_"}
        environment.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_SYSTEM=os.devnull)
        for role in ("AUTHOR", "COMMITTER"):
            environment[f"GIT_{role}_NAME"] = "Example Author"
            environment[f"GIT_{role}_EMAIL"] = "author@example.invalid"
            environment[f"GIT_{role}_DATE"] = f"{self._clock} +0000"
        subprocess.run(["git", *arguments], cwd=self.path, env=environment, check=True)

    def edit(self, files: str, pattern: str, replacement: str) -> None:
        """Replace a regular expression in the files of a glob."""
        for file in self.path.glob(files):
            file.write_text(re.sub(pattern, replacement, file.read_text(), flags=re.DOTALL))

    def commit(self, subject: str, reason: str) -> None:
        self._clock += WEEK
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message", subject, "--message", reason)

    def release(self, minor: int) -> None:
        self.edit("include/linux/version.h", r"\(1, \d+, 0\)", f"(1, {minor}, 0)")
        self.commit(f"Example kernel 1.{minor}", "A release.")
        self.git("tag", f"v1.{minor}")


def build_history(path: Path) -> Path:
    """Create the repository at `path`, with the last release checked out."""
    shutil.copytree(HERE / "kernel", path)
    _write_drivers(path)
    kernel = Kernel(path)
    kernel.git("init", "--quiet", "--initial-branch=main")
    for minor, changes in enumerate((None, _to_1_1, _to_1_2, _to_1_3, _to_1_4)):
        if changes:
            changes(kernel)
        kernel.release(minor)
    return path


def _write_drivers(path: Path) -> None:
    template = Template((HERE / "in_tree_driver.c.in").read_text())
    for number, (place, (description, setting)) in enumerate(DRIVERS.items(), 1):
        file = path / "drivers" / f"{place}.c"
        file.parent.mkdir(parents=True, exist_ok=True)
        values = {"register": f"0x{number:02x}", "label_size": 8 + 4 * number}
        file.write_text(
            template.substitute(values, name=file.stem, description=description, setting=setting)
        )


def _to_1_1(kernel: Kernel) -> None:
    strscpy = "long strscpy(char *to, const char *from, size_t size);\n"
    kernel.edit(STRING_H, r"(size_t strlcpy[^\n]*\n)", rf"\1{strscpy}")
    kernel.commit("string: add strscpy()", "strlcpy() reads all of its source, however long.")

    kernel.edit("drivers/leds/*.c", r"\bstrlcpy\b", "strscpy")
    kernel.commit("leds: replace strlcpy() with strscpy()", "No caller uses the result.")

    kernel.edit("drivers/sensors/thermo.c", r"label\[\d+\]", "label[48]")
    kernel.commit("sensors: thermo: allow longer labels", "Some boards' names were cut short.")

    kernel.edit("**/*.[ch]", r"\bplatform_data\b", "platdata")
    kernel.commit("widget: rename platform_data to platdata", "The name makes for long lines.")


def _to_1_2(kernel: Kernel) -> None:
    kernel.edit(DEVICE_H, r"struct module \*owner, ", "")
    kernel.edit(ALL_DRIVERS, r"class_create\(THIS_MODULE, ", "class_create(")
    kernel.commit(
        "driver core: drop the owner argument of class_create()",
        "Nothing reads it.\n\nLink: https://example.org/lists/driver-core/1",
    )

    for subsystem in ("sensors", "input"):
        kernel.edit(f"drivers/{subsystem}/*.c", r"\bstrlcpy\b", "strscpy")
        kernel.commit(f"{subsystem}: use strscpy() for labels", "strlcpy() is going away.")

    kernel.edit(ALL_DRIVERS, "CONFIG_PM_RUNTIME", "CONFIG_PM")
    kernel.edit("kernel/power/Kconfig", r"\nconfig PM_RUNTIME.*", "")
    kernel.commit("PM: merge CONFIG_PM_RUNTIME into CONFIG_PM", "Every board sets both.")


def _to_1_3(kernel: Kernel) -> None:
    kernel.edit(STRING_H, r"size_t strlcpy[^\n]*\n", "")
    kernel.commit("string: remove strlcpy()", "Its last user now calls strscpy().")

    for subsystem in ("leds", "sensors", "input"):
        kernel.edit(
            f"drivers/{subsystem}/*.c", "(#include <linux/str)", r"#include <linux/slab.h>\n\1"
        )
        kernel.commit(f"{subsystem}: include slab.h", "These drivers call kzalloc() and kfree().")
    kernel.edit(DEVICE_H, r"#include <linux/slab.h>\n", "")
    kernel.commit("driver core: stop including slab.h in device.h", "It needs nothing from it.")

    kernel.edit("**/*.[ch]", r"\bplatdata\b", "config")
    kernel.commit("widget: rename platdata to config", "It no longer comes from the platform.")


def _to_1_4(kernel: Kernel) -> None:
    kernel.edit(WIDGET_H, r"int \(\*remove\)", "void (*remove)")
    kernel.edit(ALL_DRIVERS, r"static int (\w+_remove\(.*?)\treturn 0;\n", r"static void \1")
    kernel.commit(
        "widget: make the remove callback return void",
        "The bus ignores the result, and a driver that returns early leaks its memory.\n\n"
        "Link: https://example.org/lists/widget/2",
    )

    kernel.edit("drivers/input/dial.c", r"(chip->steps = )\*steps", r"\1steps ? *steps : 24")
    kernel.commit("input: dial: fix a crash without a configuration", "Default to 24 steps.")
