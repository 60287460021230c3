"""Ports a random sample of the kernel's own drivers that a newer kernel breaks.

A case is a one-file driver, or a whole folder, that compiles on the old headers and not on the new.
It is ported with --compat, with its own later version hidden, and counts if no issue is left and it
compiles on both. The compiler runs with -fsyntax-only. Since one rename can break half of a sample,
each set of issues is also counted once.
"""

import argparse
import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from kernel_drivers import (
    Compiler,
    Files,
    argument_parser,
    candidates,
    folder_for,
    port_in_place,
    whole_folders,
    write_module,
)
from measure import print_table
from prequel.models.port import PortReport

AT_ONCE = 2
BATCH = 6


class Result(NamedTuple):
    issues: frozenset[str | None]
    builds: bool
    builds_without_recipes: bool


class Sample:
    def __init__(self, arguments: argparse.Namespace, keep: Path) -> None:
        self.arguments, self.keep = arguments, keep
        self.old, self.new = (Compiler.of(headers) for headers in arguments.headers)

    def result(self, driver: tuple[str, Files]) -> Result | None:
        path, files = driver
        folder = folder_for(path, self.keep)
        write_module(folder, files)
        if not self.new.compile(folder).returncode or self.old.compile(folder).returncode:
            return None
        report, builds = self.port(folder, path)
        (folder / "report.json").write_text(json.dumps(report))
        for issue in report["issues"]:
            if issue["fix"]["reason"]:
                print(f"{path}: {issue['fix']['id']}: {issue['fix']['reason']}", flush=True)
        without = builds
        if any("recipe" in (issue["fix"]["basis"] or "") for issue in report["issues"]):
            write_module(folder / "plain", files)
            _, without = self.port(folder / "plain", path, "--no-recipes")
        return Result(frozenset(it["symbol"] for it in report["issues"]), builds, without)

    def port(self, folder: Path, path: str, *options: str) -> tuple[PortReport, bool]:
        report = port_in_place(folder, path, self.arguments, self.new, *options)
        compiles = (it.compile(folder).returncode == 0 for it in (self.new, self.old))
        return report, not report["summary"]["left"] and all(compiles)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--drivers", type=int, default=100, help="how many broken ones to port")
    parser.add_argument("--keep", type=Path, help="a folder for the ported drivers and reports")
    parser.add_argument("--folders", action="store_true", help="take modules of several files")
    arguments = parser.parse_args()
    old_tag, new_tag = arguments.tags
    single = candidates(arguments.repo, old_tag, new_tag, arguments.seed)
    drivers = (
        whole_folders(arguments.repo, old_tag, arguments.seed)
        if arguments.folders
        else ((path, {"driver.c": text}) for path, text in single)
    )
    results: list[Result] = []
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(AT_ONCE) as pool:
        sample = Sample(arguments, (arguments.keep or Path(scratch)).resolve())
        while len(results) < arguments.drivers and (batch := list(islice(drivers, BATCH))):
            results += filter(None, pool.map(sample.result, batch))
    results = results[: arguments.drivers]
    distinct = list({result.issues: result for result in results}.values())
    rows = [
        (name, len(own), sum(it.builds for it in own), sum(it.builds_without_recipes for it in own))
        for name, own in (("All", results), ("Distinct issues", distinct))
    ]
    print_table(("Drivers", "Broken", "Build on both", "Without recipes"), rows)


if __name__ == "__main__":
    main()
