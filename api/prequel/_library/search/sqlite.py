"""The default back end: the index's own FTS5 table and postings, and no other service."""

import heapq
import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from prequel._library.progress import Progress
from prequel._library.repository import Repository
from prequel._library.search.backend import FACET_SIZE, Matches, Page, StoredFinding, Term
from prequel._library.search.searcher import searcher_of
from prequel._native import search as native
from prequel.models.search import SearchOrder

if TYPE_CHECKING:
    from prequel._library.search.sqlite_findings import FindingTable

# A value that is frequent overall may be far down one repository's list.
_MERGED_FACET_SIZE = 1000


class SqliteBackend:
    name: Literal["sqlite"] = "sqlite"
    concurrency = (os.cpu_count() or 1) + 1

    def __init__(self) -> None:
        self._findings: dict[Path, FindingTable] = {}

    def load_commits(
        self, repository: Repository, *, rebuild: bool = False, progress: Progress | None = None
    ) -> None:
        """The index is searched where it is."""

    def find_commits(
        self,
        repositories: Sequence[Repository],
        terms: native.Terms,
        order: SearchOrder,
        page: Page,
    ) -> Matches[tuple[int, str]]:
        facet_size = FACET_SIZE if len(repositories) == 1 else _MERGED_FACET_SIZE
        found = [
            searcher_of(each).find(terms, order, page.end, facet_size) for each in repositories
        ]
        ranked = [[(key, at) for key in each["best"]] for at, each in enumerate(found)]
        hits = [(at, key[-1]) for key, at in islice(heapq.merge(*ranked), page.offset, page.end)]
        counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for each in found:
            for field, values in each["facets"].items():
                counts[field].update(dict(values))
        merged = {field: list(counter.items()) for field, counter in counts.items()}
        return Matches(sum(each["total"] for each in found), hits, merged)

    def load_findings(self, store: Path, *, progress: Progress | None = None) -> None:
        from prequel._library.search.sqlite_findings import FindingTable

        if store not in self._findings:
            self._findings[store] = FindingTable(store)
        self._findings[store].catch_up(progress)

    def find_findings(
        self, store: Path, terms: Sequence[Term], page: Page
    ) -> Matches[StoredFinding]:
        return self._findings[store].find(terms, page)
