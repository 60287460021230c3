"""One commit, for reading: its message and files first, and their diffs a page at a time."""

from typing import Literal

from typing_extensions import TypedDict

from prequel.models.history import DiffHunk
from prequel.models.symbol import Link


class CommitFile(TypedDict):
    path: str
    old_path: str | None
    status: Literal["added", "deleted", "modified", "renamed"]
    added: int | None
    """Lines. Null for a binary file, and in a very large commit unless asked for."""
    removed: int | None


class CommitDetail(TypedDict):
    """As in `git log -p`, a merge has no files."""

    id: str
    subject: str
    body: str
    author: str
    date: int
    """Seconds since 1970."""
    release: str | None
    """The first release that has the commit; null also while it is not indexed."""
    url: str | None
    """The commit on the repository's web host."""
    parents: list[str]
    links: list[Link]
    files: list[CommitFile]


class FileDiff(CommitFile):
    binary: bool
    hunks: list[DiffHunk]
    truncated: bool
    """Whether the hunks stop at the number of lines asked for."""
