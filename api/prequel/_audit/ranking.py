"""Ranks a scan's faults. A fault is the findings of one package that one change would mend."""

from collections.abc import Hashable, Iterator

from prequel._audit.statistics import LEVELS
from prequel.models.audit import Fault, Finding, Scan

# These come from the way that a connection is set up, so they go together where they share a line.
_VERIFICATION = ("tls-no-verify", "tls-verify-callback-accepts-all", "tls-no-hostname-check")


def ranked(scan: Scan) -> list[Fault]:
    faults: list[Fault] = [
        {
            "package": package["name"],
            "rule": group[0]["rule"],
            "severity": group[0]["severity"],
            "confidence": group[0]["confidence"],
            "file": group[0]["file"],
            "line": group[0]["line"],
            "message": group[0]["message"],
            "fingerprints": [it["fingerprint"] for it in group],
        }
        for package in scan["packages"]
        for group in _grouped(package["findings"])
    ]
    return sorted(faults, key=lambda it: (_rank(it), it["package"], it["file"], it["line"]))


def _rank(it: Fault | Finding) -> tuple[int, int, bool]:
    is_name = it["rule"] == "tls-no-hostname-check"
    return LEVELS.index(it["severity"]), LEVELS.index(it["confidence"]), is_name


def _grouped(findings: list[Finding]) -> list[list[Finding]]:
    groups: list[tuple[set[Hashable], list[Finding]]] = []
    for finding in findings:
        causes, members = set(_causes(finding)), [finding]
        for others, joined in groups:
            if others & causes:
                causes, members = causes | others, joined + members
        groups = [*(it for it in groups if not it[0] & causes), (causes, members)]
    return [sorted(members, key=_rank) for _, members in groups]


def _causes(finding: Finding) -> Iterator[Hashable]:
    if finding["rule"] in _VERIFICATION:
        yield finding["file"], finding["function"]
        yield from ((it["file"], it["line"]) for it in finding["evidence"])
    elif finding["severity"] == "low" or finding["rule"] == "tls-old-protocol":
        # Such a finding is a habit of the whole package.
        yield finding["rule"]
    else:
        yield finding["rule"], finding["file"], finding["function"]
