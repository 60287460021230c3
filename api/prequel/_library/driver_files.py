"""Makes a patch's changes in the user's own folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from prequel._errors import PrequelError
from prequel._library.output_files import remove_abandoned, write_together


class Change(NamedTuple):
    path: str
    old: bytes | None
    """None for a new file."""
    new: bytes


def apply(source: Path, changes: Sequence[Change]) -> None:
    """Change all of the files, or none."""
    for folder in {staged.parent for staged in source.rglob(".prequel-*")}:
        remove_abandoned(folder)
    contents: dict[Path, bytes] = {}
    for path, old, new in changes:
        file = (source / path).resolve()
        if (file.read_bytes() if file.exists() else None) != old:
            raise PrequelError(f"{file} changed while the patch was being made; run again")
        # Links give one file several names.
        file = next((seen for seen in contents if _is_one_file(seen, file)), file)
        if contents.setdefault(file, new) != new:
            raise PrequelError(
                f"{path} is a link to {file}, and the two need different changes; "
                "make it a copy and run again"
            )
    write_together(contents)


def _is_one_file(first: Path, second: Path) -> bool:
    return first.exists() and second.exists() and first.samefile(second)
