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
# Archives that no reader here opens. They are named, since they may hold source.
_FOREIGN_ARCHIVE = re.compile(
    r"\.(7z|rar|rpm|srpm|cab|cpio(\.\w+)?|shar|lha|lzh|arj|(c|cc|cpp|h)\.(gz|bz2|xz|zst))$",
    re.IGNORECASE,
)
_SUBMODULE = re.compile(rb"^\s*path\s*=\s*\"?(.+?)/?\"?\s*$", re.MULTILINE)
SUBMODULES = ".gitmodules"


class Unreadable(PrequelError):
    """A whole package cannot be read. A scan reports it and goes on."""


@dataclass
class Contents:
    """`files` holds every path; those in a language that is not scanned are empty."""

    name: str
    version: str | None = None
    files: dict[str, bytes] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    top_folder: str | None = None
    _held: int = 0

    def add(self, path: str, size: int, read: Callable[[], bytes]) -> None:
        if len(self.files) >= MAX_FILES:
            raise Unreadable(f"more than {MAX_FILES:,} files; scan its parts separately")
        if not IGNORED_FOLDERS.isdisjoint(path.split("/")):
            return
        if not is_wanted(path):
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

    def missing_submodules(self) -> list[str]:
        listed = [
            path.removesuffix(SUBMODULES) + folder.decode(errors="replace")
            for path, text in self.files.items()
            if path.endswith(SUBMODULES)
            for folder in _SUBMODULE.findall(text)
        ]
        return [it for it in listed if not any(path.startswith(f"{it}/") for path in self.files)]


# Where a package comes from, as the user said it, and how to read it.
Source = tuple[str, Callable[[], Contents]]


def is_wanted(path: str) -> bool:
    """Whether a scan needs the text of this file, and not only its name."""
    return is_read(path) or path.endswith(SUBMODULES)


def is_archive(name: str) -> bool:
    """Whether it is an archive of any kind, readable or not."""
    is_other = not name.endswith((".c", ".h"))
    return is_other and (is_packed(name) or bool(_FOREIGN_ARCHIVE.search(name[-16:])))


def is_packed(name: str) -> bool:
    """Whether a file of this name stands for a package: an archive or a .dsc file."""
    # Most names are of source files, and the search is slow.
    is_other = not name.endswith((".c", ".h"))
    return is_other and (name.endswith(".dsc") or bool(ARCHIVE_SUFFIX.search(name[-16:])))
