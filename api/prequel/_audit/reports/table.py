"""Findings or indicator counts as CSV."""

import csv
import io
from collections.abc import Iterable, Sequence

from prequel.models.audit import Fault, Gap, Scan

_FINDING = (
    "rule",
    "file",
    "line",
    "severity",
    "confidence",
    "cwe",
    "function",
    "message",
    "fix",
    "status",
    "reason",
)
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def findings(scan: Scan) -> str:
    rows = (
        (package["name"], *(finding.get(column) for column in _FINDING))
        for package in scan["packages"]
        for finding in package["findings"]
    )
    return _csv(("package", *_FINDING), (*rows, *map(_gap_row, scan["not_analysed"])))


def _gap_row(gap: Gap) -> Sequence[object]:
    """An empty table would pass for a clean result."""
    cells = {"rule": "not-analysed", "file": gap["path"], "message": gap["message"]}
    return (gap["package"], *map(cells.get, _FINDING))


def faults(ranked: Sequence[Fault], gaps: Sequence[Gap]) -> str:
    columns = ("package", "rule", "file", "line", "severity", "confidence", "message")
    rows = [(*map(it.get, columns), " ".join(it["fingerprints"])) for it in ranked]
    rows += (
        (it["package"], "not-analysed", it["path"], "", "", "", it["message"], "") for it in gaps
    )
    return _csv((*columns, "fingerprints"), rows)


def indicators(scan: Scan) -> str:
    groups = {row["name"]: row["group"] for row in scan["summary"]["indicators"]}
    rows = (
        (package["name"], name, groups[name], count)
        for package in scan["packages"]
        for name, count in package["indicators"].items()
    )
    return _csv(("package", "indicator", "group", "count"), rows)


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    writer.writerows([_as_text(cell) for cell in row] for row in rows)
    return text.getvalue()


def _as_text(cell: object) -> object:
    """A spreadsheet would run a file's name such as `=cmd.c` as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
