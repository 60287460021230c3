"""Sets tests, bundled libraries and configure probes apart from a package's own code."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from fnmatch import fnmatchcase
from typing import Literal

from prequel._audit.languages import kind_of, language_of
from prequel.models.audit import SetApart

Reason = Literal["test", "bundled", "probe", "excluded"]

_FOLDERS: dict[Reason, re.Pattern[str]] = {
    "test": re.compile(
        r"t|(unit|self|auto|[\w.]+[-_])?tests?|test(ing|suite|cases|bed|[-_]\w+)"
        r"|regress(ion)?|fuzz(ing|ers?)?"
    ),
    "bundled": re.compile(
        r"(third|3rd)[-_]?party|vendor(ed)?|_?deps|extern(als?)?|bundled|subprojects|gnulib"
        r"|node_modules"
    ),
    "probe": re.compile(r"cmake|cmakefiles|m4|autoconf|build-aux|conf(ig|igure)?[-_.]?checks"),
}
_FILES: dict[Reason, re.Pattern[str]] = {
    "probe": re.compile(r"(conftest\w*|cmakec(xx)?compilerid)\.\w+"),
    "test": re.compile(r"(test[-_].+|.+[-_](unit)?tests?)\.\w+"),
}
_SUSPECT = re.compile("test|compilerid", re.IGNORECASE)
# A part of a folder's name, and a file within it, that together give away a copy of a library.
_LIBRARIES = (
    ("ssl", "ssl/ssl_lib.c"),
    ("tls", "library/ssl_tls.c"),
    ("wolfssl", "src/internal.c"),
    ("uv", "src/uv-common.c"),
    ("event", "evutil.c"),
    ("curl", "lib/urldata.h"),
    ("ares", "ares_init.c"),
    ("pcap", "gencode.c"),
    ("zlib", "zutil.c"),
    ("lua", "src/lvm.c"),
    ("sqlite", "sqlite3.c"),
    ("hiredis", "hiredis.c"),
    ("lib", "c++defs.h"),
    ("gl", "c++defs.h"),
    ("gnu", "c++defs.h"),
)


def divide(
    paths: Collection[str], exclude: Sequence[str], all_code: bool
) -> tuple[list[str], list[SetApart]]:
    """The source files to scan, and what was left out."""
    sources = sorted(path for path in paths if kind_of(path))
    by_folder = {} if all_code else _foreign_folders(sources)
    apart: dict[str, tuple[str, Reason]] = {}
    for path in sources:
        found = _excluded(path, exclude) or by_folder.get(path.rpartition("/")[0])
        if found:
            apart[path] = found
    rest = [path for path in sources if path not in apart]
    suspects = (path for path in rest if _SUSPECT.search(path))
    named = {path: (path, why) for path in suspects if (why := _reason(_FILES, _base(path)))}
    # A program that is all in test_client.c is still the program.
    if not all_code and any(language_of(path) for path in rest if path not in named):
        apart |= named
    return [path for path in sources if path not in apart], [
        {"path": place, "reason": reason, "files": files}
        for (place, reason), files in sorted(Counter(apart.values()).items())
    ]


def own_among(paths: Iterable[str]) -> list[str]:
    """For files that are not source: those outside the folders that are set apart."""
    kept = sorted(paths)
    foreign = _foreign_folders(kept)
    return [path for path in kept if path.rpartition("/")[0] not in foreign]


def worth_naming(paths: Iterable[str], exclude: Sequence[str], all_code: bool) -> list[str]:
    """Of what could not be read, all but test data: the rest may be the package's own code."""

    def is_test(path: str) -> bool:
        return not all_code and any(_reason(_FOLDERS, it) == "test" for it in path.split("/"))

    return sorted(path for path in paths if not _excluded(path, exclude) and not is_test(path))


def _base(path: str) -> str:
    return path.rpartition("/")[2]


def _folders(path: str) -> list[str]:
    return [path[:index] for index, character in enumerate(path) if character == "/"]


def _reason(patterns: dict[Reason, re.Pattern[str]], name: str) -> Reason | None:
    lower = name.lower()
    return next((why for why, pattern in patterns.items() if pattern.fullmatch(lower)), None)


def _excluded(path: str, patterns: Sequence[str]) -> tuple[str, Reason] | None:
    for pattern in (given.removeprefix("./").rstrip("/") for given in patterns):
        for place in (*_folders(path), path):
            if fnmatchcase(place, pattern) or fnmatchcase(_base(place), pattern):
                return place, "excluded"
    return None


def _foreign_folders(paths: Sequence[str]) -> dict[str, tuple[str, Reason]]:
    """For each folder that is not the package's own, the outermost folder that makes it so."""
    copies = _library_copies(paths)
    foreign: dict[str, tuple[str, Reason]] = {}
    for folder in {path.rpartition("/")[0] for path in paths}:
        for outer in (*_folders(folder), folder):
            if reason := "bundled" if outer in copies else _reason(_FOLDERS, _base(outer)):
                foreign[folder] = (outer, reason)
                break
    return foreign


def _library_copies(paths: Sequence[str]) -> set[str]:
    markers = tuple(f"/{marker}" for _, marker in _LIBRARIES)
    marked = [path for path in paths if path.endswith(markers)]
    return {
        folder
        for name, marker in _LIBRARIES
        for folder in (p.removesuffix(f"/{marker}") for p in marked if p.endswith(f"/{marker}"))
        if name in _base(folder).lower()
    }
