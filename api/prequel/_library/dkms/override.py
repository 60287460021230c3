"""Has DKMS apply a patch to a module, through an override in /etc/dkms.

DKMS takes patches only from patches/ in the module's source, so one file is added there. No file
of the package changes, and the override lapses with the next version of the module.
"""

import os
import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from prequel._errors import PrequelError
from prequel._library.dkms.tree import SETTINGS, Module
from prequel._library.output_files import write_together

FORMAT = 1
BLOCK = re.compile(
    rb"^# Begin (prequel-\d+\.patch), format (\d+)\..*?^# End \1\.\n", re.MULTILINE | re.DOTALL
)


def installed_patches(module: Module) -> list[Path]:
    blocks = BLOCK.findall(_override_text(module))
    if any(int(version) > FORMAT for _, version in blocks):
        raise PrequelError(f"a later Prequel wrote {module.override}; upgrade to change it")
    return [module.source / "patches" / name.decode() for name, _ in blocks]


def check_writable(module: Module) -> None:
    for folder in (SETTINGS, module.source):
        if not os.access(folder, os.W_OK):
            raise PrequelError(f"cannot write in {folder}; run this command as root")


def install(module: Module, diff: bytes, only_for: Sequence[str] = ()) -> Path:
    """Add a patch after those that the module has, for all kernels or `only_for` these releases."""
    taken = installed_patches(module)
    names = (module.source / "patches" / f"prequel-{number}.patch" for number in count(1))
    patch = next(name for name in names if name not in taken and not name.exists())
    lines = [f"# Begin {patch.name}, format {FORMAT}. `prequel dkms --remove` takes it out."]
    if only_for:
        # DKMS loses backslashes when it reads a setting.
        releases = "|".join(re.sub(r"[.+]", r"[\g<0>]", release) for release in only_for)
        lines.append(f"PATCH_MATCH[${{#PATCH[@]}}]={shlex.quote(f'^({releases})$')}")
    lines += [f"PATCH[${{#PATCH[@]}}]={patch.name}", f"# End {patch.name}.\n"]
    before = _override_text(module)
    if before and not before.endswith(b"\n"):
        before += b"\n"
    patch.parent.mkdir(exist_ok=True)
    write_together({patch: diff, module.override: before + "\n".join(lines).encode()})
    return patch


def remove(module: Module) -> list[Path]:
    """Take out every patch that `install` added, and keep the user's own settings."""
    patches = installed_patches(module)
    if not patches:
        return []
    if rest := BLOCK.sub(b"", _override_text(module)):
        write_together({module.override: rest})
    else:
        module.override.unlink()
    for patch in patches:
        patch.unlink(missing_ok=True)
    with suppress(OSError):
        patches[0].parent.rmdir()
    return patches


def _override_text(module: Module) -> bytes:
    return module.override.read_bytes() if module.override.exists() else b""
