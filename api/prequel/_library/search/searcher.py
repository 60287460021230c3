"""The native searcher of each open repository. It caches much, so it is made once."""

from weakref import WeakKeyDictionary

from prequel._library.repository import Repository
from prequel._native import search as native

_searchers: WeakKeyDictionary[Repository, native.Searcher] = WeakKeyDictionary()


def searcher_of(repository: Repository) -> native.Searcher:
    known = _searchers.get(repository)
    return known or _searchers.setdefault(repository, native.Searcher(repository.handle))


def repository_name(repository: Repository) -> str:
    """What results call a repository: `linux` for linux/, linux.git and linux/.git."""
    return searcher_of(repository).location().name.removesuffix(".git") or "repository"
