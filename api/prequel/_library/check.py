"""What a kernel will break in a driver, told from the source alone."""

from __future__ import annotations

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from prequel._errors import PrequelError
from prequel._library.installed import headers_for
from prequel._library.progress import Progress
from prequel._library.repository import Repository
from prequel._native import check as native

if TYPE_CHECKING:
    from prequel.models.check import CheckReport


def check(
    repository: Repository | None = None,
    *,
    source: str | PathLike[str],
    from_revision: str,
    to_revisions: Sequence[str] = (),
    release_range: bool = False,
    floor: str | None = None,
    progress: Progress | None = None,
) -> CheckReport:
    """Foresee the issues of a driver that builds on `from_revision`. Nothing is compiled or run.

    A kernel is an installed release, a folder of headers, a source tree or archive, or a revision
    of `repository`. `release_range` also finds the repository's releases that the driver builds
    on. `floor` is a version, and lists the `#if` branches that no kernel from it on takes.
    """
    if isinstance(to_revisions, str):
        raise PrequelError("to_revisions is a list of kernels; put the one kernel in a list")
    start, *targets = (kernel_spec(it, repository) for it in (from_revision, *to_revisions))
    needs_history = release_range or not all(map(native.names_kernel, (start, *targets)))
    handle = repository.handle if repository and needs_history else None
    return native.check(handle, Path(source), (start, targets), release_range, floor, progress)


def kernel_spec(given: str, repository: Repository | None) -> str:
    """Without a repository, a number such as 6.12 is the newest installed kernel of that series."""
    headers = None if repository or native.names_kernel(given) else headers_for(given)
    return str(headers.folder) if headers else given
