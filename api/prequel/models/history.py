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
