from pathlib import Path

from prequel._library.progress import Progress
from prequel._native.history import Handle
from prequel.models.check import CheckReport

def check(
    handle: Handle | None,
    source: Path,
    kernels: tuple[str, list[str]],
    wants_span: bool,
    floor: str | None,
    progress: Progress | None,
) -> CheckReport: ...
def names_kernel(spec: str) -> bool: ...
