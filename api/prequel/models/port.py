"""What history says about each issue of a failed build."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from prequel.models.boot import Boot
from prequel.models.fix import Fix, FixSummary, Patch
from prequel.models.history import DiffHunk
from prequel.models.reduce import Ignored, Issue
from prequel.models.symbol import CommitRef, Event, Link


class Revision(TypedDict):
    name: str
    id: str
    """The commit; forty zeros for a kernel that is no revision."""
    chosen_because: str | None
    """None if the user named it."""


class Versions(TypedDict):
    """The driver was written for `source`, and failed against `target`."""

    source: Revision
    target: Revision
    direction: Literal["forward", "backward"]


class Example(TypedDict):
    """The hunks of one file that show the fix. For a backport, read them in reverse."""

    path: str
    hunks: list[DiffHunk]


class RankedCommit(CommitRef):
    score: float
    files: list[str]
    """The files that were seen to match, best first."""
    reason: str
    group: int
    """Commits with the same number show the same fix."""
    example: Example | None
    links: list[Link]


class PortIssue(Issue):
    api_commit: CommitRef | None
    source_declaration: str | None
    """The declaration that the driver was written for."""
    target_declaration: str | None
    """The declaration in the target; for a name that is gone, that of its replacement."""
    replacement: str | None
    header: str | None
    """What to include, for a missing include or a header that moved."""
    steps: list[Event]
    """The changes that lead from the source's form to the target's."""
    old_form_stops: str | None
    """The first release without the older form."""
    new_form_since: str | None
    """The first release with the newer form."""
    subsystem: str | None
    links: list[Link]
    commits: list[RankedCommit]
    kernel: NotRequired[str]
    """The target that first showed it."""
    fix: NotRequired[Fix]


class LostConfig(TypedDict):
    """A `CONFIG_` symbol that the driver tests and the target lacks. Compilers say nothing."""

    symbol: str
    file: str
    line: int
    replacement: str | None
    commit: CommitRef | None


class PortEvidence(TypedDict):
    level: Literal["headers", "sources", "history"]
    more: str | None
    """What would give more."""


class KernelResult(TypedDict):
    name: str
    builds: bool | None


class PortReport(TypedDict):
    versions: Versions
    issues: list[PortIssue]
    lost_configs: list[LostConfig]
    message_count: int
    ignored: list[Ignored]
    warnings: list[str]
    evidence: NotRequired[PortEvidence]
    kernels: NotRequired[list[KernelResult]]
    """The old kernel, and then each target."""
    kept_kernels: NotRequired[list[KernelResult]]
    """Each kernel here on which the driver built before the patch, if the patch keeps its code."""
    summary: NotRequired[FixSummary]
    patch: NotRequired[Patch]
    boots: NotRequired[list[Boot]]
    """One for each target, if the driver was to be booted."""
