"""Names for the reports and scans that their users did not name."""

from collections.abc import Iterable

from prequel._audit.store import MAX_LABEL
from prequel.models.audit import Package, Scan
from prequel.models.port import PortIssue

_NAMES_SHOWN = 3


def report_title(issues: Iterable[PortIssue]) -> str:
    locations = (location for issue in issues for location in issue["locations"])
    return _listed(location["file"].rpartition("/")[2] for location in locations) or "Port"


def scan_label(scan: Scan) -> str:
    names = _listed(map(_with_version, scan["packages"]))
    printable = "".join(character if character.isprintable() else "?" for character in names)
    return printable[:MAX_LABEL].strip() or "Upload"


def _with_version(package: Package) -> str:
    name, version = package["name"], package["version"] or ""
    return name if version in name else f"{name} {version}"


def _listed(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    others = len(distinct) - _NAMES_SHOWN
    return ", ".join(distinct[:_NAMES_SHOWN]) + (f" and {others:,} more" if others > 0 else "")
