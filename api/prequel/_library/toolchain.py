"""The compiler and architecture that a kernel's headers ask for."""

import platform
import re
import shutil
from typing import NamedTuple

from prequel._library.installed import Headers


class _Architecture(NamedTuple):
    machines: str
    """What `uname -m` says where the native compiler serves."""
    machine: str
    prefix: str


# By Kbuild's name.
ARCHITECTURES = {
    "x86": _Architecture(r"x86_64|i.86", "x86_64", "x86_64-linux-gnu-"),
    "arm64": _Architecture("aarch64", "aarch64", "aarch64-linux-gnu-"),
    "arm": _Architecture("arm.*", "armv7l", "arm-linux-gnueabihf-"),
    "riscv": _Architecture("riscv.*", "riscv64", "riscv64-linux-gnu-"),
    "powerpc": _Architecture("ppc.*", "ppc64le", "powerpc64le-linux-gnu-"),
    "s390": _Architecture("s390.*", "s390x", "s390x-linux-gnu-"),
    "loongarch": _Architecture("loongarch.*", "loongarch64", "loongarch64-linux-gnu-"),
    "mips": _Architecture("mips.*", "mips64", "mips64el-linux-gnuabi64-"),
}


def kbuild_settings(headers: Headers) -> dict[str, str]:
    """Environment variables without which Kbuild would take this machine's own gcc."""
    settings = {"LLVM": "1"} if headers.has_option("CONFIG_CC_IS_CLANG") else {}
    if name := _foreign_architecture(headers):
        settings["ARCH"] = name
        if "LLVM" not in settings:
            named = re.match(r"(.+-)gcc", compiler(headers))
            is_here = named and shutil.which(f"{named[1]}gcc")
            settings["CROSS_COMPILE"] = (
                named[1] if named and is_here else ARCHITECTURES[name].prefix
            )
    return settings


def compiler(headers: Headers) -> str:
    """The name of the compiler that built the kernel, or "" if its configuration does not say."""
    return headers.option("CONFIG_CC_VERSION_TEXT").strip('"').partition(" ")[0]


def machine(headers: Headers) -> str:
    """What `uname -m` says under that kernel."""
    name = _foreign_architecture(headers)
    return ARCHITECTURES[name].machine if name else platform.machine()


def _foreign_architecture(headers: Headers) -> str | None:
    built = (path.parents[1].name for path in headers.folder.glob("arch/*/include/generated"))
    known = [name for name in built if name in ARCHITECTURES]
    is_native = any(
        re.fullmatch(ARCHITECTURES[name].machines, platform.machine()) for name in known
    )
    return known[0] if known and not is_native else None
