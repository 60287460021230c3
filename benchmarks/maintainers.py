"""Compares default patches with the maintainers' later ports, and builds them on a third kernel.

    python benchmarks/maintainers.py CASES.tsv CLONES REPORTS [--between HEADERS]

The table has the columns `repo`, `from` and `to`. CLONES/NAME-FROM-TO is a clone, checked out at a
commit from before the port. Reports are kept in REPORTS, and one that is there is not made again.

A hunk of a later commit is about a fix if it holds a line that the fix changes, or adds a line with
the API's name or its replacement's. The first commit that has such a hunk and tests the kernel's
version, or else changes that line, is the maintainers' port. Blank lines are not counted.
"""

import argparse
import csv
import json
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import print_table
from prequel._library.build_choice import BuildChoice, Builders
from prequel.models.port import PortIssue, PortReport

RELEASE = re.compile(r"KERNEL_VERSION\s*\(\s*(\d+)\s*,\s*(\d+)")
CODE = ("*.c", "*.h", "*Makefile*", "*Kbuild*")
SHORTEST_TELLING_LINE = 12


@dataclass(frozen=True)
class Hunk:
    commit: str
    text: str


def lines_of(diff: str, signs: str) -> list[str]:
    lines = (line for line in diff.splitlines() if not line.startswith(("+++ ", "--- ")))
    kept = (" ".join(line[1:].split()) for line in lines if line and line[0] in signs)
    return list(filter(None, kept))


def releases_in(diff: str) -> set[str]:
    return {".".join(it) for line in lines_of(diff, "+") for it in RELEASE.findall(line)}


def later_commits(clone: Path) -> Iterator[list[Hunk]]:
    log = ["git", "log", "--reverse", "--no-merges", "-p", "--format=%x00%h", "HEAD..origin/HEAD"]
    text = subprocess.check_output([*log, "--", *CODE], cwd=clone).decode(errors="replace")
    for commit in text.split("\0")[1:]:
        parts = re.split(r"^@@.*\n", commit, flags=re.MULTILINE)[1:]
        yield [Hunk(commit.split()[0], part.partition("\ndiff --git")[0]) for part in parts]


def their_port(issue: PortIssue, commits: list[list[Hunk]]) -> list[Hunk]:
    changed = set(lines_of(issue["fix"]["diff"] or "", "-"))
    changed = {line for line in changed if len(line) >= SHORTEST_TELLING_LINE}
    names = "|".join(re.escape(it) for it in (issue["symbol"], issue["replacement"]) if it)

    def is_about(hunk: Hunk) -> bool:
        is_named = re.search(rf"\b({names})\b", "\n".join(lines_of(hunk.text, "+")))
        return bool(is_named or changed & set(lines_of(hunk.text, " -")))

    def ports(hunk: Hunk) -> bool:
        lost = set(lines_of(hunk.text, "-")) - set(lines_of(hunk.text, "+"))
        return bool(releases_in(hunk.text) or changed & lost)

    for hunks in commits:
        if any(map(ports, filter(is_about, hunks))):
            return [it for it in hunks if is_about(it) or "+#include <linux/version.h>" in it.text]
    return []


def report_of(clone: Path, case: dict[str, str], kept: Path) -> PortReport | None:
    if not kept.exists():
        command = ["prequel", "port", "--from", case["from"], "--to", case["to"], "--no-save"]
        done = subprocess.run([*command, "--json"], cwd=clone, capture_output=True, check=False)
        kept.write_bytes(done.stdout)
    report: PortReport | None = json.loads(kept.read_text() or "null")
    return report


def builds_on(kernel: str, clone: Path, report: PortReport) -> bool:
    patch, old = report["patch"]["diff"], report["versions"]["source"]["name"]
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(clone, Path(scratch, clone.name), symlinks=True)
        apply = ["git", "apply", "--allow-empty", "--whitespace=nowarn"]
        subprocess.run(apply, input=patch.encode(), cwd=copy, check=True)
        with Builders(copy, None) as builders:
            choice = BuildChoice(copy, [kernel], [old], lambda _: None, builders)
            built = choice.worked_out().untouched(kernel)
            return built is not None and built.status == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("cases", "clones", "reports"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--between", help="a kernel on which to build the patches too")
    parser.add_argument("--since", default="6.12", help="do so for the upgrades from this series")
    arguments = parser.parse_args()
    arguments.reports.mkdir(parents=True, exist_ok=True)
    sizes, guards, builds = [], [], []
    for case in csv.DictReader(arguments.cases.read_text().splitlines(), delimiter="\t"):
        name = "-".join((case["repo"].rpartition("/")[2], case["from"], case["to"]))
        clone = arguments.clones / name
        report = report_of(clone, case, arguments.reports / f"{name}.json")
        if report is None:
            continue
        commits = list(later_commits(clone))
        fixed = (it for it in report["issues"] if it["fix"]["guarded_diff"])
        pairs = [(it["fix"], hunks) for it in fixed if (hunks := their_port(it, commits))]
        ours = sum(len(lines_of(fix["guarded_diff"] or "", "+")) for fix, _ in pairs)
        theirs = sum(len(lines_of(it.text, "+")) for it in {it for _, own in pairs for it in own})
        sizes += [(name, len(pairs), ours, theirs)] if pairs else []
        for fix, hunks in pairs:
            own = releases_in(fix["guarded_diff"] or "")
            if other := releases_in("\n".join(it.text for it in hunks)):
                row = (" ".join(sorted(own)), " ".join(sorted(other)), hunks[0].commit)
                guards.append((name, fix["id"], *row, bool(own & other)))
        if arguments.between and case["from"] == arguments.since:
            between = builds_on(arguments.between, clone, report)
            builds.append((name, bool(report["patch"]["builds"]), between))
    print_table(("Upgrade", "Changes", "Our lines", "Theirs"), sizes)
    print(f"We add {sum(it[2] for it in sizes)} lines, and they {sum(it[3] for it in sizes)}.")
    print_table(("Upgrade", "Fix", "Our release", "Theirs", "Commit", "Same"), guards)
    print(f"{sum(it[-1] for it in guards)} of {len(guards)} guards name their release.")
    print_table(("Upgrade", "Builds on the target", "Builds between"), builds)


if __name__ == "__main__":
    main()
