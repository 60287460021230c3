"""A port report, for a terminal."""

from rich.text import Text

from prequel._cli.output import console, printable
from prequel._cli.render import port_facts
from prequel._cli.render.diff import render_hunks
from prequel._cli.render.fix import patch_summary, print_fix
from prequel._cli.render.reduce import INDENT, describe_ignored, print_issue, print_line
from prequel._cli.render.symbol import commit_line
from prequel.models.port import PortIssue, PortReport, RankedCommit

LABEL_WIDTH = 5
EXAMPLE_LINES = 18
DETAIL = INDENT + "  "


def print_report(report: PortReport, *, verbose: bool) -> None:
    print_line(port_facts.headline(report), "bold")
    for choice in port_facts.choices(report):
        print_line(choice, "dim")
    backport = report["versions"]["direction"] == "backward"
    for number, issue in enumerate(report["issues"], 1):
        console().print()
        print_issue(number, issue, verbose)
        _print_history(issue)
        _print_commits(issue, backport=backport, verbose=verbose)
        if "fix" in issue:
            print_fix(issue["fix"], verbose=verbose)
    if report["lost_configs"]:
        console().print()
        print_line("Not in the log, since the code under them silently drops out:", "bold")
        for lost in report["lost_configs"]:
            print_line(INDENT + port_facts.lost_config(lost))
    if report["ignored"]:
        console().print()
        print_line(describe_ignored(report["ignored"]), "dim")
    if "patch" in report:
        console().print()
        print_line(patch_summary(report), "bold")


def _print_history(issue: PortIssue) -> None:
    for fact in port_facts.facts(issue):
        style = "bold green" if fact.label == "Use" else ""
        _print_labelled(fact.label, Text(printable(fact.text), style))
    if issue["api_commit"]:
        _print_labelled("API", commit_line(issue["api_commit"]))


def _print_labelled(label: str, text: Text) -> None:
    console().print(Text.assemble(INDENT, (label.ljust(LABEL_WIDTH), "dim"), text))


def _print_commits(issue: PortIssue, *, backport: bool, verbose: bool) -> None:
    if not issue["commits"]:
        if issue["query"]:
            print_line(f"{INDENT}No commit between the two versions shows this change.", "dim")
        return
    console().print()
    groups: set[int] = set()
    for position, commit in enumerate(issue["commits"]):
        console().print(Text.assemble(INDENT, commit_line(commit)))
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
        console().print(hunks)
    if verbose:
        for url in filter(None, [commit["url"], *(link["url"] for link in commit["links"])]):
            print_line(DETAIL + url, "dim")
