"""A copy of a driver's folder, in which builds leave what they like."""

import os
import re
import shlex
import shutil
import stat
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

from prequel._errors import PrequelError
from prequel._library import confinement
from prequel._library.output_files import BUILD_FILE, SOURCE_SUFFIXES

LARGE_BYTES = 8 << 20
REPOSITORIES = (".git", ".hg", ".svn")
KBUILD_PRODUCTS = (".ko", ".ko.gz", ".ko.xz", ".ko.zst", ".mod.c", ".mod.o", "modules.order")
# A wildcard may pull these into a link, and then nothing would say that one is missing.
LINKER_INPUTS = (".o", ".a", ".o_shipped", ".a_shipped", ".o_binary", ".lib", ".obj")
PLAIN_NAME = re.compile(r"\w[\w.+-]*", re.ASCII)
UPWARD_PATH = re.compile(r"(?:\.\./)+[\w+-][\w.+-]*")
LEVELS_ABOVE = 4
MOST_NEIGHBOURS = 2000


class ScratchCopy:
    """The driver's files, with the folders above them laid out as they really are.

    So `../include` and `git describe` work. The neighbours that its makefiles name are copied too.
    The others are links, through which a confined build can only read.
    """

    def __init__(self, source: Path, root: Path) -> None:
        """Copy `source` to a folder somewhere below `root`, which is empty."""
        self.root = root
        self._source = source.resolve()
        self._spellings = _spellings(source)
        above = _folders_above(self._source)
        self._mirrors: dict[Path, Path] = {}
        place = root / "copy"
        for folder in [*reversed(above), self._source]:
            # Some makefiles go by a folder's name, but Kbuild cannot take spaces in it.
            place /= folder.name if PLAIN_NAME.fullmatch(folder.name) else "driver"
            self._mirrors[folder] = place
        self.folder = place
        self._changes: dict[str, bytes] = {}
        self._copies = {self._source: self.folder}
        """Where each folder that was copied now is, by its real path."""
        self._left_out: dict[Path, Path] = {}
        self._named: set[Path] = set()
        self._copy_folder(self._source, self.folder)
        for folder in above:
            self._add_neighbours(folder)
        self._remove_objects(keep_tracked=False)
        self._own = set(self._files())

    def own(self, suffix: str) -> list[Path]:
        """The copies of the user's files."""
        return sorted(file for file in self._own if file.suffix == suffix and file.is_file())

    def made(self, suffix: str) -> list[Path]:
        """The files that builds have made."""
        known = self._own | {self.folder / path for path in self._changes}
        found = (file for file in self._files() if file.suffix == suffix and file not in known)
        return sorted(file for file in found if file.is_file() and not file.name.endswith(".mod.c"))

    def redirected(self, text: str) -> str:
        """Where a command or a makefile names the user's folder, name the copy."""
        copy = str(self.folder)
        # The copy may itself be inside the user's folder, and is matched first to leave it be.
        names = "|".join(map(re.escape, [copy, *self._spellings]))
        whole_path = rf"""(?:(?<![\w./-])|(?<=\s-[CI])|(?<==-I))(?:{names})(?=$|[\s/'";&|):])"""
        if shlex.quote(copy) != copy and re.search(whole_path, text):
            raise PrequelError(
                f"the build cannot run in {copy}; set TMPDIR to a folder with a plainer name"
            )
        return re.sub(whole_path, lambda _: copy, text)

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
        if not file.is_relative_to(self.root):
            raise PrequelError(
                f"the patch changes {path}, which lies outside {self._source}; "
                "give a folder that holds all of the driver as --source"
            )
        if text is None:
            file.unlink(missing_ok=True)
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            is_script = _is_build_script(file)
            file.write_bytes(os.fsencode(self.redirected(os.fsdecode(text))) if is_script else text)

    def _copy_folder(self, original: Path, copy: Path) -> None:
        copy.mkdir(parents=True)
        for entry in sorted(original.iterdir()):
            if entry.name == ".tmp_versions" or entry == self.root.parent:
                continue
            if entry.name in REPOSITORIES or _is_tool_folder(entry):
                _link_if_confined(entry, copy / entry.name)
            elif entry.is_symlink():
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
                if _is_build_script(copy):
                    self._adapt_script(original, copy)
            else:
                self._left_out[copy] = original

    def _adapt_script(self, original: Path, copy: Path) -> None:
        text = os.fsdecode(copy.read_bytes())
        for path in UPWARD_PATH.findall(text):
            self._named.add(Path(os.path.normpath(original.parent / path)))
        if (adapted := self.redirected(text)) != text:
            copy.write_bytes(os.fsencode(adapted))
            _keep_times(original, copy)

    def _add_neighbours(self, folder: Path) -> None:
        mirror = self._mirrors[folder]
        for original in sorted(path for path in self._named if path.parent == folder):
            copy = mirror / original.name
            if original.exists() and not os.path.lexists(copy):
                self._copy_link(original.resolve(), copy)
        with suppress(PermissionError), os.scandir(folder) as entries:
            for entry in islice(entries, MOST_NEIGHBOURS):
                link = mirror / entry.name
                if entry.name in REPOSITORIES:
                    _link_if_confined(Path(entry), link)
                elif not os.path.lexists(link):
                    link.symlink_to(entry.path)

    def _copy_link(self, target: Path, link: Path) -> None:
        for original, copy in self._copies.items():
            if target.is_relative_to(original):
                link.symlink_to(copy / target.relative_to(original))
                return
        if target in self._mirrors:
            link.symlink_to(self._mirrors[target])
        # These two are too large to copy, and are not the driver.
        elif self._source.is_relative_to(target) or is_kernel_tree(target):
            link.symlink_to(target)
        else:
            self._copies[target] = link
            self._copy_entry(target, link)

    def _files(self) -> Iterator[Path]:
        """Those of the driver and of the neighbours that were copied."""
        tops = (copy for copy in self._copies.values() if copy.parent in self._mirrors.values())
        for top in {self.folder, *(top for top in tops if not top.is_relative_to(self.folder))}:
            for parent, _, names in os.walk(top):
                yield from (Path(parent, name) for name in names)

    def _remove_objects(self, *, keep_tracked: bool) -> None:
        """Remove the objects that have a source, since make may take them to be up to date.

        Kbuild tracks what its own objects were made from. A plain Makefile seldom does.
        """
        files = list(self._files())
        sources = {file.stem for file in files if file.suffix in SOURCE_SUFFIXES - {".h"}}
        for file in files:
            is_product = file.suffix == ".o" and file.stem in sources and not file.is_symlink()
            if is_product and not (keep_tracked and file.with_name(f".{file.name}.cmd").exists()):
                file.unlink()


