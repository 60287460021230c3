"""Finds what a boot needs on this machine: programs, a kernel's image and its own modules."""

import os
import platform
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.elffile import ELFFile

from prequel._library.installed import Headers

IMAGES_VARIABLE = "PREQUEL_IMAGES"
QEMU = "qemu-system-x86_64"
PACKAGES = {
    QEMU: "qemu-system-x86",
    "busybox": "busybox-static",
    "modprobe": "kmod",
    "objdump": "binutils",
}


class CannotBoot(Exception):
    """Something is missing. The message says how to get it."""


def program(name: str) -> str:
    # kmod is in a folder that only root has in its path.
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin:/sbin")
    if path is None:
        raise CannotBoot(f"{name} is not installed; run `sudo apt install {PACKAGES[name]}`")
    return path


def static_busybox() -> Path:
    """The guest has no C library."""
    path = Path(program("busybox"))
    with path.open("rb") as file:
        if any(ELFFile(file).iter_segments("PT_INTERP")):
            raise CannotBoot(f"{path} is not static; run `sudo apt install busybox-static`")
    return path


@dataclass(frozen=True)
class Image:
    """A kernel that can be booted."""

    release: str
    file: Path
    root: Path
    """The folder that holds its `lib/modules`."""

    @property
    def modules(self) -> Path:
        return self.root / "lib/modules" / self.release

    def lists_modules(self) -> bool:
        return (self.modules / "modules.dep").is_file()

    def modules_for(self, names: Sequence[str]) -> list[Path]:
        """The files of these modules and of all that they need, in the order of loading.

        A name that is built in, or unknown, has none.
        """
        if not names:
            return []
        if not self.lists_modules():
            raise CannotBoot(
                f"the driver needs {names[0]}, but the modules of {self.release} are not listed in "
                f"{self.modules}; install them, and run `depmod -b {self.root} {self.release}`"
            )
        options = [
            "--config",
            os.devnull,
            "--dirname",
            str(self.root),
            "--set-version",
            self.release,
        ]
        listed = subprocess.run(
            [program("modprobe"), *options, "--show-depends", "--all", "--", *names],
            capture_output=True,
            check=False,
        ).stdout
        steps = (line.partition(" ") for line in os.fsdecode(listed).splitlines())
        files = (Path(file.strip()) for verb, _, file in steps if verb == "insmod")
        return list(dict.fromkeys(files))


def image_for(headers: Headers) -> Image:
    if platform.machine() != "x86_64" or not headers.has_option("CONFIG_X86_64"):
        raise CannotBoot("only kernels for x86-64 can be booted, on a machine of that kind")
    release = headers.release
    unpacked = os.environ.get(IMAGES_VARIABLE)
    roots = [Path(unpacked).absolute()] if unpacked else []
    places = [
        (root / name, root)
        for root in (*roots, Path("/"))
        for name in (f"boot/vmlinuz-{release}", f"lib/modules/{release}/vmlinuz")
    ]
    for file, root in [*places, (headers.folder / "arch/x86/boot/bzImage", Path("/"))]:
        if os.access(file, os.R_OK):
            return Image(release, file, root)
    package = shlex.quote(f"linux-image-{release}")
    raise CannotBoot(
        f"there is no readable image of {release}; run `sudo apt install {package}`, or unpack "
        f"that package and name its folder in {IMAGES_VARIABLE}"
    )
