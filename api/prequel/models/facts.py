"""The table of facts, and what a pasted bug report says."""

from typing import Literal

from typing_extensions import TypedDict


class Citation(TypedDict):
    id: str
    subject: str


class Fact(TypedDict):
    change: Literal["added", "changed", "redefined", "removed"]
    now: str | None
    replacement: str | None
    commit: Citation | None
    evidence: str | None


class Release(TypedDict):
    release: str
    or_earlier: bool
    evidence: str
    facts: dict[str, Fact]


class Break(TypedDict):
    summary: str
    api: str | None


class BugReport(TypedDict):
    kernel: str | None
    version: str | None
    """A vendor's kernel has none, since its number does not tell what is in it."""
    message_count: int
    breaks: list[Break]
