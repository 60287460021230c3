"""What people make of findings: finding one by name, and its status and reason."""

from typing import get_args

from prequel._audit.errors import UnknownFinding
from prequel._errors import PrequelError
from prequel.models.audit import PackageFinding, Scan, Status

MAX_REASON = 2000


def check_review(status: object, reason: object) -> None:
    if status not in get_args(Status):
        raise PrequelError(f"a status is one of {', '.join(get_args(Status))}, not {status!r}")
    if not isinstance(reason, str) or len(reason) > MAX_REASON:
        raise PrequelError(f"a reason is text of at most {MAX_REASON} characters")


def find(scan: Scan, which: str, package: str | None = None) -> list[PackageFinding]:
    """By fingerprint or by FILE:LINE. Either may follow `PACKAGE:`."""
    found: list[PackageFinding] = [
        {"package": it["name"], "finding": finding}
        for it in scan["packages"]
        if package in (None, it["name"])
        for finding in (*it["findings"], *it["suppressed"])
        if which.removeprefix(f"{it['name']}:")
        in (finding["fingerprint"], f"{finding['file']}:{finding['line']}")
    ]
    if not found:
        raise UnknownFinding(f"there is no finding {which!r}; give its fingerprint or FILE:LINE")
    return found


def find_one(scan: Scan, which: str, package: str | None = None) -> PackageFinding:
    found = find(scan, which, package)
    if len(found) > 1:
        names = (f"{it['package']}:{it['finding']['fingerprint']}" for it in found)
        rules = (it["finding"]["rule"] for it in found)
        choices = ", ".join(f"{name} ({rule})" for name, rule in zip(names, rules, strict=True))
        raise PrequelError(f"{which!r} means several findings; choose from {choices}")
    return found[0]
