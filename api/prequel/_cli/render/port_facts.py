"""What a port report says, in words that the terminal and Markdown share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from prequel._library.wording import counted

if TYPE_CHECKING:
    from prequel.models.port import LostConfig, PortIssue, PortReport
    from prequel.models.symbol import CommitRef, Event

SHORT_ID = 12


class Fact(NamedTuple):
    label: str
    text: str
    is_code: bool = False


def headline(report: PortReport) -> str:
    versions = report["versions"]
    if "patch" in report and report["patch"]["builds"] and not report["issues"]:
        return builds_already(_targets(report))
    verb = "Porting" if versions["direction"] == "forward" else "Backporting"
    span = f"{versions['source']['name']} to {' and '.join(_targets(report))}"
    found = counted(len(report["issues"]), "issue")
    if report["message_count"]:
        found += f" in {counted(report['message_count'], 'message')}"
    return f"{verb} from {span}: {found}."


def builds_already(kernels: Sequence[str]) -> str:
    return f"The driver builds as it is on {' and '.join(kernels)}, so there is nothing to port."


def choices(report: PortReport) -> list[str]:
    """Why each version that the user left out was chosen."""
    source, target = report["versions"]["source"], report["versions"]["target"]
    ends = (
        (f"--from {source['name']}", source["chosen_because"]),
        (" ".join(f"--to {name}" for name in _targets(report)), target["chosen_because"]),
    )
    return [f"Chose {option}: {because}." for option, because in ends if because]


def _targets(report: PortReport) -> list[str]:
    names = [kernel["name"] for kernel in report.get("kernels", [])[1:]]
    return names or [report["versions"]["target"]["name"]]


def facts(issue: PortIssue) -> list[Fact]:
    """What to do and what changed, most useful first."""
    found = []
    if issue["header"]:
        found.append(Fact("Use", f"#include <{issue['header']}>", is_code=True))
    elif issue["replacement"]:
        found.append(Fact("Use", issue["replacement"], is_code=True))
    was, now = issue["source_declaration"], issue["target_declaration"]
    if was != now:
        sides = (("Was", was), ("Now", now))
        found += [Fact(label, text, is_code=True) for label, text in sides if text]
    if len(issue["steps"]) > 1:
        found += [Fact("Step", _step(step)) for step in issue["steps"]]
    if releases := _releases(issue):
        found.append(Fact("When", releases))
    if issue["subsystem"]:
        found.append(Fact("Area", issue["subsystem"]))
    return found


def release_of(commit: CommitRef) -> str:
    return commit["release"] or "unreleased"


def lost_config(lost: LostConfig) -> str:
    line = f"{lost['file']}:{lost['line']} tests {lost['symbol']}, which the target lacks"
    if commit := lost["commit"]:
        line += f" ({commit['id'][:SHORT_ID]}, {release_of(commit)})"
    return line + (f"; use {lost['replacement']}." if lost["replacement"] else ".")


def _step(step: Event) -> str:
    commit = step["commit"]
    what = f"{step['name']} to {step['replaced_by']}" if step["replaced_by"] else commit["subject"]
    return f"{commit['id'][:SHORT_ID]} {release_of(commit)}: {what}"


def _releases(issue: PortIssue) -> str:
    stops, since = issue["old_form_stops"], issue["new_form_since"]
    if stops and stops == since:
        return f"the older form works before {stops}, and the newer from then on"
    parts = [
        stops and f"the older form works before {stops}",
        since and f"the newer form works from {since}",
    ]
    return "; ".join(filter(None, parts))
