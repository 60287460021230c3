"""What a port report says, in words that the terminal and Markdown share."""

from typing import NamedTuple

from prequel._library.wording import counted
from prequel.models.port import LostConfig, PortIssue, PortReport
from prequel.models.symbol import CommitRef, Event

SHORT_ID = 12


class Fact(NamedTuple):
    label: str
    text: str
    is_code: bool = False


def headline(report: PortReport) -> str:
    versions = report["versions"]
    verb = "Porting" if versions["direction"] == "forward" else "Backporting"
    issues = counted(len(report["issues"]), "issue")
    messages = counted(report["message_count"], "message")
    span = f"{versions['source']['name']} to {versions['target']['name']}"
    return f"{verb} from {span}: {issues} in {messages}."


def choices(report: PortReport) -> list[str]:
    """Why each version that the user left out was chosen."""
    versions = report["versions"]
    ends = (("--from", versions["source"]), ("--to", versions["target"]))
    return [
        f"Chose {flag} {end['name']}: {end['chosen_because']}."
        for flag, end in ends
        if end["chosen_because"]
    ]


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
