"""The Elasticsearch back end, for many repositories and users."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from prequel._library.progress import Progress
from prequel._library.repository import Repository
from prequel._library.search.backend import Matches, Page, StoredFinding, Term
from prequel._library.search.elastic import requests
from prequel._library.search.elastic.connection import CONNECTIONS, connect, failures_explained
from prequel._library.search.elastic.loading import Loader
from prequel._library.search.elastic.sources import CommitSource, FindingSource
from prequel._library.search.searcher import searcher_of
from prequel._native import search as native
from prequel.models.search import SearchOrder


class ElasticBackend:
    name: Literal["elasticsearch"] = "elasticsearch"
    concurrency = CONNECTIONS

    def __init__(self, addresses: Sequence[str]) -> None:
        self._client = connect(addresses)

    def load_commits(
        self, repository: Repository, *, rebuild: bool = False, progress: Progress | None = None
    ) -> None:
        source = CommitSource(searcher_of(repository))
        with failures_explained():
            Loader(self._client, commit_alias(repository), source, progress).load(rebuild)

    def find_commits(
        self,
        repositories: Sequence[Repository],
        terms: native.Terms,
        order: SearchOrder,
        page: Page,
    ) -> Matches[tuple[int, str]]:
        searchers = {commit_alias(each): searcher_of(each) for each in repositories}
        aliases = list(searchers)
        found = self._search(aliases, requests.for_commits(terms, order, searchers), page)
        hits = [
            (aliases.index(hit["_index"].rpartition("-")[0]), hit["_id"])
            for hit in found["hits"]["hits"]
        ]
        return Matches(found["hits"]["total"]["value"], hits, dict(_counts(found["aggregations"])))

    def load_findings(self, store: Path, *, progress: Progress | None = None) -> None:
        with failures_explained():
            Loader(self._client, _finding_alias(store), FindingSource(store), progress).load()

    def find_findings(
        self, store: Path, terms: Sequence[Term], page: Page
    ) -> Matches[StoredFinding]:
        found = self._search([_finding_alias(store)], requests.for_findings(terms), page)
        hits = [hit["_source"]["stored"] for hit in found["hits"]["hits"]]
        return Matches(found["hits"]["total"]["value"], hits, dict(_counts(found["aggregations"])))

    def _search(self, aliases: list[str], request: dict[str, Any], page: Page) -> Any:
        with failures_explained():
            return self._client.search(
                index=aliases,
                from_=page.offset,
                size=page.limit,
                track_total_hits=True,
                # Half an answer would pass for a whole one.
                allow_partial_search_results=False,
                **request,
            ).body


def commit_alias(repository: Repository) -> str:
    return _alias("commits", searcher_of(repository).location())


def _finding_alias(store: Path) -> str:
    return _alias("findings", store.resolve())


def _alias(kind: str, location: Path) -> str:
    digest = hashlib.sha256(bytes(location)).hexdigest()
    return f"prequel-{kind}-{digest[:12]}"


def _counts(aggregations: Mapping[str, Any]) -> Iterator[tuple[str, list[tuple[str, int]]]]:
    """Finds the facets at any depth. A bucket of files is counted by its commits."""
    for name, aggregation in aggregations.items():
        if not isinstance(aggregation, dict):
            continue
        if "buckets" in aggregation:
            buckets = aggregation["buckets"]
            yield name, [(each["key"], each.get("commits", each)["doc_count"]) for each in buckets]
        else:
            yield from _counts(aggregation)
