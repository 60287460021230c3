"""A query's results in a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from prequel._cli.output import printable
from prequel._cli.render.diff import render_hunks
from prequel._cli.styles import assembled
from prequel._library.wording import counted

if TYPE_CHECKING:
    from prequel.models.query import (
        Explanation,
        FileMatch,
        QueryCommit,
        QueryResults,
        RuleSummary,
        Site,
        Stage,
    )

_INDENT = 4
_SITES = 4
_DIFF_LINES = 24
_OTHER_FILES = 3
_BINDING_CHARS = 60


def print_results(results: QueryResults) -> None:
    if "explanation" in results:
        _print(*_explanation(results["explanation"]))
    for commit in results["commits"]:
        _print(*_commit(commit))
    found = counted(len(results["commits"]), "commit")
    if not results["commits"]:
        print(printable(f"No commit matches: {results['why_empty']}."))
    elif results["more"]:
        print(f"The best {found}. Raise --limit for more, or give 0 for all.")
    else:
        print(f"{found}.")


def _print(*lines: str) -> None:
    print("\n".join(lines), end="\n\n")


def _line(text: str, style: str = "", depth: int = 1) -> str:
    return assembled(" " * _INDENT * depth, (text, style))


def _commit(commit: QueryCommit) -> Iterator[str]:
    yield assembled((commit["id"][:12], "yellow"), " ", (commit["subject"], "bold"))
    day = datetime.fromtimestamp(commit["date"], UTC).date().isoformat()
    facts = (commit["release"], day, commit["author"], f"score {commit['score']:.2f}")
    yield _line("  ".join(filter(None, facts)), "dim")
    best, *others = commit["matches"]
    yield from _file(best)
    if others:
        more = len(others) - _OTHER_FILES
        listed = ", ".join(other["path"] for other in others[:_OTHER_FILES])
        yield _line(f"also in {listed}" + (f" and {more:,} more" if more > 0 else ""), "dim")


def _file(match: FileMatch) -> Iterator[str]:
    for site in match["sites"][:_SITES]:
        yield _site(match, site)
    if (more := len(match["sites"]) - _SITES) > 0:
        yield _line(f"and {counted(more, 'more site')} in this file", "dim")
    if match["hunks"]:
        yield render_hunks(match["hunks"], indent=_INDENT, max_lines=_DIFF_LINES)


def _site(match: FileMatch, site: Site) -> str:
    place = site["before"] or site["after"]
    assert place is not None
    line = place["marks"][0]["line"] if place["marks"] else place["line"]
    notes = [f"{name} = {_clipped(code)}" for name, code in site["bindings"].items()]
    if not place["marks"]:
        notes.insert(0, place["text"])
    if not site["types_known"]:
        notes.append("(type unknown)")
    return _line(f"{match['path']}:{line}", "magenta") + printable("  ".join(["", *notes]))


def _clipped(code: str) -> str:
    return code if len(code) <= _BINDING_CHARS else code[:_BINDING_CHARS] + "…"


def _explanation(explanation: Explanation) -> Iterator[str]:
    for rule in explanation["rules"]:
        yield from _rule(rule)
    yield assembled(("Engine: ", "bold"), explanation["engine"])
    yield from _stages("Index look-ups, and the file changes left for a rule", explanation["plan"])
    yield from _stages("File changes", explanation["stages"])


def _rule(rule: RuleSummary) -> Iterator[str]:
    role = "gives results" if rule["gives_results"] else "serves other rules"
    condition = f"; depends on {rule['depends_on']}" if rule["depends_on"] else ""
    yield assembled((f"@{rule['name']}@", "bold"), f" {role}{condition}")
    if rule["metavariables"]:
        yield _line("; ".join(rule["metavariables"]))
    for pattern in rule["patterns"]:
        yield _line(f"{pattern['side']}: {pattern['pattern']}")
        yield _line(f"needs {pattern['needs']}", "dim", depth=2)


def _stages(title: str, stages: Sequence[Stage]) -> Iterator[str]:
    if stages:
        yield assembled((f"{title}:", "bold"))
    for stage in stages:
        yield _line(f"{stage['left']:>9,}  {stage['name']}")
