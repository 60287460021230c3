from collections.abc import Callable
from pathlib import Path
from typing import TypedDict, type_check_only

from prequel._library.port import Request
from prequel._library.progress import Progress
from prequel._native.history import Handle
from prequel.models.fix import Compat, Fix
from prequel.models.port import PortIssue, PortReport

@type_check_only
class Outcome(TypedDict):
    report: PortReport
    fixes: list[Fix]
    rules: str
    builds: bool | None

class Patcher:
    def __init__(
        self,
        handle: Handle,
        log: str | Path | bytes,
        request: Request,
        on_issue: Callable[[PortIssue], None] | None,
        progress: Progress | None,
    ) -> None: ...
    def review(
        self, handle: Handle, log: bytes, folder: Path, succeeded: bool, progress: Progress | None
    ) -> bool: ...
    def record_guarded_build(self, succeeded: bool) -> None: ...
    def confirm_with_coccinelle(self, progress: Progress | None) -> None: ...
    def files(self, compat: Compat | None) -> dict[str, bytes]: ...
    def original(self, path: str) -> bytes | None: ...
    def diff(self, compat: Compat | None) -> bytes: ...
    def outcome(self) -> Outcome: ...
