"""A port report, for a terminal."""

from shutil import get_terminal_size
from textwrap import shorten

from prequel._cli.render import port_facts, port_summary
from prequel._cli.render.boot import print_boots
from prequel._cli.render.diff import render_hunks
from prequel._cli.render.fix import patch_summary, print_fix
from prequel._cli.render.reduce import INDENT, describe_ignored, print_issue
from prequel._cli.render.symbol import commit_line
from prequel._cli.styles import print_line, styled
from prequel.models.port import PortIssue, PortReport, RankedCommit

LABEL_WIDTH = 5
EXAMPLE_LINES = 18
SUMMARY_ENTRIES = 4
STANDING_STYLES = {"To review": "bold yellow", "Left": "bold red", "Fixed": "bold green"}
DETAIL = INDENT + "  "


def print_report(report: PortReport, *, verbose: bool, next_step: str | None = None) -> None:
    print_line(port_facts.headline(report), "bold")
    for choice in port_facts.choices(report):
        print_line(choice, "dim")
    is_patched = "patch" in report and bool(report["issues"])
    if is_patched:
        _print_summary(report, next_step)
    backport = report["versions"]["direction"] == "backward"
    has_history = "evidence" not in report or report["evidence"]["level"] == "history"
    for number, issue in enumerate(port_summary.in_reading_order(report), 1):
        print()
        # What is left is done by hand, so every place is needed.
        is_left = "fix" in issue and issue["fix"]["status"] == "refused"
        print_issue(number, issue, verbose or is_left, with_evidence=verbose)
        _print_history(issue)
        if has_history or issue["commits"]:
            _print_commits(issue, backport=backport, verbose=verbose)
        if "fix" in issue:
            print_fix(issue["fix"], verbose=verbose)
    if report["lost_configs"]:
        print()
        print_line("Not in the log, since the code under them silently drops out:", "bold")
        for lost in report["lost_configs"]:
            print_line(INDENT + port_facts.lost_config(lost))
    if report["ignored"]:
        print()
        print_line(describe_ignored(report["ignored"]), "dim")
    # A terminal is left showing the end of a long report.
    if is_patched:
        print()
        if next_step:
            print_line(next_step)
        print_line(patch_summary(report), "bold")
    print_boots(report.get("boots", []))


def print_decision(number: int, issue: PortIssue) -> None:
    """All that a person needs in order to decide on a fix."""
    print_issue(number, issue, verbose=False)
    _print_history(issue)
    print_fix(issue["fix"], verbose=False)


def _print_summary(report: PortReport, next_step: str | None) -> None:
    """It fits one screen, however many issues there are."""
    print()
    print_line(port_summary.tally(report), "bold")
    rows = port_summary.kernel_rows(report)
    width = max((len(name) for name, _ in rows), default=0)
    for name, result in rows:
        print_line(f"{INDENT}{name:{width}}  {result}")
    for standing, entries in port_summary.entries(report).items():
        if standing == "Fixed":
            lines = [", ".join(f"{entry.number}. {entry.name}" for entry in entries)]
        else:
            lines = [f"{entry.number}. {entry.name}: {entry.remark}" for entry in entries]
        if len(lines) > SUMMARY_ENTRIES:
            lines[SUMMARY_ENTRIES - 1 :] = [f"and {len(lines) - SUMMARY_ENTRIES + 1} more"]
        if entries:
            print_line(standing, STANDING_STYLES[standing])
            for line in lines:
                print_line(INDENT + _clipped(line, get_terminal_size().columns - len(INDENT)))
    print_line(port_summary.evidence(report), "dim")
    if next_step:
        print_line(next_step, "dim")


def _clipped(text: str, width: int) -> str:
    return shorten(text, max(width, 40), placeholder=" ...")


def _print_history(issue: PortIssue) -> None:
    for fact in port_facts.facts(issue):
        style = "bold green" if fact.label == "Use" else ""
        _print_labelled(fact.label, styled(fact.text, style))
    if issue["api_commit"]:
        _print_labelled("API", commit_line(issue["api_commit"]))


def _print_labelled(label: str, text: str) -> None:
    print(INDENT + styled(label.ljust(LABEL_WIDTH), "dim") + text)


def _print_commits(issue: PortIssue, *, backport: bool, verbose: bool) -> None:
    if not issue["commits"]:
        if issue["query"]:
            print_line(f"{INDENT}No commit between the two versions shows this change.", "dim")
        return
    print()
    groups: set[int] = set()
    for position, commit in enumerate(issue["commits"]):
        print(INDENT + commit_line(commit))
        if verbose or commit["group"] not in groups:
            print_line(DETAIL + commit["reason"], "dim")
        groups.add(commit["group"])
        if verbose or position == 0:
            _print_example(commit, backport=backport, verbose=verbose)


def _print_example(commit: RankedCommit, *, backport: bool, verbose: bool) -> None:
    if example := commit["example"]:
        path = example["path"] + (" (reversed, for the backport)" if backport else "")
        print_line(DETAIL + path, "cyan")
        most = None if verbose else EXAMPLE_LINES
        hunks = render_hunks(example["hunks"], indent=len(DETAIL), max_lines=most, reverse=backport)
        print(hunks)
    if verbose:
        for url in filter(None, [commit["url"], *(link["url"] for link in commit["links"])]):
            print_line(DETAIL + url, "dim")
