"""Searches commits and audit findings, through SQLite or Elasticsearch."""

from prequel._library.search.backend import (
    MAX_RESULTS,
    Backend,
    NotLoaded,
    SearchUnavailable,
    open_backend,
)
from prequel._library.search.commits import complete, search, search_loaded
from prequel._library.search.findings import search_findings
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
    "search_findings",
    "search_loaded",
    "searcher_of",
]
