"""A forecast as SARIF 2.1.0."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from prequel._library.sarif import Json, document, work_tree_of
from prequel._library.wording import caution_text
from prequel.models.check import CheckReport
from prequel.models.reduce import Location


class _Finding(NamedTuple):
    rule: str
    level: str
    text: str
    locations: list[Location]


def sarif(report: CheckReport, source: Path) -> Json:
    root, prefix = work_tree_of(source)
    findings = list(_findings(report))
    rules = sorted({finding.rule for finding in findings})
    notes = [
        {"level": "note", "message": {"text": f"{outlook['name']}: {note}"}}
        for outlook in report["kernels"]
        for note in outlook["notes"]
    ]
    results = [
        {
            "ruleId": finding.rule,
            "ruleIndex": rules.index(finding.rule),
            "level": finding.level,
            "message": {"text": finding.text},
            "locations": [_location(place, prefix)],
        }
        for finding in findings
        for place in finding.locations
    ]
    return document(
        {
            "tool": {"driver": {"name": "prequel", "rules": [{"id": rule} for rule in rules]}},
            "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
            "originalUriBaseIds": {"SOURCE": {"uri": root.as_uri().rstrip("/") + "/"}},
            "results": results,
        }
    )


def _findings(report: CheckReport) -> Iterator[_Finding]:
    for outlook in report["kernels"]:
        on = f"On {outlook['name']}"
        for issue in outlook["issues"]:
            text = f"{on}: {issue['summary']} {issue['details']['advice'] or ''}".strip()
            level = issue["messages"][0]["severity"]
            yield _Finding(issue["kind"], level, text, issue["locations"])
        for issue in outlook["unsure"]:
            text = f"{on}, if this is compiled: {issue['summary']}"
            yield _Finding(issue["kind"], "warning", text, issue["locations"])
        for level, cautions in (("warning", outlook["silent"]), ("note", outlook["early"])):
            for it in cautions:
                yield _Finding(it["kind"], level, f"{on}: {caution_text(it)}", it["locations"])
    for branch in report["dead_branches"] or ():
        yield _Finding("dead-branch", "note", "No supported kernel takes this branch.", [branch])


def _location(place: Location, prefix: str) -> Json:
    artifact = {"uri": quote(prefix + place["file"]), "uriBaseId": "SOURCE"}
    return {
        "physicalLocation": {"artifactLocation": artifact, "region": {"startLine": place["line"]}}
    }
