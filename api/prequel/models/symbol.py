"""The history of one name in a kernel's interface."""

from typing import Literal

from typing_extensions import TypedDict

DeclarationKind = Literal[
    "function",
    "macro",
    "struct",
    "member",
    "typedef",
    "enum",
    "enumerator",
    "variable",
    "include",
    "export",
    "config",
    "header",
]


class Link(TypedDict):
    label: str
    url: str
    """Always http or https."""


class CommitRef(TypedDict):
    id: str
    subject: str
    author: str
    date: int
    """Seconds since 1970."""
    release: str | None
    """The first release that has the commit."""
    url: str | None
    """The commit on the repository's web host."""


class Event(TypedDict):
    """One change to a declaration. A move has the header that it left in `old_path`."""

    change: Literal["added", "changed", "moved", "removed", "generated", "undeclared"]
    """The last two are no removals: a macro declares it from then on, or code went on using it."""
    kind: DeclarationKind
    name: str
    container: str | None
    path: str
    old_path: str | None
    before: str | None
    after: str | None
    replaced_by: str | None
    commit: CommitRef


class Declared(TypedDict):
    kind: DeclarationKind
    container: str | None
    path: str
    text: str
    is_generated: bool
    """A macro makes it, so the header does not have this text."""


class ReleaseUsage(TypedDict):
    """In how many file changes of a release the name was on added, and on removed, lines."""

    release: str | None
    added: int
    removed: int
    adding_commits: int
    """How many commits made those changes, which is what a search counts."""
    removing_commits: int


class Timeline(TypedDict):
    """`events` and `usage` are oldest first; `declared` is the state at the newest commit."""

    symbol: str
    container: str | None
    state: Literal["declared", "undeclared", "removed", "unknown"]
    """`undeclared`: no declaration was found, yet the kernel's code has the name."""
    removal: CommitRef | None
    """For a removed name: the commit that took its declaration, or else its last use."""
    still_used_in: list[str]
    """For a name with no declaration: the first 20 files that have it in their code."""
    declared: list[Declared]
    declared_elsewhere: list[Declared]
    """For a name that drivers lost: its namesakes in private headers and other architectures."""
    also_member_of: list[str]
    """The public structs that have a member of this name."""
    events: list[Event]
    predates_history: bool
    """The name is older than the first commit, so no event is its origin."""
    usage: list[ReleaseUsage]
    links: list[Link]
    warnings: list[str]
