"""What `prequel check` foresees."""

from typing import Literal

from typing_extensions import TypedDict

from prequel.models.reduce import Issue, Location

CautionKind = Literal[
    "lost-option", "lost-macro", "failure-value", "swapped-arguments", "deprecated", "declining"
]


class CheckedKernel(TypedDict):
    name: str
    version: str | None
    evidence: Literal["headers", "sources", "history"]


class Caution(TypedDict):
    """Something that no compiler reports."""

    kind: CautionKind
    symbol: str
    summary: str
    locations: list[Location]
    replacement: str | None
    since: str | None
    """The oldest kernel that is known to have the replacement."""


class Outlook(CheckedKernel):
    """All that is foreseen for one kernel."""

    builds: bool | None
    """None if that depends on the issues in `unsure`, or on a file that could not be read."""
    issues: list[Issue]
    unsure: list[Issue]
    """Issues in code under a test whose outcome is not known."""
    silent: list[Caution]
    early: list[Caution]
    notes: list[str]


class RangeEnd(TypedDict):
    """The nearest release on which the driver fails."""

    release: str
    issues: list[Issue]


class ReleaseRange(TypedDict):
    oldest: str
    newest: str
    before: RangeEnd | None
    after: RangeEnd | None


class DeadBranch(Location):
    """An `#if`, `#elif` or `#else` that no kernel from the floor on takes."""

    last_line: int


class CheckReport(TypedDict):
    start: CheckedKernel
    """The kernel that the driver is taken to build on."""
    kernels: list[Outlook]
    range: ReleaseRange | None
    dead_branches: list[DeadBranch] | None
