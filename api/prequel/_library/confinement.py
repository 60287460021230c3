"""Starts a driver's own scripts so that they can write only in the folder that they are given.

Bubblewrap is preferred, since a read-only mount also protects modes and times. Landlock needs no
program and no user namespace, so it serves in containers and on a bare machine.
"""

import os
import shutil
import subprocess
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Literal, TypeVar

from prequel._errors import PrequelError
from prequel._native import building as native

Mechanism = Literal["bubblewrap", "landlock"]
T = TypeVar("T")

UNAVAILABLE = (
    "this system cannot confine a build, since it has neither Landlock nor a working bubblewrap"
)
HARMLESS_DEVICES = [Path("/dev", name) for name in ("null", "zero", "full")]
# Through their sockets, root could have a service change the machine.
SERVICE_FOLDERS = ("/run/systemd", "/run/dbus", "/run/udev")
# What is written there is seen only by the build. Bubblewrap has this since 0.11.
PRIVATE_TMP = ["--overlay-src", "/tmp", "--tmp-overlay", "/tmp"]


@cache
def mechanism() -> Mechanism | None:
    if _runs(_bubblewrap([], [])):
        return "bubblewrap"
    return "landlock" if _in_new_thread(lambda: native.confine_thread([])) else None


def can_use_tmp() -> bool:
    """Whether a program that ignores TMPDIR can make its files in /tmp."""
    return mechanism() is None or (mechanism() == "bubblewrap" and _has_private_tmp())


def start_confined(writable: Sequence[Path], start: Callable[[list[str]], T]) -> T:
    """Call `start`, which must put the words that it gets in front of its command."""

    def under_landlock() -> T:
        if not native.confine_thread([*writable, *HARMLESS_DEVICES]):
            raise PrequelError("the build could not be confined, so it was not run")
        return start([])

    match mechanism():
        case "bubblewrap":
            return start(_bubblewrap(writable, PRIVATE_TMP if _has_private_tmp() else []))
        case "landlock":
            return _in_new_thread(under_landlock)
        case None:
            return start([])


def confined_settings(writable: Path) -> dict[str, str]:
    """Environment variables that keep the usual tools from needing to write elsewhere."""
    temporary = writable / "tmp"
    temporary.mkdir(exist_ok=True)
    settings = {"TMPDIR": str(temporary), "XDG_CACHE_HOME": str(temporary), "CCACHE_DISABLE": "1"}
    # Root can no longer give files away.
    settings["TAR_OPTIONS"] = "--no-same-owner"
    if mechanism():
        # The copy has another owner than the repository that `git describe` finds from it.
        settings |= {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "safe.directory"}
        settings["GIT_CONFIG_VALUE_0"] = "*"
    return settings


@cache
def _has_private_tmp() -> bool:
    return _runs(_bubblewrap([], PRIVATE_TMP))


def _runs(confining: list[str]) -> bool:
    if not shutil.which(confining[0]):
        return False
    return subprocess.run([*confining, "true"], capture_output=True, check=False).returncode == 0


def _bubblewrap(writable: Sequence[Path], mounts: Sequence[str]) -> list[str]:
    words = ["bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--unshare-pid", "--proc", "/proc"]
    words += ["--remount-ro", "/proc", *mounts]
    for folder in filter(os.path.isdir, SERVICE_FOLDERS):
        words += ["--tmpfs", folder]
    # The new /dev would hide a driver or a temporary folder that lies here.
    words += ["--ro-bind-try", "/dev/shm", "/dev/shm"]
    for path in writable:
        words += ["--bind", str(path), str(path)]
    if os.geteuid() == 0:
        words += ["--cap-drop", "ALL", "--cap-add", "CAP_DAC_READ_SEARCH"]
    return [*words, "--"]


def _in_new_thread(work: Callable[[], T]) -> T:
    """Landlock binds one thread and its children, for good."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(work).result()
