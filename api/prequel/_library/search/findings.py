"""Searches the findings of stored scans, and says how a back end should index them."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple, get_args

from typing_extensions import TypedDict

from prequel._audit.discovery import VERSION
from prequel._audit.store import Store
from prequel._errors import PrequelError
from prequel._library import audit
from prequel._library.search.backend import FINDING_FACETS, Backend, Page, StoredFinding, Term
from prequel._native import search as native
from prequel.models.audit import Finding, Status, StoredScan
from prequel.models.search import FindingFacets, FindingHit, FindingResults

_SEVERITY_RANK = {"high": 0, "medium": 1, "low": 2}
_CHOICES = {"severity": tuple(_SEVERITY_RANK), "status": get_args(Status)}


class FindingDocument(TypedDict):
    """`rank` is unique, and gives the order of results."""

    rank: str
    words: str
    path: str
    place: str
    """The path with the line."""
    rule: str
    severity: str
    status: str
    package: str
    project: str
    """The package's name without its version."""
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
            status=found.facet("status"),
            package=found.facet("package"),
            scan=found.facet("scan"),
        ),
    )


def _settled(term: Term) -> Term:
    """These fields are in lower case. A mistyped choice must not pass for no findings."""
    field = term["field"]
    if field not in ("rule", *_CHOICES):
        return term
    values = [value.lower() for value in term["values"]]
    for value in values if field in _CHOICES else ():
        if not any(fnmatchcase(choice, value) for choice in _CHOICES[field]):
            *most, last = _CHOICES[field]
            raise PrequelError(f"{value!r} is not a {field}; give {', '.join(most)} or {last}")
    return {**term, "values": values}


class ScanState(NamedTuple):
    entry: StoredScan
    checksum: int
    """Changes with the status of any finding."""


def scan_states(store: Path) -> dict[str, ScanState]:
    """By a key that tells a scan from one that had its id before."""
    scans = Store(store)
    checksums = scans.checksums()
    return {
        f"{it['id']} {it['created']} {it['findings']} {it['label']}": ScanState(it, checksum)
        for it in scans.entries()
        if (checksum := checksums.get(it["id"])) is not None
    }


def documents_of(entry: StoredScan, store: Path) -> Iterator[FindingDocument]:
    packages = audit.without_local_paths(audit.load_scan(entry["id"], store=store))["packages"]
    findings = ((each["name"], finding) for each in packages for finding in each["findings"])
    newest_first = 10**12 - entry["id"]
    for position, (package, finding) in enumerate(findings):
        place = f"{finding['file']}:{finding['line']}"
        yield FindingDocument(
            rank=f"{_SEVERITY_RANK[finding['severity']]}-{newest_first:012}-{position:09}",
            words=native.words(
                " ".join([*_texts_of(finding), f"{package}:{place}:{finding['column']}"])
            ),
            path=finding["file"],
            place=place,
            rule=finding["rule"],
            severity=finding["severity"],
            status=finding["status"],
            package=package,
            project=VERSION.sub("", package),
            scan=entry["label"],
            stored=StoredFinding(
                scan=entry["id"], label=entry["label"], package=package, finding=finding
            ),
        )


def _texts_of(finding: Finding) -> Iterator[str]:
    yield from (finding["message"], finding["rule"], finding["function"], finding["reason"])
    if finding["cwe"] is not None:
        yield f"CWE-{finding['cwe']}"
    excerpt = finding["excerpt"]
    numbered = enumerate(excerpt["lines"], excerpt["first_line"])
    yield from (line for number, line in numbered if number == finding["line"])
    yield from (f"{it['file']}:{it['line']} {it['code']}" for it in finding["evidence"])
