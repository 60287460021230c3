"""A package's files in memory, and the limits on them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from prequel._audit.languages import is_read
from prequel._audit.text import clean_name
from prequel._errors import PrequelError
from prequel.models.audit import Problem

MAX_FILE_BYTES = 32 << 20
MAX_SOURCE_BYTES = 2 << 30
MAX_FILES = 500_000
# Version control, and quilt's copies of the files that it patched.
IGNORED_FOLDERS = frozenset((".git", ".hg", ".svn", ".pc", "__MACOSX"))
ARCHIVE_SUFFIX = re.compile(
    r"(\.orig)?\.(tar(\.(gz|bz2|xz|zst|lzma|lz|z))?|tgz|tbz2?|txz|tzst|zip)$", re.IGNORECASE
)


class Unreadable(PrequelError):
    """A whole package cannot be read. A scan reports it and goes on."""


@dataclass
class Contents:
    """`files` holds every path; those in a language that is not scanned are empty."""

    name: str
    version: str | None = None
    files: dict[str, bytes] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    _held: int = 0

    def add(self, path: str, size: int, read: Callable[[], bytes]) -> None:
        if len(self.files) >= MAX_FILES:
            raise Unreadable(f"more than {MAX_FILES:,} files; scan its parts separately")
        if not IGNORED_FOLDERS.isdisjoint(path.split("/")):
            return
        if not is_read(path):
            self.files[clean_name(path)] = b""
        elif size > MAX_FILE_BYTES:
            self.report(path, f"larger than the limit of {MAX_FILE_BYTES >> 20} MiB for one file")
        elif self._held + size > MAX_SOURCE_BYTES:
            raise Unreadable(
                f"more than {MAX_SOURCE_BYTES >> 30} GiB of source; scan its parts separately"
            )
        else:
            self._held += size
            self.files[clean_name(path)] = read()

    def report(self, path: str, message: str) -> None:
        self.problems.append({"path": clean_name(path), "message": message})


# Where a package comes from, as the user said it, and how to read it.
Source = tuple[str, Callable[[], Contents]]


def is_packed(name: str) -> bool:
    """Whether a file of this name stands for a package: an archive or a .dsc file."""
    # Most names are of source files, and the search is slow.
    is_other = not name.endswith((".c", ".h"))
    return is_other and (name.endswith(".dsc") or bool(ARCHIVE_SUFFIX.search(name[-16:])))
