"""Builds a repository's index, and reports on it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from prequel._errors import PrequelError
from prequel._library.progress import Progress
from prequel._library.repository import Repository

if TYPE_CHECKING:
    from prequel.models.history import IndexStatus, IndexUpdate, Tag

MAX_JOBS = 256


def index(
    repository: Repository,
    *,
    range: str | None = None,
    jobs: int | None = None,
    rebuild: bool = False,
    progress: Progress | None = None,
) -> IndexUpdate:
    """Index what is missing of `range` (by default the history of HEAD) on `jobs` threads."""
    if jobs is not None and not 1 <= jobs <= MAX_JOBS:
        raise PrequelError(f"cannot use {jobs} jobs; give a number from 1 to {MAX_JOBS}")
    return repository.handle.build(range, jobs, rebuild, progress)


def status(
    repository: Repository, *, check: bool = False, progress: Progress | None = None
) -> IndexStatus:
    """What is indexed. With `check`, read the whole file first, and raise if it is corrupt."""
    return repository.handle.status(check, progress)


def releases(repository: Repository) -> list[Tag]:
    """The tags of releases and release candidates, oldest version first. Needs no index."""
    return repository.handle.releases()
