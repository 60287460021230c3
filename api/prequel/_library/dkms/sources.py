"""A module's source as DKMS compiles it: with the patches that its settings name."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from prequel._errors import PrequelError
from prequel._library.build_methods import Command, Method, from_dkms_conf
from prequel._library.dkms.conf import DkmsConf
from prequel._library.dkms.tree import Module
from prequel._library.installed import Headers, installed_kernels
from prequel._library.scratch import scratch_folder
from prequel._library.scratch_copy import ScratchCopy


class PatchFailure(PrequelError):
    """DKMS fails in the same way."""


class Prepared(NamedTuple):
    folder: Path
    method: Method
    """Builds only for the kernels that get the same patches."""


def settings(module: Module, headers: Headers) -> DkmsConf:
    return DkmsConf(module.source, headers, module)


def has_patches_for_some_kernels(module: Module, headers: Headers) -> bool:
    own = settings(module, headers)
    differ = (settings(module, other).patches() != own.patches() for other in installed_kernels())
    return own.has_patch_patterns() or any(differ)


@contextmanager
def prepared_source(module: Module, headers: Headers) -> Iterator[Prepared]:
    patches = settings(module, headers).patches()
    any_kernel = from_dkms_conf(module=module)

    def command(copy: Path, other: Headers) -> Command | None:
        is_alike = settings(module, other).patches() == patches
        return any_kernel.command(copy, other) if is_alike else None

    method = Method(any_kernel.description, command)
    if not patches:
        yield Prepared(module.source, method)
        return
    with scratch_folder() as scratch:
        copy = ScratchCopy(module.source, scratch / "patched")
        copy.fetch_all()
        for patch in patches:
            _apply(module, patch, copy.folder)
        yield Prepared(copy.folder, method)


def _apply(module: Module, patch: str, folder: Path) -> None:
    command = ["patch", "-p1", "--force", "--no-backup-if-mismatch", "-i", f"patches/{patch}"]
    done = subprocess.run(
        command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False
    )
    if done.returncode != 0:
        reason = (done.stderr or done.stdout).decode(errors="replace").strip().rpartition("\n")[2]
        raise PatchFailure(
            f"the patch {patch} of {module} does not apply ({reason}), so DKMS fails too; "
            f"mend it, or take it out of dkms.conf or {module.override}; "
            f"`prequel dkms {module} --remove` takes out Prequel's own"
        )
