"""Reads a folder or a single file."""

import os
from collections.abc import Container
from functools import partial
from io import FileIO
from pathlib import Path

from prequel._audit.sources.contents import IGNORED_FOLDERS, Contents, Unreadable, is_wanted


def read_file(path: Path) -> Contents:
    contents = Contents(path.name)
    contents.add(path.name, path.stat().st_size, path.read_bytes)
    if contents.problems:
        raise Unreadable(contents.problems[0]["message"])
    return contents


def read_folder(root: Path, without: Container[str] = ()) -> Contents:
    """`without` names entries of `root` that belong to other packages."""
    real_root = root.resolve()
    contents = Contents(real_root.name if root.name in ("", "..") else root.name)
    pending = [("", entry) for entry in os.scandir(root) if entry.name not in without]
    while pending:
        prefix, entry = pending.pop()
        path = prefix + entry.name
        try:
            if not entry.is_dir(follow_symlinks=False):
                _add(contents, path, entry, real_root)
            elif entry.name not in IGNORED_FOLDERS:
                pending.extend((f"{path}/", inner) for inner in os.scandir(entry))
        except OSError as error:
            contents.report(path, error.strerror or str(error))
    return contents


def _add(contents: Contents, path: str, entry: os.DirEntry[str], root: Path) -> None:
    if not is_wanted(path):
        contents.add(path, 0, bytes)
        return
    size = entry.stat().st_size
    if entry.is_symlink():
        # A link within the package leads to a file that is read under its own name.
        if not Path(entry).resolve().is_relative_to(root):
            contents.report(path, "a link that leads out of the package; not followed")
    elif entry.is_file():
        contents.add(path, size, partial(_read, entry))
    else:
        contents.report(path, "not a regular file")


def _read(entry: os.DirEntry[str]) -> bytes:
    with FileIO(entry) as file:
        return file.readall()
