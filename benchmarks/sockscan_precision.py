"""Gives sockscan's precision from the model-labelled findings in sockscan_labels.csv.

Usage: python benchmarks/sockscan_precision.py [FOLDER]

Each package there is a GitHub repository at a commit, or debian/NAME at a version. With a FOLDER
that holds those sources, it also lists the labelled findings that have gone since the labelling.
"""

import csv
import sys
from pathlib import Path

from measure import print_table
from prequel._library import audit

LABELS = Path(__file__).with_name("sockscan_labels.csv")

Label = dict[str, str]


def row(name: str, labels: list[Label]) -> tuple[str, int, int, str]:
    right = sum(label["verdict"] == "true" for label in labels)
    return name, len(labels), right, f"{right / len(labels):.1%}"


def print_gone(labels: list[Label], folder: Path) -> None:
    known = {
        (it["package"].rpartition("/")[2], it["rule"], it["file"], int(it["line"])): it["verdict"]
        for it in labels
    }
    found = {
        (package["name"], finding["rule"], finding["file"], finding["line"])
        for package in audit.scan(sorted(folder.iterdir()))["packages"]
        for finding in package["findings"]
    }
    rows = [(*place, known[place]) for place in sorted(known.keys() - found)]
    print_table(("Package", "Rule", "File", "Line", "Label"), rows)


def main() -> None:
    with LABELS.open() as file:
        labels = list(csv.DictReader(file))
    rules = sorted({label["rule"] for label in labels})
    rows = [row(f"`{rule}`", [it for it in labels if it["rule"] == rule]) for rule in rules]
    print_table(("Rule", "Findings", "True", "Precision"), [*rows, row("All", labels)])
    for folder in sys.argv[1:]:
        print_gone(labels, Path(folder))


if __name__ == "__main__":
    main()
