"""The first screen of a port report, in words that the terminal and Markdown share."""

from typing import Literal, NamedTuple

from prequel._library.wording import issue_name
from prequel.models.port import PortIssue, PortReport

Standing = Literal["To review", "Left", "Fixed"]
STANDINGS: tuple[Standing, ...] = ("To review", "Left", "Fixed")
EVIDENCE = {
    "headers": "the two kernels' headers",
    "sources": "the kernels' sources",
    "history": "git history",
}


class Entry(NamedTuple):
    number: int
    name: str
    remark: str
    """What to check, why there is no fix, or how safe the fix is."""


def in_reading_order(report: PortReport) -> list[PortIssue]:
    """What needs a person comes first."""
    if "patch" not in report:
        return report["issues"]
    return sorted(report["issues"], key=lambda issue: STANDINGS.index(_standing(issue)))


def entries(report: PortReport) -> dict[Standing, list[Entry]]:
    groups: dict[Standing, list[Entry]] = {standing: [] for standing in STANDINGS}
    for number, issue in enumerate(in_reading_order(report), 1):
        fix = issue["fix"]
        remark = fix["reason"] or fix["check"] or fix["safety"] or ""
        groups[_standing(issue)].append(Entry(number, issue_name(issue), remark))
    return groups


def tally(report: PortReport) -> str:
    counts = {standing: len(group) for standing, group in entries(report).items()}
    return f"{counts['Fixed']} fixed, {counts['To review']} to review, {counts['Left']} left."


def kernel_rows(report: PortReport) -> list[tuple[str, str]]:
    """Each kernel with what the patched driver does there. Empty if nothing was built."""
    results = {True: "builds", False: "does not build", None: "not built"}
    names = [kernel["name"] for kernel in report["kernels"]]
    others = [it for it in report.get("kept_kernels", []) if it["name"] not in names]
    kernels = [*others, *report["kernels"]]
    if all(kernel["builds"] is None for kernel in kernels):
        return []
    return [(kernel["name"], results[kernel["builds"]]) for kernel in kernels]


def evidence(report: PortReport) -> str:
    found = report["evidence"]
    return " ".join(filter(None, (f"Evidence: {EVIDENCE[found['level']]}.", found["more"])))


def _standing(issue: PortIssue) -> Standing:
    if issue["fix"]["status"] == "refused":
        return "Left"
    return "To review" if issue["fix"]["safety"] == "review" else "Fixed"
