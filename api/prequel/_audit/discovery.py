"""Finds the packages among files and folders. Every file ends up in one, or is named as skipped."""

import os
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from prequel._audit import ownership
from prequel._audit.languages import is_c_family, kind_of
from prequel._audit.sources import read_path
from prequel._audit.sources.contents import IGNORED_FOLDERS, Source, is_packed
from prequel._audit.text import clean_name
from prequel._errors import PrequelError
from prequel.models.audit import Problem

_PACKAGING = re.compile(r"\.(debian\.tar(\.\w+)?|diff\.gz)$")
_SIGNATURE = re.compile(r"\.(asc|sig|sign)$")
# What stands at the top of a package.
_TOP_FILE = re.compile(
    r"configure(\.ac|\.in)?|(GNUm|M|m)akefile(\.\w+)?|CMakeLists\.txt|meson\.build|SConstruct"
    r"|(COPYING|LICEN[CS]E)[\w.-]*|[\w.-]+\.(pro|sln)"
)
_MARKS = ("debian/control", "README", "README.md")
VERSION = re.compile(r"[-_]v?\d[\w.+~-]*$")
MAX_DEPTH = 100


class Found(NamedTuple):
    sources: list[Source]
    skipped: list[Problem]


def find_packages(paths: Sequence[Path], collections: bool = False) -> Found:
    """Each path is one package, unless it is a folder of packages or a part of a given .dsc.

    With `collections`, the folders given are known to be no more than containers, as an upload is.
    """
    finder = _Finder()
    parts = _described_parts(paths)
    for path in paths:
        if path.is_dir():
            finder.folder(path, _Survey(path), collections, depth=0)
        elif path not in parts:
            finder.file(path, given=True)
    return finder.found


class _Survey:
    """The names of the files below a folder."""

    def __init__(self, folder: Path) -> None:
        self.files: list[str] = []
        self.is_checkout = os.path.lexists(folder / ".git")
        self.checkouts = {it.name for it in _entries(folder) if os.path.lexists(f"{it.path}/.git")}
        pending = [(os.fspath(folder), "")]
        while pending:
            path, prefix = pending.pop()
            for entry in _entries(path):
                if entry.is_dir(follow_symlinks=False):
                    pending.append((entry.path, f"{prefix}{entry.name}/"))
                else:
                    self.files.append(prefix + entry.name)
        self.packed = ownership.own_among(filter(is_packed, self.files))

    def holds_packages(self) -> bool:
        """A source tree may have an archive among its files, and is still one package."""
        if not self.packed:
            return self._holds_trees()
        described, packed = (
            {Path(it).parent for it in self.packed if it.endswith(".dsc") == wanted}
            for wanted in (True, False)
        )
        own_c = sum(map(is_c_family, self.files))
        return bool(described & packed) or own_c < len(self.packed) or self._holds_trees()

    def _holds_trees(self) -> bool:
        """Whether it is no package itself, and several of its folders are."""
        split = [it.partition("/") for it in self.files]
        if self.is_checkout or any(
            is_c_family(top) or _TOP_FILE.fullmatch(top) or top == "debian" for top, _, _ in split
        ):
            return False
        with_c = {top for top, _, rest in split if is_c_family(rest)}
        marked = {top for top, _, rest in split if _TOP_FILE.fullmatch(rest) or rest in _MARKS}
        marked |= {top for top in with_c if VERSION.search(top)} | self.checkouts
        return len(with_c & marked) > 1


class _Finder:
    def __init__(self) -> None:
        self.found = Found([], [])

    def file(self, path: Path, given: bool = False) -> None:
        if _PACKAGING.search(path.name):
            self._skip(path, "only Debian's changes to a package; give its .dsc file and tarball")
        elif _SIGNATURE.search(path.name):
            self._skip(path, "a signature, which is not checked")
        elif given or is_packed(path.name):
            self._add(path)
        else:
            self._skip(path, "not C or C++ source, a tarball, a zip file or a .dsc file")

    def folder(self, folder: Path, survey: _Survey, is_container: bool, depth: int) -> None:
        entries = sorted(_entries(folder), key=lambda it: it.name)
        inner = [Path(it) for it in entries if it.is_dir(follow_symlinks=False)]
        files = [Path(it) for it in entries if not it.is_dir(follow_symlinks=False)]
        splits = is_container and (bool(survey.packed) or not files or len(entries) == 1)
        if depth < MAX_DEPTH and (splits or survey.holds_packages()):
            self._collection(folder, {it: _Survey(it) for it in inner}, files, depth)
        elif depth == 0 or any(map(kind_of, survey.files)) or not os.access(folder, os.R_OK):
            self._add(folder)
        else:
            for name in sorted(survey.files):
                self.file(folder / name)

    def _collection(
        self, folder: Path, inner: dict[Path, _Survey], files: list[Path], depth: int
    ) -> None:
        parts = _described_parts(files)
        loose = [it for it in files if is_c_family(it.name)]
        if loose:
            # Loose source files and the plain folders beside them are one program.
            loose += [it for it, survey in inner.items() if not survey.holds_packages()]
        for file in files:
            if file in parts or is_c_family(file.name):
                continue
            if file.is_symlink():
                self._skip(file, "a link; name it to have it followed")
            else:
                self.file(file)
        for path, survey in inner.items():
            if path not in loose:
                self.folder(path, survey, False, depth + 1)
        if len(loose) == 1 and not loose[0].is_symlink():
            self._add(loose[0])
        elif loose:
            self._add(folder, frozenset(it.name for it in (*files, *inner) if it not in loose))

    def _add(self, path: Path, without: frozenset[str] = frozenset()) -> None:
        self.found.sources.append((str(path), partial(read_path, path, without)))

    def _skip(self, path: Path, reason: str) -> None:
        self.found.skipped.append({"path": clean_name(str(path)), "message": reason})


def _entries(folder: str | Path) -> list[os.DirEntry[str]]:
    """A folder that cannot be listed is reported when its package is read."""
    try:
        with os.scandir(folder) as entries:
            return [entry for entry in entries if entry.name not in IGNORED_FOLDERS]
    except OSError:
        return []


def _described_parts(files: Sequence[Path]) -> set[Path]:
    """The files that are read through a .dsc file. One that lacks a part claims none."""
    parts: set[Path] = set()
    for description in (it for it in files if it.suffix == ".dsc" and it.is_file()):
        from prequel._audit.sources.debian import parts_of

        try:
            listed = parts_of(description)
        except PrequelError:
            continue
        if all(map(os.path.isfile, listed)):
            parts.update(it for it in listed if it.suffix != ".dsc")
    return parts
