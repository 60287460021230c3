"""The outside programs that some features need, and whether they are installed."""

import re
import shutil
import subprocess
from typing import NamedTuple

from prequel.models.doctor import Program

TIMEOUT_SECONDS = 10


class _Optional(NamedTuple):
    name: str
    needed_for: str
    debian_package: str


_PROGRAMS = (
    _Optional(
        "spatch", "prequel query --engine coccinelle, and checking inferred fixes", "coccinelle"
    ),
    _Optional("mkid", "prequel idutils", "id-utils"),
    _Optional("lid", "prequel idutils", "id-utils"),
    _Optional("make", "prequel port --build, and the makefile of gcc-reduce --out", "make"),
    _Optional("bwrap", "confining builds where the kernel has no Landlock", "bubblewrap"),
    _Optional("cc", "prequel port --build", "gcc"),
    _Optional("qemu-system-x86_64", "prequel port --boot", "qemu-system-x86"),
    _Optional("dpkg-source", "sockscan on .dsc files", "dpkg-dev"),
    _Optional("apt-get", "sockscan on packages of Debian's archive", "apt"),
)


def optional_programs() -> list[Program]:
    return [_examine(program) for program in _PROGRAMS]


def _examine(program: _Optional) -> Program:
    path = shutil.which(program.name)
    banner = _banner(path) if path else None
    version = re.search(r"\b\d+(\.\d+)+", banner or "")
    return {
        "name": program.name,
        "status": "missing" if path is None else "broken" if banner is None else "found",
        "path": path,
        "version": version[0] if version else None,
        "needed_for": program.needed_for,
        "debian_package": program.debian_package,
    }


def _banner(path: str) -> str | None:
    """What the program says to `--version`, or None if it does not run."""
    try:
        done = subprocess.run(
            [path, "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return (done.stdout + done.stderr).decode(errors="replace")
