"""Pieces of history that many results show."""

from typing import Literal

from typing_extensions import TypedDict


class DiffLine(TypedDict):
    kind: Literal["context", "removed", "added"]
    text: str


class DiffHunk(TypedDict):
    """Changed lines with their context. Lines count from 1."""

    old_start: int
    new_start: int
    heading: str
    """The line that opens the enclosing function or definition, or empty."""
    lines: list[DiffLine]


class Tag(TypedDict):
    name: str
    commit: str


class IndexStatus(TypedDict):
    """What a repository's index holds."""

    repository: str
    index: str
    """The index file, whether or not it exists."""
    format: int | None
    """The version of the file's format, or null if there is no index yet."""
    bytes: int
    commits: int
    file_changes: int
    """Changes to `.c` and `.h` files."""
    ranges: list[str]
    """The stretches between releases that are wholly indexed, as git ranges."""
    up_to_date: bool
    """Whether all of HEAD's history is indexed."""
    warnings: list[str]
    """What a shallow or partial clone lacks."""


class IndexUpdate(IndexStatus):
    added: int
    """The commits that this run indexed."""
