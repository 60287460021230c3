"""Results of searching history."""

from typing import Literal

from typing_extensions import TypedDict

from prequel.models.audit import Finding

SearchOrder = Literal["relevance", "newest", "oldest"]


class Fragment(TypedDict):
    """A run of plain text. Joined, a list of fragments gives the whole text."""

    text: str
    highlighted: bool


class SearchHit(TypedDict):
    repository: str
    id: str
    subject: str
    author: str
    date: int
    """Seconds since 1970."""
    release: str | None
    headline: list[Fragment]
    """The subject, with the words searched for marked."""
    excerpt: list[Fragment]
    """A few lines of the message's body, around the words searched for."""
    files: list[str]
    """The first few files that satisfy the `added:`, `removed:` and `path:` terms."""
    file_count: int
    """How many files satisfy them."""


class FacetValue(TypedDict):
    value: str
    count: int
    term: str
    """What to add to the search text to keep only these results."""


class CommitFacets(TypedDict):
    """The most frequent values among all matches, most frequent first."""

    release: list[FacetValue]
    author: list[FacetValue]
    path: list[FacetValue]


class SearchResults(TypedDict):
    total: int
    offset: int
    commits: list[SearchHit]
    facets: CommitFacets
    warnings: list[str]


class Completion(TypedDict):
    name: str
    changes: int
    """How many file changes add or remove a line with this name."""


class FindingHit(TypedDict):
    scan: int
    label: str
    package: str
    finding: Finding
    headline: list[Fragment]
    """The finding's message, with the words searched for marked."""


class FindingFacets(TypedDict):
    rule: list[FacetValue]
    severity: list[FacetValue]
    status: list[FacetValue]
    package: list[FacetValue]
    scan: list[FacetValue]


class FindingResults(TypedDict):
    """The most severe first, and among those the newest scan."""

    total: int
    offset: int
    findings: list[FindingHit]
    facets: FindingFacets
