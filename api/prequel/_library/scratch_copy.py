"""A copy of a driver's folder, in which builds leave what they like."""

import os
import shutil
import stat
from collections.abc import Mapping
from pathlib import Path

from prequel._errors import PrequelError
from prequel._library.output_files import SOURCE_SUFFIXES

LARGE_BYTES = 8 << 20
SKIPPED_FOLDERS = (".git", ".hg", ".svn", ".tmp_versions")
KBUILD_PRODUCTS = (".ko", ".ko.gz", ".ko.xz", ".ko.zst", ".mod.c", ".mod.o", "modules.order")
# A wildcard may pull these into a link, and then nothing would say that one is missing.
LINKER_INPUTS = (".o", ".a", ".o_shipped", ".a_shipped", ".o_binary", ".lib", ".obj")


class ScratchCopy:
    """Nothing that a build or a patch writes here can reach the user's files through a link."""

    def __init__(self, source: Path, folder: Path, scratch: Path) -> None:
        """Copy `source` to `folder`, which is inside `scratch`."""
        self.folder = folder
        self._source = source
        self._scratch = scratch
        self._changes: dict[str, bytes] = {}
        self._copies = {source: folder}
        """Where each folder that was copied now is, by its real path."""
        self._left_out: dict[Path, Path] = {}
        self._copy_folder(source, folder)
        self._remove_objects(keep_tracked=False)

    def set_changes(self, changes: Mapping[str, bytes]) -> None:
        """Make these the only files that differ. Others keep their times, so make skips them."""
        if changes == self._changes:
            return
        for path in self._changes.keys() - changes.keys():
            original = self._source / path
            self._write(path, original.read_bytes() if original.exists() else None)
        for path, text in changes.items():
            if self._changes.get(path) != text:
                self._write(path, text)
        self._changes = dict(changes)
        self._remove_objects(keep_tracked=True)

    def remove(self, path: str) -> None:
        file = self.folder / path
        if file.parent.resolve().is_relative_to(self.folder):
            file.unlink(missing_ok=True)

    def fetch_files_named_in(self, log: bytes) -> bool:
        """Copy the large files that a failed build asks for. Returns whether there were any."""
        wanted = [copy for copy in self._left_out if os.fsencode(copy.name) in log]
        for copy in wanted:
            _copy_file(self._left_out.pop(copy), copy)
        return bool(wanted)

    def fetch_all(self) -> None:
        """Copy every large file, for a copy that will itself be copied."""
        while self._left_out:
            copy, original = self._left_out.popitem()
            _copy_file(original, copy)

    def _write(self, path: str, text: bytes | None) -> None:
        file = Path(os.path.realpath(self.folder / path))
        if not file.is_relative_to(self.folder):
            raise PrequelError(
                f"the patch changes {path}, which lies outside {self._source}; "
                "give a folder that holds all of the driver as --source"
            )
        if text is None:
            file.unlink(missing_ok=True)
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text)

    def _copy_folder(self, original: Path, copy: Path) -> None:
        copy.mkdir(parents=True)
        for entry in sorted(original.iterdir()):
            if entry.name in SKIPPED_FOLDERS or entry == self._scratch:
                continue
            if entry.is_symlink():
                self._copy_link(Path(os.path.realpath(entry)), copy / entry.name)
            else:
                self._copy_entry(entry, copy / entry.name)

    def _copy_entry(self, original: Path, copy: Path) -> None:
        # What the user cannot read, their own build cannot need.
        if not os.access(original, os.R_OK):
            return
        if original.is_dir():
            self._copy_folder(original, copy)
        elif original.is_file() and not copy.name.endswith(KBUILD_PRODUCTS):
            is_code = copy.suffix in SOURCE_SUFFIXES or copy.suffix in LINKER_INPUTS
            if is_code or original.stat().st_size < LARGE_BYTES:
                _copy_file(original, copy)
            else:
                self._left_out[copy] = original

    def _copy_link(self, target: Path, link: Path) -> None:
        for original, copy in self._copies.items():
            if target.is_relative_to(original):
                link.symlink_to(copy / target.relative_to(original))
                return
        # These two are too large to copy, and are not the driver.
        if self._source.is_relative_to(target) or is_kernel_tree(target):
            link.symlink_to(target)
        else:
            self._copies[target] = link
            self._copy_entry(target, link)

    def _remove_objects(self, *, keep_tracked: bool) -> None:
        """Remove the objects that have a source, since make may take them to be up to date.

        Kbuild tracks what its own objects were made from. A plain Makefile seldom does.
        """
        files = [Path(parent, name) for parent, _, names in os.walk(self.folder) for name in names]
        sources = {file.stem for file in files if file.suffix in SOURCE_SUFFIXES - {".h"}}
        for file in files:
            is_product = file.suffix == ".o" and file.stem in sources and not file.is_symlink()
            if is_product and not (keep_tracked and file.with_name(f".{file.name}.cmd").exists()):
                file.unlink()


def is_kernel_tree(folder: Path) -> bool:
    """Whether `folder` holds a kernel's source or headers. Some drivers have an include/linux."""
    marks = ("arch", "MAINTAINERS", "include/generated")
    has_headers = any((folder / "include" / name).is_dir() for name in ("linux", "generated"))
    return has_headers and any((folder / mark).exists() for mark in marks)


def _copy_file(original: Path, copy: Path) -> None:
    """The time is kept, so that generated files stay newer than what they were made from."""
    old = original.stat()
    shutil.copyfile(original, copy)
    copy.chmod(stat.S_IMODE(old.st_mode) & 0o777 | stat.S_IRUSR | stat.S_IWUSR)
    os.utime(copy, ns=(old.st_atime_ns, old.st_mtime_ns))
