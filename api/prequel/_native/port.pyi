from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from prequel._library.build import Builder
from prequel._library.progress import Progress
from prequel._native.history import Handle
from prequel.models.facts import BugReport
from prequel.models.port import PortIssue, PortReport, Versions
from prequel.models.reduce import Reduction
from prequel.models.symbol import Timeline

_Change = tuple[str, bytes | None, bytes]

def bug_report(log: bytes, source: Path | None, kernel: str | None) -> BugReport: ...
def port(
    handle: Handle | None,
    log: str | Path | bytes | None,
    source: Path | None,
    request: Mapping[str, object],
    builder: Builder | None,
    on_issue: Callable[[PortIssue], None] | None,
    progress: Progress | None,
) -> tuple[PortReport, bytes, list[_Change], list[tuple[str, dict[str, bytes]]]]: ...
def diff(folder: Path, changes: Sequence[_Change]) -> bytes: ...
def learn(
    handle: Handle | None,
    source: Path | None,
    request: Mapping[str, object],
    progress: Progress | None,
) -> str: ...
def reduce(
    handle: Handle,
    log: str | Path | bytes,
    source: Path | None,
    from_revision: str | None,
    to_revision: str | None,
    progress: Progress | None,
) -> tuple[Reduction, list[str | None], Versions]: ...
def symbol(handle: Handle, name: str, progress: Progress | None) -> Timeline: ...