def _spellings(source: Path) -> list[str]:
    """The ways to write the folder's path, longest first."""
    real = source.resolve()
    spellings = {str(real), str(source.absolute())}
    if real.is_relative_to(home := Path.home()) and real != home:
        spellings |= {f"{start}/{real.relative_to(home)}" for start in ("~", "$HOME", "${HOME}")}
    spellings |= {spelling.replace(" ", r"\ ") for spelling in spellings}
    return sorted(spellings, key=len, reverse=True)


def _folders_above(source: Path) -> list[Path]:
    """Nearest first, and at least as far as the top of the driver's repository."""
    parents = list(source.parents)[:-1]
    tops = (level for level, folder in enumerate(parents, 1) if (folder / ".git").exists())
    return parents[: max(next(tops, 0), LEVELS_ABOVE)]


def _is_tool_folder(folder: Path) -> bool:
    """Another language's packages or build products, which are large and none of the driver's."""
    marks = ("CACHEDIR.TAG", "pyvenv.cfg")
    return folder.name == "node_modules" or any(os.path.lexists(folder / mark) for mark in marks)


def _link_if_confined(original: Path, link: Path) -> None:
    """A build that is not confined could change the original through the link."""
    if confinement.mechanism():
        link.symlink_to(original)


def _is_build_script(file: Path) -> bool:
    return bool(BUILD_FILE.fullmatch(file.name)) or file.suffix == ".sh"


def is_kernel_tree(folder: Path) -> bool:
    """Whether `folder` holds a kernel's source or headers. Some drivers have an include/linux."""
    marks = ("arch", "MAINTAINERS", "include/generated")
    has_headers = any((folder / "include" / name).is_dir() for name in ("linux", "generated"))
    return has_headers and any((folder / mark).exists() for mark in marks)


def _copy_file(original: Path, copy: Path) -> None:
    shutil.copyfile(original, copy)
    copy.chmod(stat.S_IMODE(original.stat().st_mode) & 0o777 | stat.S_IRUSR | stat.S_IWUSR)
    _keep_times(original, copy)


def _keep_times(original: Path, copy: Path) -> None:
    """Generated files must stay newer than what they were made from."""
    old = original.stat()
    os.utime(copy, ns=(old.st_atime_ns, old.st_mtime_ns))
