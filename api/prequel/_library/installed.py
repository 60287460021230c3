"""The kernels that this machine can build modules for."""

import re
from pathlib import Path
from typing import NamedTuple

MODULES = Path("/lib/modules")
UTS_RELEASE = re.compile(r'UTS_RELEASE\s+"([^"]+)"')
NUMBERED = re.compile(r"(?:v|linux-(?:source-)?)?(\d+\.\d+(?:\.\d+)?)(?:\.tar(?:\.\w+)?)?")

Series = tuple[int, int]


class Headers(NamedTuple):
    """A configured kernel, ready for `make -C folder M=...`."""

    release: str
    folder: Path

    def option(self, name: str) -> str:
        """The value of a `CONFIG_` symbol, or "" if it is not set."""
        for file in (self.folder / ".config", self.folder / "include/config/auto.conf"):
            if file.is_file():
                setting = rf"^{re.escape(name)}=(.*)"
                found = re.search(setting, file.read_text(errors="replace"), re.MULTILINE)
                return found[1] if found else ""
        return ""

    def has_option(self, name: str) -> bool:
        """Whether a `CONFIG_` symbol is built in or a module."""
        return self.option(name) in ("y", "m")

    def stated_release(self) -> str | None:
        """By its own headers. Its folder in /lib/modules may have another name."""
        return prepared_release(self.folder)


def installed_kernels() -> list[Headers]:
    """Oldest first."""
    folders = (folder for folder in MODULES.glob("*/build") if prepared_release(folder))
    found = (Headers(folder.parent.name, folder) for folder in folders)
    return sorted(found, key=lambda headers: release_order(headers.release))


def headers_for(version: str) -> Headers | None:
    """What to build against for a --from or --to.

    A number, a tag or an archive stands for the newest installed kernel of that series.
    """
    kernels = installed_kernels()
    if exact := [headers for headers in kernels if headers.release == version]:
        return exact[0]
    path = Path(version)
    if version and path.is_dir():
        for folder in (path.resolve(), path.resolve() / "build"):
            if release := prepared_release(folder):
                same = (headers for headers in kernels if headers.folder.samefile(folder))
                return next(same, Headers(release, folder))
        return None
    numbered = NUMBERED.fullmatch(path.name if path.is_file() else version)
    if numbered is None:
        return None
    series = re.compile(rf"{re.escape(numbered[1])}(?!\d)")
    return next((headers for headers in reversed(kernels) if series.match(headers.release)), None)


def prepared_release(folder: Path) -> str | None:
    """The release of a kernel folder, if it is configured for building modules."""
    for name in ("include/generated/utsrelease.h", "include/linux/utsrelease.h"):
        if (folder / name).is_file() and (folder / "Makefile").is_file():
            found = UTS_RELEASE.search((folder / name).read_text(errors="replace"))
            return found[1] if found else None
    return None


def series_of(release: str) -> str:
    return ".".join(re.findall(r"\d+", release)[:2])


def series_numbers(release: str) -> Series:
    major, minor = [*map(int, re.findall(r"\d+", release)), 0, 0][:2]
    return major, minor


def release_order(release: str) -> list[tuple[int, int, str]]:
    """A sort key: 6.9 comes before 6.12, and a release candidate before its release."""
    parts = [*re.findall(r"\d+|[a-z]+", release), ""]
    return [
        (2, int(part), "") if part.isdigit() else (0 if part == "rc" else 1, 0, part)
        for part in parts
    ]
