from collections.abc import Callable
from pathlib import Path

from prequel._library.port import Request
from prequel._library.progress import Progress
from prequel._native.history import Handle
from prequel.models.port import PortIssue, PortReport, Versions
from prequel.models.reduce import Reduction
from prequel.models.symbol import Timeline

def port(
    handle: Handle,
    log: str | Path | bytes,
    request: Request,
    on_issue: Callable[[PortIssue], None] | None,
    progress: Progress | None,
) -> PortReport: ...
def reduce(
    handle: Handle, log: str | Path | bytes, request: Request, progress: Progress | None
) -> tuple[Reduction, list[str | None], Versions]: ...
def symbol(handle: Handle, name: str, progress: Progress | None) -> Timeline: ...
