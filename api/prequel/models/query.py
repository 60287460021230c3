"""Results of a PQL query. Lines and columns count from 1."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from prequel.models.history import DiffHunk
from prequel.models.settings import Engine as Engine
from prequel.models.settings import Rank as Rank


class Mark(TypedDict):
    """The code under one run of `-` or `+` tokens. Its column counts bytes."""

    line: int
    column: int
    text: str


class Place(TypedDict):
    """What a pattern matched in the file before, or after, the commit."""

    line: int
    column: int
    end_line: int
    text: str
    """The first line of the matched code."""
    marks: list[Mark]


class Site(TypedDict):
    rule: str
    before: Place | None
    after: Place | None
    bindings: dict[str, str]
    """The code that each metavariable stands for."""
    types_known: bool
    """False if a type that the rule asks for could not be worked out."""


class FileMatch(TypedDict):
    path: str
    old_path: str | None
    sites: list[Site]
    hunks: list[DiffHunk]
    """Only those that hold a site, and their close neighbours."""


class QueryCommit(TypedDict):
    id: str
    subject: str
    author: str
    date: int
    """Seconds since 1970."""
    release: str | None
    """The first release that has it. Null if none does, and always without the index."""
    score: float
    files: list[str]
    """The files that match, the best example first."""
    matches: list[FileMatch]
    """One for each of `files`."""


class PatternSummary(TypedDict):
    side: Literal["before", "after", "either", "both"]
    pattern: str
    needs: str
    """The words that code must have to match."""


class RuleSummary(TypedDict):
    name: str
    gives_results: bool
    depends_on: str | None
    metavariables: list[str]
    patterns: list[PatternSummary]


class Stage(TypedDict):
    name: str
    left: int
    """A number of file changes."""


class Explanation(TypedDict):
    """How a query was read and run. Its wording is for people, and may change."""

    engine: Engine
    rules: list[RuleSummary]
    plan: list[Stage]
    """What the index was asked, in order."""
    stages: list[Stage]


class QueryResults(TypedDict):
    commits: list[QueryCommit]
    """The best first."""
    more: bool
    """Whether a higher limit could give more commits."""
    why_empty: str | None
    """The stage that left nothing, if there are no commits."""
    warnings: list[str]
    explanation: NotRequired[Explanation]


class QueryFault(TypedDict):
    """What is wrong with a query. Its column counts characters."""

    line: int
    column: int
    message: str


class QueryExample(TypedDict):
    """A query of the cookbook."""

    name: str
    title: str
    """The question that it answers."""
    text: str
