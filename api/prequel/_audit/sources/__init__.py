"""Reads a package from wherever it is: a folder, an archive, git or apt."""

from collections.abc import Container
from pathlib import Path

from prequel._audit.languages import is_read
from prequel._audit.sources.contents import Contents, Unreadable
from prequel._audit.sources.folder import read_file, read_folder


def read_path(path: Path, without: Container[str] = ()) -> Contents:
    """The readers of rarer inputs are imported late, for the sake of start-up time."""
    try:
        if path.is_dir():
            return read_folder(path, without)
        if not path.is_file():
            raise Unreadable("neither a folder nor a regular file")
        if is_read(path.name):
            return read_file(path)
        if path.suffix == ".dsc":
            from prequel._audit.sources.debian import read_dsc

            return read_dsc(path)
        from prequel._audit.sources.archive import read_archive

        return read_archive(path)
    except OSError as error:
        raise Unreadable(error.strerror or str(error)) from error
