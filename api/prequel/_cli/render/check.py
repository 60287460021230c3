"""A forecast, for a terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from prequel._cli.render.reduce import INDENT, print_issue, print_locations
from prequel._cli.styles import print_line
from prequel._library.wording import caution_text, counted, issue_name, place_of

if TYPE_CHECKING:
    from prequel.models.check import Caution, CheckReport, DeadBranch, Outlook, ReleaseRange

VERDICTS = {
    True: ("no break foreseen", "green"),
    False: ("will not build", "red"),
    None: ("cannot tell", "yellow"),
}


def print_report(report: CheckReport, *, floor: str | None, verbose: bool) -> None:
    start = report["start"]
    print_line(f"Taking the driver to build on {start['name']} ({start['evidence']}).", "dim")
    for outlook in report["kernels"]:
        print()
        _print_outlook(outlook, verbose)
    if len(report["kernels"]) > 1:
        print()
        for outlook in report["kernels"]:
            _print_verdict(outlook)
    if report["range"]:
        print()
        _print_range(report["range"])
    if report["dead_branches"] is not None:
        print()
        _print_dead_branches(report["dead_branches"], floor)


def _print_verdict(outlook: Outlook) -> None:
    verdict, colour = VERDICTS[outlook["builds"]]
    if outlook["builds"] and (outlook["issues"] or outlook["silent"]):
        verdict, colour = "should build, but may not work as it did", "yellow"
    counts = {
        "issue": len(outlook["issues"]),
        "possible issue": len(outlook["unsure"]),
        "silent break": len(outlook["silent"]),
        "early warning": len(outlook["early"]),
    }
    parts = [verdict, *(counted(count, noun) for noun, count in counts.items() if count)]
    print_line(f"{outlook['name']} ({outlook['evidence']}): {', '.join(parts)}", f"bold {colour}")


def _print_outlook(outlook: Outlook, verbose: bool) -> None:
    _print_verdict(outlook)
    for number, issue in enumerate([*outlook["issues"], *outlook["unsure"]], 1):
        if number == len(outlook["issues"]) + 1:
            print_line("Only if a test holds that cannot be decided from the source:", "bold")
        print_issue(number, issue, verbose, with_evidence=False)
        if all(message["severity"] != "error" for message in issue["messages"]):
            print_line(f"{INDENT}This alone does not stop the build.", "dim")
    _print_cautions("No compiler reports these:", outlook["silent"], verbose)
    _print_cautions("On their way out:", outlook["early"], verbose)
    for note in outlook["notes"]:
        print_line(note, "dim")


def _print_cautions(heading: str, cautions: list[Caution], verbose: bool) -> None:
    if cautions:
        print_line(heading, "bold")
    for caution in cautions:
        print_line(f"-  {caution_text(caution)}")
        print_locations(caution["locations"], verbose)


def _print_range(found: ReleaseRange) -> None:
    print_line(f"No break is foreseen from {found['oldest']} to {found['newest']}.", "bold")
    for side, end in (("older", found["before"]), ("newer", found["after"])):
        if end:
            names = ", ".join(map(issue_name, end["issues"]))
            print_line(f"{INDENT}It fails on {end['release']}: {names}")
        else:
            print_line(f"{INDENT}The clone has no {side} release.", "dim")


def _print_dead_branches(branches: list[DeadBranch], floor: str | None) -> None:
    print_line(f"Branches that are dead from {floor} on: {len(branches)}", "bold")
    for branch in branches:
        print_line(f"{INDENT}{place_of(branch)}-{branch['last_line']}  {branch['text']}")
