"""Compares the edits that `prequel port --patch` offers with what the drivers' authors did.

    python benchmarks/patches.py CASES.jsonl FOLDER_OF_REPOSITORIES

Each line of the cases file has `id`, `repo` (REPO.git in the folder), `path`, `direction`,
`source`, `target`, `log` (relative to the file) and `issues`, each with its `fix_commits`.
The driver's own history is hidden from the search.
"""

import argparse
import json
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from measure import print_table

Case = dict[str, Any]
TOKEN = re.compile(r'/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|\w+|->|[^\s\\]', re.DOTALL)
HUNK_PART = re.compile(r"(?:^[-+].*\n)+", re.MULTILINE)
PARAMETER_NAME = re.compile(r"(\w \*|\b(?:int|long|bool|\w+_t|[us]\d+|__[bl]e\d+)) \w+ (?=[,)])")


def tokens(code: str) -> list[str]:
    """Without comments, and with parameters unnamed: what they are called makes no difference."""
    words = [token for token in TOKEN.findall(code) if not token.startswith(("/*", "//"))]
    return PARAMETER_NAME.sub(r"\1 NAME ", " ".join(words)).split()


def spelt(words: list[str]) -> str:
    return f" {' '.join(words)} "


def file_at(repo: Path, revision: str, path: str) -> bytes:
    command = ["git", "--git-dir", str(repo), "show", f"{revision}:{path}"]
    return subprocess.run(command, capture_output=True, check=False).stdout


def real_versions(repo: Path, case: Case) -> list[str]:
    """The driver at the target, and on the target's side of each commit that fixed an issue."""
    side = "" if case["direction"] == "forward" else "^"
    commits = {commit + side for issue in case["issues"] for commit in issue["fix_commits"]}
    texts = (file_at(repo, revision, case["path"]) for revision in [case["target"], *commits])
    return [spelt(tokens(text.decode("latin-1"))) for text in texts if text]


def edits(diff: str) -> Iterator[tuple[list[str], list[str]]]:
    """The old and new tokens of each run of changed lines."""
    body = re.sub(r"^(?:--- |\+\+\+ )[ab]/.*\n", "", diff, flags=re.MULTILINE)
    for part in HUNK_PART.findall(body):
        old, new = (tokens("\n".join(re.findall(f"(?m)^[{mark}](.*)", part))) for mark in "-+")
        if old != new:
            yield old, new


def agrees(old: list[str], new: list[str], original: str, real: str) -> bool:
    """Whether the real version lost the deleted lines, or has each change in its context."""
    if not new:
        return real.count(spelt(old)) < original.count(spelt(old))
    changes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return all(
        has_change(real, new, start, end) for tag, _, _, start, end in changes if tag != "equal"
    )


def has_change(real: str, new: list[str], start: int, end: int) -> bool:
    if spelt(new[max(start - 1, 0) : end + 1]) in real:
        return True
    # An added argument counts in a call of the same function, whatever became of the one before.
    callee = [new[at - 1] for at in range(1, start) if new[at] == "(" and ")" not in new[at:start]]
    if not callee or start == end or new[start] != ",":
        return False
    call = rf" {re.escape(callee[-1])} \([^;{{]*{re.escape(spelt(new[start : end + 1]))}"
    return re.search(call, real) is not None


def port(case: Case, cases: Path, repo: Path, source: Path, *options: str) -> dict[str, Any]:
    """The report for one case, whose driver is written to `source`."""
    driver = source / case["path"]
    driver.parent.mkdir(parents=True)
    driver.write_bytes(file_at(repo, case["source"], case["path"]))
    command = ["prequel", "port", cases.parent / case["log"], "--source", source, "--repo", repo]
    command += ["--from", case["source"], "--to", case["target"], "--exclude", case["path"]]
    report: dict[str, Any] = json.loads(subprocess.check_output([*command, *options, "--json"]))
    return report


def score(
    case: Case, repo: Path, report: dict[str, Any], verbose: bool
) -> Iterator[tuple[str, Counter[str]]]:
    """The counts of each issue, with its kind."""
    original = spelt(tokens(file_at(repo, case["source"], case["path"]).decode("latin-1")))
    versions, seen = real_versions(repo, case), set()
    for issue in report["issues"]:
        fix = issue["fix"]
        counts = Counter(issues=1, fixed=int(fix["status"] != "refused"))
        counts.update(run=int(fix["coccinelle"] is not None), same=int(bool(fix["coccinelle"])))
        # One fix can serve two issues.
        for old, new in edits(fix["diff"]) if fix["diff"] and fix["diff"] not in seen else ():
            is_right = any(agrees(old, new, original, real) for real in versions)
            counts.update(edits=1, agreeing=int(is_right))
            if verbose and not is_right:
                print(f"{case['id']}: {' '.join(old)[:150]} => {' '.join(new)[:200]}")
        seen.add(fix["diff"])
        yield issue["kind"], counts


def print_scores(direction: str, kinds: dict[str, Counter[str]]) -> None:
    def row(name: str, counts: Counter[str]) -> list[object]:
        share = f"{counts['agreeing'] / counts['edits']:.1%}" if counts["edits"] else ""
        same = f"{counts['same']} of {counts['run']}"
        return [name, counts["issues"], counts["fixed"], counts["edits"], share, same]

    rows = [row(f"`{kind}`", counts) for kind, counts in sorted(kinds.items())]
    headings = [direction, "Issues", "Fixed", "Edits", "Agree", "Same in Coccinelle"]
    print_table(headings, [*rows, row("All", sum(kinds.values(), Counter()))])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("cases", type=Path)
    parser.add_argument("repositories", type=Path)
    parser.add_argument("--verbose", action="store_true", help="list each edit that differs")
    arguments = parser.parse_args()
    scores: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for case in map(json.loads, arguments.cases.read_text().splitlines()):
        repo = arguments.repositories / f"{case['repo']}.git"
        with tempfile.TemporaryDirectory() as source:
            report = port(case, arguments.cases, repo, Path(source), "--apply")
        for kind, counts in score(case, repo, report, arguments.verbose):
            scores[case["direction"]][kind].update(counts)
    for direction, kinds in scores.items():
        print_scores(direction, kinds)


if __name__ == "__main__":
    main()
