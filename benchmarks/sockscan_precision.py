"""Gives sockscan's precision from the model-labelled results in sockscan_labels.csv.

Usage: python benchmarks/sockscan_precision.py

The sample `serious` has random findings above low severity, `rare` all the findings of the rules
that seldom fire, and `checked` connections with that verdict, by library. Each package is a GitHub
repository at a commit, or debian/NAME at a version.
"""

import csv
from pathlib import Path

from measure import print_table

LABELS = Path(__file__).with_name("sockscan_labels.csv")

Label = dict[str, str]


def row(name: str, labels: list[Label]) -> tuple[str, int, int, str]:
    right = sum(label["verdict"] == "true" for label in labels)
    return name, len(labels), right, f"{right / len(labels):.1%}"


def main() -> None:
    with LABELS.open() as file:
        every = list(csv.DictReader(file))
    for sample in dict.fromkeys(label["sample"] for label in every):
        labels = [it for it in every if it["sample"] == sample]
        rules = sorted({label["rule"] for label in labels})
        rows = [row(rule, [it for it in labels if it["rule"] == rule]) for rule in rules]
        print_table((sample.capitalize(), "Read", "True", "Precision"), [*rows, row("All", labels)])


if __name__ == "__main__":
    main()
