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
from prequel._library.installed import installed_kernels
from prequel._library.output_files import remove_abandoned, write_together

FORMAT = 1
BLOCK = re.compile(
    rb"^# Begin (prequel-\d+\.patch), format (\d+)\..*?^# End \1\.\n", re.MULTILINE | re.DOTALL
)
# DKMS reads as many entries of PATCH as there are, from 0. So the gaps are filled, the entries
# that a gap hid stay unused, and the new one comes after all that were applied before.
SETTING = """\
# Begin {name}, format {format}. `prequel dkms --remove` takes it out.
if [[ -f {file} ]]; then
    _next=${{#PATCH[@]}}
    for _at in "${{!PATCH[@]}}"; do
        [[ $_at -lt $_next && ${{PATCH[_at]}} != {name} ]] || PATCH[_at]=
    done
    for ((_at = 0; _at < _next; _at++)); do PATCH[_at]=${{PATCH[_at]}}; done
    PATCH[_next]={name}
    PATCH_MATCH[_next]={pattern}
fi
# End {name}.
"""


def installed_patches(module: Module) -> list[Path]:
    blocks = BLOCK.findall(_text(module.override))
    if any(int(version) > FORMAT for _, version in blocks):
        raise PrequelError(f"a later Prequel wrote {module.override}; upgrade to change it")
    return [module.source / "patches" / name.decode() for name, _ in blocks]


def check_writable(module: Module) -> None:
    for folder in filter(Path.exists, (SETTINGS, module.source)):
        if not os.access(folder, os.W_OK):
            raise PrequelError(f"cannot write in {folder}; run this command as root")


def install(module: Module, diff: bytes, only_for: Sequence[str] = ()) -> Path:
    """Add a patch after those that the module has, for all kernels or `only_for` these releases."""
    taken = installed_patches(module)
    names = (module.source / "patches" / f"prequel-{number}.patch" for number in count(1))
    patch = next(name for name in names if name not in taken and not name.exists())
    # DKMS loses backslashes when it reads a setting.
    releases = "|".join(re.sub(r"[.+]", r"[\g<0>]", release) for release in only_for)
    block = SETTING.format(
        name=patch.name,
        format=FORMAT,
        file=shlex.quote(str(patch)),
        pattern=shlex.quote(releases and f"^({releases})$"),
    )
    # An override that DKMS reads later could take the patch's place in the list.
    later = [file for file in _later_overrides(module) if b"PATCH" in _text(file)]
    contents = {
        file: _ended(_text(file)) + os.fsencode(block) for file in [module.override, *later]
    }
    patch.parent.mkdir(exist_ok=True)
    # The patch comes last, so a run that is killed leaves none that `remove` does not know of.
    write_together({**contents, patch: diff})
    return patch


def remove(module: Module) -> list[Path]:
    """Take out every patch that `install` added, and keep the user's own settings."""
    patches = installed_patches(module)
    for patch in patches:
        patch.unlink(missing_ok=True)
    for file in [*_later_overrides(module), module.override]:
        rest = BLOCK.sub(b"", text := _text(file))
        if rest and rest != text:
            write_together({file: rest})
        elif rest != text:
            file.unlink()
    for folder in (SETTINGS, module.source / "patches"):
        remove_abandoned(folder)
    with suppress(OSError):
        if patches:
            patches[0].parent.rmdir()
    return patches


def left_behind(wanted: str) -> list[Module]:
    """The modules of this NAME or NAME/VERSION that DKMS no longer has, but an override patches."""
    name, _, version = wanted.partition("/")
    found = []
    for file in sorted(SETTINGS.glob("*.conf")):
        own = file.stem.removeprefix(f"{name}-")
        if own != file.stem and version in ("", own) and BLOCK.search(text := _text(file)):
            named = re.search(rb"^if \[\[ -f (.*) \]\]; then$", text, re.MULTILINE)
            patch = Path(shlex.split(os.fsdecode(named[1]))[0]) if named else None
            source = patch.parents[1] if patch else Path("/usr/src", file.stem)
            if version or source.name == file.stem:
                found.append(Module(name, own, source))
    return found


def _later_overrides(module: Module) -> list[Path]:
    files = (file for headers in installed_kernels() for file in module.overrides(headers))
    return sorted(set(files) - {SETTINGS / f"{module.name}.conf", module.override})


def _text(file: Path) -> bytes:
    return file.read_bytes() if file.exists() else b""


def _ended(text: bytes) -> bytes:
    return text if not text or text.endswith(b"\n") else text + b"\n"
