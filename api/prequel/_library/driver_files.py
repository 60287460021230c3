"""Writes a driver's files: in a scratch copy for builds, or in place when the user asks."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from prequel._errors import PrequelError


class Change(NamedTuple):
    path: str
    old: bytes | None
    """None for a new file."""
    new: bytes


class Copy:
    """A copy of the driver's folder, in which builds leave what they like."""

    def __init__(self, source: Path, folder: Path) -> None:
        self.folder = folder
        self._source = source
        self._changes: dict[str, bytes] = {}

    def set_changes(self, changes: Mapping[str, bytes]) -> None:
        """Make these the only files that differ. Others keep their times, so make skips them."""
        for path in self._changes.keys() - changes.keys():
            self._write(path, (self._source / path).read_bytes())
        for path, text in changes.items():
            if self._changes.get(path) != text:
                self._write(path, text)
        self._changes = dict(changes)

    def _write(self, path: str, text: bytes) -> None:
        file = self.folder / path
        # It may be read-only, or a link to one of the user's own files.
        file.unlink(missing_ok=True)
        file.write_bytes(text)


@contextmanager
def copy_of(source: Path) -> Iterator[Copy]:
    if not source.is_dir():
        raise PrequelError(f"{source} is not a folder; give the driver's folder as --source")
    source = source.resolve()
    with tempfile.TemporaryDirectory(prefix="prequel-build-") as scratch:
        folder = Path(scratch).resolve() / "driver"

        def skipped(parent: str, names: list[str]) -> list[str]:
            paths = (Path(parent, name) for name in names)
            return [path.name for path in paths if path == folder.parent or _is_needless(path)]

        shutil.copytree(source, folder, symlinks=True, ignore=skipped)
        _settle(source, folder)
        yield Copy(source, folder)


def _is_needless(path: Path) -> bool:
    return path.name == ".git" or not (path.is_symlink() or path.is_dir() or path.is_file())


def _settle(source: Path, folder: Path) -> None:
    """Make folders writable, and point each link at the copy of its target, if there is one."""
    for parent, folders, files in os.walk(folder):
        Path(parent).chmod(Path(parent).stat().st_mode | stat.S_IRWXU)
        for link in filter(Path.is_symlink, (Path(parent, name) for name in folders + files)):
            target = Path(os.path.realpath(source / link.relative_to(folder)))
            link.unlink()
            inside = target.is_relative_to(source)
            link.symlink_to(folder / target.relative_to(source) if inside else target)


def apply(source: Path, changes: Sequence[Change]) -> None:
    """Change the user's files. Nothing is touched until every new file has been written out."""
    with ExitStack() as cleanup:
        ready = []
        for path, old, new in changes:
            file = (source / path).resolve()
            if (file.read_bytes() if file.exists() else None) != old:
                raise PrequelError(f"{file} changed while the patch was being made; run again")
            staged = file.with_name(f".{file.name}.prequel-{os.getpid()}")
            cleanup.callback(staged.unlink, missing_ok=True)
            staged.write_bytes(new)
            if old is not None:
                shutil.copymode(file, staged)
            ready.append((staged, file))
        for staged, file in ready:
            staged.replace(file)
