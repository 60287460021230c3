"""What a socket audit gives: packages, findings, statistics and stored scans."""

from typing import Literal

from typing_extensions import TypedDict

Level = Literal["low", "medium", "high"]
Verdict = Literal["met", "not-met", "cannot-tell"]
Protection = Literal["checked", "optional", "off", "cannot-tell"]
Status = Literal["open", "confirmed", "reported", "accepted", "false-positive"]
GapKind = Literal["library", "no-code", "language", "file", "package", "earlier-version"]


class Evidence(TypedDict):
    """A line that supports a finding or a verdict."""

    file: str
    line: int
    note: str
    code: str


class Excerpt(TypedDict):
    """The source around a finding."""

    first_line: int
    lines: list[str]


class Finding(TypedDict):
    """One fault. `fingerprint` stays the same when the line only moves.

    `status` and `reason` are what a person made of it. `change` is the smallest edit that mends
    it, as a unified diff, where that is known.
    """

    rule: str
    file: str
    line: int
    column: int
    function: str
    message: str
    severity: Level
    confidence: Level
    cwe: int | None
    fix: str
    evidence: list[Evidence]
    excerpt: Excerpt
    fingerprint: str
    suppressed: Literal["comment", "baseline"] | None
    status: Status
    reason: str
    change: str | None


class Problem(TypedDict):
    """Something that could not be read. The scan went on without it."""

    path: str
    message: str


class Check(TypedDict):
    """How far a connection has one protection. `optional` means on some runs only."""

    verdict: Protection
    reason: str
    evidence: list[Evidence]


class Connection(TypedDict):
    """One TLS handshake. `host_name` is null for a server, which has no name to expect."""

    library: str
    role: Literal["client", "server", "unknown"]
    file: str
    line: int
    function: str
    chain: Check
    host_name: Check | None
    protocol_floor: Check


class Gap(TypedDict):
    """Something that was not analysed, and so may hide a fault. A scan with one is not clean.

    `path` is within `package`, and is null where the gap is the whole package's. With no
    `package`, it is an input as it was given.
    """

    kind: GapKind
    package: str | None
    path: str | None
    message: str


class SetApart(TypedDict):
    """A folder or file that is not the package's own code, and was left out."""

    path: str
    reason: Literal["test", "bundled", "probe", "excluded"]
    files: int


class Framework(TypedDict):
    """A networking framework that a package uses, and one line that shows it."""

    name: str
    evidence: Evidence


class Requirement(TypedDict):
    """One of the twelve requirements of a networking library, and how a package fares."""

    id: str
    title: str
    verdict: Verdict
    reason: str
    evidence: list[Evidence]


class Package(TypedDict):
    """One scanned package. `files` and `lines` count its own C and C++; `languages`, files.

    `top_folder` is the one folder that its archive unpacks to.
    """

    name: str
    version: str | None
    source: str
    top_folder: str | None
    files: int
    lines: int
    languages: dict[str, int]
    indicators: dict[str, int]
    findings: list[Finding]
    suppressed: list[Finding]
    connections: list[Connection]
    frameworks: list[Framework]
    profile: list[Requirement] | None
    set_apart: list[SetApart]


class Share(TypedDict):
    """`count` packages out of `among`. `ratio` is from 0 to 1, and null when `among` is 0."""

    count: int
    among: int
    ratio: float | None


class IndicatorStatistics(TypedDict):
    """`ratio` is the reference ratio: the share of packages that use the name at all."""

    name: str
    group: str
    sum: int
    mean: float
    packages: int
    ratio: float


class StudyFinding(Share):
    """One of the ten findings of Komu et al. (2012), beside its figure for Ubuntu 10.04."""

    number: int
    title: str
    expression: str
    population: str
    study_ratio: float


class Combination(Share):
    """The packages that satisfy `expression`, among those that satisfy `population`."""

    expression: str
    population: str | None
    packages: list[str]


class OptionSet(TypedDict):
    """Socket options that several packages use together."""

    options: list[str]
    packages: int
    ratio: float


class Summary(TypedDict):
    """Statistics over a scan. `languages` and `frameworks` count packages; `rules`, findings.

    Indicators, combinations and the study count only packages of which some C or C++ was read.
    """

    packages: int
    files: int
    lines: int
    findings: int
    suppressed: int
    connections: int
    not_analysed: int
    severities: dict[str, int]
    rules: dict[str, int]
    indicators: list[IndicatorStatistics]
    study: list[StudyFinding]
    combinations: list[Combination]
    option_sets: list[OptionSet]
    languages: dict[str, int]
    frameworks: dict[str, int]


class Fault(TypedDict):
    """The findings of one package that one change would mend. The first stands for them all."""

    package: str
    rule: str
    severity: Level
    confidence: Level
    file: str
    line: int
    message: str
    fingerprints: list[str]


class Scan(TypedDict):
    """The result of one run. `format` is the version of this layout.

    `not_analysed` has every gap; `problems` repeats those that are faults of the input.
    """

    format: int
    openssl: str
    packages: list[Package]
    summary: Summary
    problems: list[Problem]
    not_analysed: list[Gap]


class StoredScan(TypedDict):
    """An entry in the list of stored scans. `created` is in ISO 8601, UTC."""

    id: int
    label: str
    created: str
    packages: int
    findings: int
    severities: dict[str, int]


class PackageFinding(TypedDict):
    package: str
    finding: Finding


class Unresolved(PackageFinding):
    """A finding that the later scan lacks, and why that does not show it to be fixed."""

    why: str


class RatioChange(TypedDict):
    name: str
    before: float | None
    after: float | None


class Comparison(TypedDict):
    """Two stored scans. Findings are compared in the packages that both hold.

    One whose line was reworded or moved is `unchanged`.
    """

    before: StoredScan
    after: StoredScan
    added_packages: list[str]
    removed_packages: list[str]
    new: list[PackageFinding]
    fixed: list[PackageFinding]
    unresolved: list[Unresolved]
    unchanged: int
    study: list[RatioChange]
    indicators: list[RatioChange]


class Series(TypedDict):
    """A share of packages, with one value for each scan of the trend."""

    name: str
    ratios: list[float | None]


class FindingCounts(TypedDict):
    """One rule's findings in each scan of the trend; null for a scan that read nothing."""

    rule: str
    counts: list[int | None]


class Trends(TypedDict):
    scans: list[StoredScan]
    series: list[Series]
    findings: list[FindingCounts]


class Rule(TypedDict):
    """A rule's page. `example` and `instead` are C; the rest is plain text."""

    id: str
    title: str
    severity: Level
    cwe: int | None
    what: str
    why: str
    fix: str
    example: str
    instead: str
