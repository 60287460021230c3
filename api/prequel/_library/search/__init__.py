"""Searches commits and audit findings, through SQLite or Elasticsearch.

`findings` is imported by its own name, since it loads all of the audit.
"""

from prequel._library.search.backend import (
    MAX_RESULTS,
    Backend,
    NotLoaded,
    SearchUnavailable,
    open_backend,
)
from prequel._library.search.commits import complete, search, search_loaded
from prequel._library.search.searcher import repository_name, searcher_of

__all__ = [
    "MAX_RESULTS",
    "Backend",
    "NotLoaded",
    "SearchUnavailable",
    "complete",
    "open_backend",
    "repository_name",
    "search",
    "search_loaded",
    "searcher_of",
]
