"""What a build really compiled, and for which kernel, whatever its command promised."""

import filecmp
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from prequel._errors import PrequelError
from prequel._library.installed import prepared_release
from prequel._library.logs import reduce_log
from prequel._native import building as native
from prequel.models.reduce import Issue

VERSION_MAGIC = re.compile(rb"\0vermagic=(\S+)")


@dataclass(frozen=True)
class Built:
    status: int
    log: bytes
    """Standard output and error in order, followed by DKMS's make.log if they name one."""
    folder: Path
    """Where the build ran."""
    compiled: frozenset[str] = frozenset()
    """The C files that it compiled as kernel code, relative to the folder."""
    modules: Sequence[Path] = ()
    """The .ko files that are there afterwards. The next build for that kernel replaces them."""
    releases: frozenset[str] = frozenset()
    """The kernels that the compiler's command lines and the modules name."""

    @cached_property
    def issues(self) -> list[Issue]:
        """The log's root causes. Ask before the folder is used for another build."""
        with suppress(PrequelError):
            return reduce_log(self.log, source=self.folder)["issues"]
        return []


def examine(status: int, log: bytes, folder: Path, modules: Sequence[Path]) -> Built:
    runs = native.compilations(log, folder)
    releases = {prepared_release(kernel) for kernel in {kernel for _, kernel in runs if kernel}}
    # A build may hide its command lines, but not what it stamps on a module.
    magics = (VERSION_MAGIC.search(module.read_bytes()) for module in modules)
    releases |= {os.fsdecode(magic[1]) for magic in magics if magic}
    compiled = frozenset(os.path.relpath(source, folder) for source, _ in runs)
    return Built(status, log, folder, compiled, modules, frozenset(filter(None, releases)))


def naming_originals(log: bytes, made: Sequence[Path], originals: Sequence[Path]) -> bytes:
    """Where the build compiled its own copy of a source file, have the log name the original."""
    for copy in made:
        twins = [file for file in originals if filecmp.cmp(file, copy, shallow=False)]
        if len(twins) == 1:
            # Since Linux 6.13, Kbuild names files relative to the module's folder.
            nearby = os.fsencode(os.path.relpath(twins[0], copy.parent))
            name = re.compile(rb"(?<![\w.-])" + re.escape(os.fsencode(copy.name)) + rb"\b")
            log = name.sub(nearby.replace(b"\\", rb"\\"), log)
    return log
