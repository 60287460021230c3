"""What a search back end does: it matches, orders and counts. Both give the same answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, Literal, Protocol, TypeVar

from typing_extensions import TypedDict

from prequel._errors import PrequelError
from prequel._library.progress import Progress
from prequel._library.repository import Repository
from prequel._native import search as native
from prequel.models.audit import Finding
from prequel.models.search import FacetValue, SearchOrder

MAX_RESULTS = 10_000
"""How far paging reaches."""
FACET_SIZE = 10
FINDING_FACETS = ("rule", "severity", "status", "package", "scan")
FINDING_ALIASES = {"package": "project", "path": "place"}
"""A term on one of these fields holds too if it matches the other."""
_WITHOUT_QUOTES = str.maketrans('"“”', "???")

Hit = TypeVar("Hit")


class SearchUnavailable(PrequelError):
    """The back end does not answer."""


class NotLoaded(SearchUnavailable):
    """The back end has lost what was loaded into it."""


class Term(TypedDict):
    """Holds if any value matches; indexer/src/search/terms.rs gives the form of the values."""

    field: str
    negated: bool
    values: list[str]
    commit: str | None


def fields_of(term: Term) -> list[str]:
    """Those of a finding in which the term's values are looked for."""
    return list(filter(None, (term["field"], FINDING_ALIASES.get(term["field"]))))


class StoredFinding(TypedDict):
    scan: int
    label: str
    package: str
    finding: Finding


@dataclass(frozen=True)
class Page:
    offset: int
    limit: int

    def __post_init__(self) -> None:
        if self.end > MAX_RESULTS:
            advice = "narrow the search, for example with release: or path:"
            raise PrequelError(f"only the first {MAX_RESULTS:,} results can be listed; {advice}")

    @property
    def end(self) -> int:
        return self.offset + self.limit


@dataclass(frozen=True)
class Matches(Generic[Hit]):
    total: int
    hits: list[Hit]
    counts: Mapping[str, Sequence[tuple[str, int]]]
    """For each facet, at least its most frequent values."""

    def facet(self, field: str) -> list[FacetValue]:
        ranked = sorted(self.counts[field], key=lambda entry: (-entry[1], entry[0]))
        return [
            FacetValue(value=value, count=count, term=_term(field, value))
            for value, count in ranked[:FACET_SIZE]
        ]


def _term(field: str, value: str) -> str:
    # Search text cannot hold a quote. Paths and names are patterns, so `?` stands in for it.
    text = value.translate(_WITHOUT_QUOTES)
    quoted = f'"{text}"' if "," in text or text.split() != [text] else text
    # Plain `author:` takes part of a name, so Al Viro would bring Alexander Al Viro too.
    return f"{field}:{'=' * (field == 'author')}{quoted}"


class Backend(Protocol):
    @property
    def name(self) -> Literal["sqlite", "elasticsearch"]: ...

    @property
    def concurrency(self) -> int:
        """How many searches are worth running at once. More only slow each other down."""

    def load_commits(
        self, repository: Repository, *, rebuild: bool = False, progress: Progress | None = None
    ) -> None:
        """Catch up with the repository's prepared index."""

    def find_commits(
        self,
        repositories: Sequence[Repository],
        terms: native.Terms,
        order: SearchOrder,
        page: Page,
    ) -> Matches[tuple[int, str]]:
        """Each hit is a position in `repositories` and a commit's id."""

    def load_findings(self, store: Path, *, progress: Progress | None = None) -> None:
        """Catch up with the stored scans."""

    def find_findings(
        self, store: Path, terms: Sequence[Term], page: Page
    ) -> Matches[StoredFinding]: ...


def open_backend(elasticsearch: Sequence[str] = ()) -> Backend:
    """SQLite, unless the addresses of Elasticsearch nodes are given."""
    if elasticsearch:
        from prequel._library.search.elastic import ElasticBackend

        return ElasticBackend(elasticsearch)
    from prequel._library.search.sqlite import SqliteBackend

    return SqliteBackend()
