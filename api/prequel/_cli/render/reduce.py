"""The issues of a log, for a terminal."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from prequel._cli.styles import assembled, print_line
from prequel._library.wording import counted, issue_name, place_of

if TYPE_CHECKING:
    from prequel.models.reduce import Ignored, Issue, Location, Reduction

MAX_LOCATIONS = 5
INDENT = "   "


def print_reduction(reduction: Reduction, *, verbose: bool, out: Path | None) -> None:
    issues = reduction["issues"]
    for number, issue in enumerate(issues, 1):
        print_issue(number, issue, verbose)
        print()
    against = f", against {reduction['kernel']}" if reduction["kernel"] else ""
    messages = counted(reduction["message_count"], "message")
    print_line(f"{counted(len(issues), 'issue')} in {messages}{against}.", "bold")
    if reduction["ignored"]:
        print_line(describe_ignored(reduction["ignored"]), "dim")
    if out is not None:
        print_line(f"The queries, a Makefile that runs them and CHECKLIST.md are in {out}.")
    elif any(issue["query"] for issue in issues):
        print_line(
            "For the commits that show each fix: prequel port LOG --source DIR --repo KERNEL", "dim"
        )


def describe_ignored(ignored: list[Ignored]) -> str:
    total = counted(sum(sort["count"] for sort in ignored), "warning")
    names = (f"-W{sort['option']}" if sort["option"] else sort["example"] for sort in ignored)
    return f"Set aside {total} that no interface change explains: {', '.join(names)}."


def print_issue(number: int, issue: Issue, verbose: bool, *, with_evidence: bool = True) -> None:
    name = issue_name(issue)
    print(assembled(f"{number}. ", (name, "bold"), "  ", (issue["kind"], "yellow")))
    print_line(INDENT + issue["summary"])
    if advice := issue["details"]["advice"]:
        print_line(INDENT + advice, "green")
    print_locations(issue["locations"], verbose)
    if verbose and with_evidence:
        _print_evidence(issue)
    elif others := _other_messages(issue):
        print_line(f"{INDENT}Also explains {others}.", "dim")


def print_locations(locations: list[Location], verbose: bool) -> None:
    shown = locations if verbose else locations[:MAX_LOCATIONS]
    for location in shown:
        place, code = place_of(location), location["text"] or ""
        print(assembled(INDENT, (place, "cyan"), f"  {code.strip()}".rstrip()))
    if hidden := len(locations) - len(shown):
        print_line(f"{INDENT}and {counted(hidden, 'more place')} (--verbose)", "dim")


def _other_messages(issue: Issue) -> str:
    roles = Counter(message["role"] for message in issue["messages"])
    counts = {
        "repeat": roles["repeat"] + issue["messages_omitted"],
        "consequence": roles["consequence"],
        "side effect": roles["fallout"],
    }
    return ", ".join(counted(count, noun) for noun, count in counts.items() if count)


def _print_evidence(issue: Issue) -> None:
    for message in issue["messages"]:
        origin = f"log line {message['log_line']}, {message['role']}"
        print_line(f"{INDENT}{origin}: {message['severity']}: {message['text']}", "dim")
    if issue["messages_omitted"]:
        print_line(f"{INDENT}and {counted(issue['messages_omitted'], 'more message')}", "dim")
    for line in (issue["query"] or "").splitlines():
        print_line(f"{INDENT}  {line}".rstrip())
