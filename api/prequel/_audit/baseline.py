"""A file of accepted findings, so that only new ones fail a build."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from prequel._audit.review import check_review
from prequel._audit.text import check_format, read_text
from prequel._errors import PrequelError
from prequel.models.audit import Finding, Package, Status

FORMAT = 1

# For each package, the status and reason of each fingerprint.
Baseline = dict[str, dict[str, tuple[Status, str]]]


def text_of(packages: Sequence[Package], earlier: Baseline) -> str:
    """Lines are left out, so that the file changes only when the findings do.

    What people wrote in the `earlier` baseline is kept.
    """
    accepted = {
        package["name"]: [
            _entry(finding, _entries_for(package, earlier, len(packages)))
            for finding in (*package["findings"], *package["suppressed"])
            if finding["suppressed"] != "comment"
        ]
        for package in packages
    }
    return json.dumps({"format": FORMAT, "accepted": accepted}, indent=2) + "\n"


def _entry(finding: Finding, earlier: dict[str, tuple[Status, str]]) -> dict[str, str]:
    entry = {
        "fingerprint": finding["fingerprint"],
        "rule": finding["rule"],
        "file": finding["file"],
    }
    status, reason = finding["status"], finding["reason"]
    if status == "open" and not reason:
        status, reason = earlier.get(finding["fingerprint"], ("accepted", ""))
    if status != "accepted" or reason:
        entry |= {"status": status, "reason": reason}
    return entry


def _entries_for(package: Package, baseline: Baseline, among: int) -> dict[str, tuple[Status, str]]:
    if len(baseline) == among == 1:
        # A CI job checks the same package out under any name.
        return next(iter(baseline.values()))
    return baseline.get(package["name"], {})


def read(path: Path) -> Baseline:
    text = read_text(path)

    def refusal(line: int, cause: str) -> PrequelError:
        advice = "make one with --write-baseline"
        return PrequelError(f"{path} is not a baseline: line {line}: {cause}; {advice}")

    def line_of(key: str) -> int:
        found = re.search(rf"{re.escape(json.dumps(key))}\s*:", text)
        return text.count("\n", 0, found.start() if found else 0) + 1

    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise refusal(error.lineno, f"bad JSON ({error.msg})") from error
    except (RecursionError, ValueError) as error:
        raise refusal(1, "its JSON nests too deeply, or has an endless number") from error
    if not isinstance(document, dict) or type(document.get("format")) is not int:
        raise refusal(
            line_of("format"), f'"format" must be a number without quotes, as in {FORMAT}'
        )
    check_format(document["format"], FORMAT, f"the baseline {path}")
    accepted = document.get("accepted")
    if not isinstance(accepted, dict):
        raise refusal(line_of("accepted"), '"accepted" must hold a list for each package')
    for name, entries in accepted.items():
        if not isinstance(entries, list):
            raise refusal(line_of(name), f"the findings of {name!r} must be a list")
        for number, entry in enumerate(entries, 1):
            if not isinstance(entry, dict) or not isinstance(entry.get("fingerprint"), str):
                raise refusal(line_of(name), f'finding {number} of {name!r} has no "fingerprint"')
            try:
                check_review(entry.setdefault("status", "accepted"), entry.setdefault("reason", ""))
            except PrequelError as error:
                raise refusal(line_of(name), f"finding {number} of {name!r}: {error}") from error
    return {
        name: {it["fingerprint"]: (it["status"], it["reason"]) for it in entries}
        for name, entries in accepted.items()
    }


def about_to_be_replaced(path: Path) -> Baseline:
    """A baseline with a mistake is refused, since people's reasons would be lost with it."""
    is_annotated = path.is_file() and re.search(r'"(status|reason)"', read_text(path))
    return read(path) if is_annotated else {}


def apply(baseline: Baseline, packages: Sequence[Package]) -> None:
    for package in packages:
        accepted = _entries_for(package, baseline, len(packages))
        for finding in package["findings"]:
            if finding["fingerprint"] in accepted:
                finding["suppressed"] = "baseline"
                finding["status"], finding["reason"] = accepted[finding["fingerprint"]]
                package["suppressed"].append(finding)
        package["findings"] = [f for f in package["findings"] if not f["suppressed"]]
