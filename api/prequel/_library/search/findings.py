"""Searches the findings of stored scans, and says how a back end should index them."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from typing_extensions import TypedDict

from prequel._errors import PrequelError
from prequel._library import audit
from prequel._library.search.backend import FINDING_FACETS, Backend, Page, StoredFinding, Term
from prequel._native import search as native
from prequel.models.audit import Finding, StoredScan
from prequel.models.search import FindingFacets, FindingHit, FindingResults

_SEVERITY_RANK = {"high": 0, "medium": 1, "low": 2}


class FindingDocument(TypedDict):
    """`rank` is unique, and gives the order of results."""

    rank: str
    words: str
    path: str
    rule: str
    severity: str
    package: str
    scan: str
    stored: StoredFinding


def search_findings(
    backend: Backend, store: Path, text: str, *, offset: int, limit: int
) -> FindingResults:
    """Search the scans that `backend` has caught up with."""
    terms = native.Terms(text, [*FINDING_FACETS, "path"])
    found = backend.find_findings(
        store, [_settled(term) for term in terms.to_list()], Page(offset, limit)
    )
    return FindingResults(
        total=found.total,
        offset=offset,
        findings=[
            FindingHit(**hit, headline=terms.headline(hit["finding"]["message"]))
            for hit in found.hits
        ],
        facets=FindingFacets(
            rule=found.facet("rule"),
            severity=found.facet("severity"),
            package=found.facet("package"),
            scan=found.facet("scan"),
        ),
    )


def _settled(term: Term) -> Term:
    """Rules and severities are in lower case. A mistyped level must not pass for no findings."""
    if term["field"] not in ("rule", "severity"):
        return term
    values = [value.lower() for value in term["values"]]
    for value in values if term["field"] == "severity" else ():
        if not any(fnmatchcase(level, value) for level in _SEVERITY_RANK):
            raise PrequelError(f"{value!r} is not a severity; give high, medium or low")
    return {**term, "values": values}


def scan_key(entry: StoredScan) -> str:
    """Tells a scan from one that had its id before."""
    return f"{entry['id']} {entry['created']} {entry['findings']} {entry['label']}"


def documents_of(entry: StoredScan, store: Path) -> Iterator[FindingDocument]:
    packages = audit.load_scan(entry["id"], store=store)["packages"]
    findings = ((each["name"], finding) for each in packages for finding in each["findings"])
    newest_first = 10**12 - entry["id"]
    for position, (package, finding) in enumerate(findings):
        yield FindingDocument(
            rank=f"{_SEVERITY_RANK[finding['severity']]}-{newest_first:012}-{position:09}",
            words=native.words(" ".join([*_texts_of(finding), package])),
            path=finding["file"],
            rule=finding["rule"],
            severity=finding["severity"],
            package=package,
            scan=entry["label"],
            stored=StoredFinding(
                scan=entry["id"], label=entry["label"], package=package, finding=finding
            ),
        )


def _texts_of(finding: Finding) -> Iterator[str]:
    yield from (finding["message"], finding["rule"], finding["function"], finding["file"])
    if finding["cwe"] is not None:
        yield f"CWE-{finding['cwe']}"
    excerpt = finding["excerpt"]
    numbered = enumerate(excerpt["lines"], excerpt["first_line"])
    yield from (line for number, line in numbered if number == finding["line"])
    yield from (evidence["code"] for evidence in finding["evidence"])
