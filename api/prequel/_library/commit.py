"""Reads one commit for display. It needs no index."""

from functools import lru_cache

from prequel._library.repository import Repository
from prequel._native import search as native
from prequel.models.commit import CommitDetail, FileDiff


def resolve(repository: Repository, revision: str) -> str:
    return native.resolve(repository.handle, revision)


def commit(repository: Repository, revision: str, *, count_all: bool = False) -> CommitDetail:
    """`count_all` counts the lines of a very large commit too, which takes a while."""
    return _view(repository, revision).detail(count_all)


def file_diffs(
    repository: Repository, revision: str, *, offset: int, limit: int, lines: int
) -> list[FileDiff]:
    """The diffs of `limit` of the commit's files, each cut off after `lines` lines."""
    return _view(repository, revision).diffs(offset, limit, lines)


def _view(repository: Repository, revision: str) -> native.CommitView:
    return _view_by_id(repository, resolve(repository, revision))


# Pairing the renames of a huge commit is slow, and its reader asks for many pages.
@lru_cache(maxsize=16)
def _view_by_id(repository: Repository, commit_id: str) -> native.CommitView:
    return native.CommitView(repository.handle, commit_id)
