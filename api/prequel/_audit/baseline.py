"""A file of accepted findings, so that only new ones fail a build."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from prequel._audit.text import check_format, read_text
from prequel._errors import PrequelError
from prequel.models.audit import Package

FORMAT = 1

# The fingerprints of each package.
Baseline = dict[str, set[str]]


def text_of(packages: Sequence[Package]) -> str:
    """Lines are left out, so that the file changes only when the findings do."""
    accepted = {
        package["name"]: [
            {
                "fingerprint": finding["fingerprint"],
                "rule": finding["rule"],
                "file": finding["file"],
            }
            for finding in (*package["findings"], *package["suppressed"])
            if finding["suppressed"] != "comment"
        ]
        for package in packages
    }
    return json.dumps({"format": FORMAT, "accepted": accepted}, indent=2) + "\n"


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
    return {name: {it["fingerprint"] for it in entries} for name, entries in accepted.items()}


def apply(baseline: Baseline, packages: Sequence[Package]) -> None:
    for package in packages:
        accepted = baseline.get(package["name"], set())
        if len(baseline) == len(packages) == 1:
            # A CI job checks the same package out under any name.
            (accepted,) = baseline.values()
        for finding in package["findings"]:
            if finding["fingerprint"] in accepted:
                finding["suppressed"] = "baseline"
                package["suppressed"].append(finding)
        package["findings"] = [f for f in package["findings"] if not f["suppressed"]]
