"""A file of accepted findings, so that only new ones fail a build."""

import json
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
    try:
        document = json.loads(read_text(path))
        check_format(document["format"], FORMAT, f"the baseline {path}")
        return {
            name: {entry["fingerprint"] for entry in entries}
            for name, entries in document["accepted"].items()
        }
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise PrequelError(f"{path} is not a baseline; make one with --write-baseline") from error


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
