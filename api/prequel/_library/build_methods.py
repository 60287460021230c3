"""The ways to build a driver: the user's command, or one worked out from the driver's files."""

import os
import re
import shlex
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from prequel._errors import PrequelError
from prequel._library.dkms import conf as dkms_conf
from prequel._library.installed import Headers

PLACEHOLDER = re.compile(r"(?<!\$)\{(kernel|headers)\}")
MAKEFILES = ("Kbuild", "Makefile", "makefile", "GNUmakefile")
MODULE_GOAL = re.compile(r"^\s*obj-(?:m|\$[({](CONFIG_\w+)[)}])\s*[:+]?=", re.MULTILINE)
HEADERS_VARIABLE = re.compile(r"\$+[({]?(K(?:ERN(?:EL)?)?_?(?:DIR|SRC|BUILD|PATH|SOURCE)\w*)")
RELEASE_VARIABLE = re.compile(r"/lib/modules/\$[({](\w+)[)}]")
# Debugging information only slows a build whose modules are thrown away.
NO_DEBUG_INFO = (
    'export KCFLAGS="$KCFLAGS -g0" MAKEFLAGS="$MAKEFLAGS CONFIG_DEBUG_INFO_BTF_MODULES="'
)


class Command(NamedTuple):
    shell: str
    """Builds the driver in the current folder."""
    products: Sequence[str] = ()
    """Files without which the build has failed, whatever its status."""


class Method(NamedTuple):
    """A way to build for any kernel whose headers are here."""

    description: str
    command: Callable[[Path, Headers], Command | None]
    """Given a copy of the driver. None if the driver is not meant for that kernel."""


def from_template(template: str) -> Method:
    """A command in which `{kernel}` stands for the release, and `{headers}` for its folder."""

    def command(_: Path, headers: Headers) -> Command:
        values = {"kernel": headers.release, "headers": str(headers.folder)}
        return Command(PLACEHOLDER.sub(lambda found: shlex.quote(values[found[1]]), template))

    return Method(f"`{template}`", command)


def from_dkms_conf(overrides: Callable[[Headers], Sequence[Path]] = lambda _: ()) -> Method:
    def command(copy: Path, headers: Headers) -> Command | None:
        conf = dkms_conf.DkmsConf(copy, headers, overrides(headers))
        if conf.excludes_kernel():
            return None
        settings = [f"{name}={value}" for name, value in dkms_conf.variables(headers).items()]
        shell = shlex.join(["env", *settings, "bash", "-c", conf.command()])
        return Command(f"{NO_DEBUG_INFO}; {shell}", conf.modules())

    return Method("the command in dkms.conf", command)


def work_out(source: Path) -> Method:
    """How the driver in `source` is built, going by its files."""
    if (source / "dkms.conf").is_file():
        return from_dkms_conf()
    makefile = _makefile_text(source)
    if MODULE_GOAL.search(makefile):
        return _kbuild(source, Path())
    settings = dict.fromkeys(HEADERS_VARIABLE.findall(makefile), "{headers}")
    settings |= dict.fromkeys(RELEASE_VARIABLE.findall(makefile), "{kernel}")
    if settings:
        return from_template(" ".join(["make", *map("=".join, settings.items())]))
    inner = [folder for folder in source.glob("*/") if MODULE_GOAL.search(_makefile_text(folder))]
    if len(inner) == 1:
        return _kbuild(source, inner[0].relative_to(source))
    raise PrequelError(
        f"cannot tell how to build {source.resolve()}: it has no dkms.conf, and no Kbuild or "
        "Makefile that sets obj-m; give the driver's folder as --source, or the build as "
        "--build 'make -C {headers} M=$PWD'"
    )


def holds_driver(folder: Path) -> bool:
    if (folder / "dkms.conf").is_file() or any(folder.glob("*.c")):
        return True
    return any(MODULE_GOAL.search(_makefile_text(it)) for it in (folder, *folder.glob("*/")))


def _kbuild(source: Path, inner: Path) -> Method:
    makefile = _makefile_text(source / inner)
    # A driver taken from the kernel's tree builds only with its options set.
    options = dict.fromkeys(MODULE_GOAL.findall(makefile))
    unset = [] if "" in options else [name for name in options if not _sets(makefile, name)]
    goals = [*(f"{name}=m" for name in unset), "modules"]
    place = "$PWD" if inner == Path() else f"$PWD/{inner}"
    description = f"`make -C {{headers}} M={place} {' '.join(goals)}`"
    return Method(description, partial(_kbuild_command, inner, goals))


def _kbuild_command(inner: Path, goals: list[str], copy: Path, headers: Headers) -> Command:
    llvm = ["LLVM=1"] if headers.has_option("CONFIG_CC_IS_CLANG") else []
    make = shlex.join(["make", "-C", str(headers.folder), f"M={copy / inner}", *llvm, *goals])
    return Command(f"{NO_DEBUG_INFO}; {make}")


def _sets(makefile: str, name: str) -> bool:
    return bool(re.search(rf"^{name}\s*[:?]?=", makefile, re.MULTILINE))


def _makefile_text(folder: Path) -> str:
    file = next((folder / name for name in MAKEFILES if os.access(folder / name, os.R_OK)), None)
    return file.read_text(errors="replace") if file and file.is_file() else ""
