"""Times `prequel check` and `prequel port` on real modules, against a clean build of each.

    python benchmarks/module_speed.py CASES.tsv MODULES

The table and the folder are those of `modules.py`. Only headers are used as evidence. The clean
build is for the old kernel, since on the new one it stops early.
"""

import argparse
import csv
import os
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from measure import measure, median_run, print_table
from modules import release_of
from prequel._library.build import Builder
from prequel._library.build_methods import from_dkms_conf


class Seconds(NamedTuple):
    build: float
    check: float
    port: float
    """With its builds on the new kernel."""
    cold: float
    """A patch with no build, from an empty cache."""


def time_build(source: Path, release: str) -> float:
    with Builder(source, from_dkms_conf()) as builder:
        started = time.perf_counter()
        built = builder.build(release, {})
        if built is None or built.status:
            raise SystemExit(f"{source} does not build on {release}")
        return time.perf_counter() - started


def time_case(source: Path, old: str, new: str) -> Seconds:
    subject = ("--source", source, "--from", old, "--to", new, "--json")
    port = ("prequel", "port", *subject, "--no-sources")
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        cold = measure(*port, "--no-build").wall
        check = median_run(3, "prequel", "check", *subject).wall
        return Seconds(time_build(source, old), check, measure(*port).wall, cold)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("modules", type=Path)
    arguments = parser.parse_args()
    with arguments.cases.open() as table:
        timed = {
            f"{case['module']} {case['from']} to {case['to']}": time_case(
                arguments.modules / case["suite"] / case["module"],
                release_of(case["from"]),
                release_of(case["to"]),
            )
            for case in csv.DictReader(table, delimiter="\t")
        }
    figures = {
        name: (*own, own.build / own.check, own.port / own.build) for name, own in timed.items()
    }
    figures["Median"] = tuple(map(median, zip(*figures.values(), strict=True)))
    headings = ("Build s", "Check s", "Port s", "Cold s", "Build over check", "Port over build")
    print_table(
        ("Module", *headings),
        ([name, *(f"{value:.2f}" for value in values)] for name, values in figures.items()),
    )


if __name__ == "__main__":
    main()
