"""A scan as SARIF 2.1.0."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from prequel._audit.gaps import described
from prequel._audit.languages import is_read
from prequel._audit.text import clean_name
from prequel._library.json_text import indented
from prequel._library.sarif import Json, document, work_tree_of
from prequel.models.audit import Evidence, Finding, Package, Rule, Scan

_LEVELS = {"high": "error", "medium": "warning", "low": "note"}
# The scale by which GitHub's code scanning sorts security alerts.
_SECURITY_SEVERITIES = {"high": "8.0", "medium": "5.0", "low": "2.0"}
_SUPPRESSIONS = {"comment": "inSource", "baseline": "external"}


class _Base(NamedTuple):
    """What a package's paths are relative to, and the way from there to the package."""

    id: str
    folder: Path | None
    prefix: str


def render(scan: Scan, rules: Sequence[Rule], on_disk: bool) -> str:
    packages = [(_base_of(n, it, on_disk), it) for n, it in enumerate(scan["packages"], 1)]
    positions = {rule["id"]: position for position, rule in enumerate(rules)}
    notifications = [
        {"level": "warning", "message": {"text": f"Not analysed: {described(gap)}"}}
        for gap in scan["not_analysed"]
    ]
    run: Json = {
        "tool": {"driver": {"name": "sockscan", "rules": [_rule(rule) for rule in rules]}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "originalUriBaseIds": {base.id: _root(base, package) for base, package in packages},
        "results": [
            _result(finding, positions[finding["rule"]], base, package)
            for base, package in packages
            for finding in (*package["findings"], *package["suppressed"])
        ],
    }
    return indented(document(run))


def _base_of(number: int, package: Package, on_disk: bool) -> _Base:
    name, source = f"PACKAGE{number}", Path(package["source"])
    if not on_disk or not (source.is_dir() or (is_read(source.name) and source.is_file())):
        return _Base(name, None, "")
    root, prefix = work_tree_of(source if source.is_dir() else source.parent)
    return _Base(name, root, clean_name(prefix))


def _root(base: _Base, package: Package) -> Json:
    root: Json = {"description": {"text": package["name"]}}
    if base.folder:
        root["uri"] = base.folder.as_uri().rstrip("/") + "/"
    return root


def _rule(rule: Rule) -> Json:
    tags = ["security", *([f"external/cwe/cwe-{rule['cwe']}"] if rule["cwe"] else [])]
    return {
        "id": rule["id"],
        "shortDescription": {"text": rule["title"]},
        "fullDescription": {"text": rule["what"]},
        "help": {"text": f"{rule['why']}\n\n{rule['fix']}"},
        "defaultConfiguration": {"level": _LEVELS[rule["severity"]]},
        "properties": {"tags": tags, "security-severity": _SECURITY_SEVERITIES[rule["severity"]]},
    }


def _result(finding: Finding, rule_index: int, base: _Base, package: Package) -> Json:
    region = {"startLine": finding["line"], "startColumn": finding["column"]}
    suppressed = finding["suppressed"]
    why = {"justification": finding["reason"]} if finding["reason"] else {}
    return {
        "ruleId": finding["rule"],
        "ruleIndex": rule_index,
        "level": _LEVELS[finding["severity"]],
        "message": {"text": f"{finding['message']} {finding['fix']}"},
        "locations": [_location(finding["file"], base, region)],
        "relatedLocations": [_related(n, e, base) for n, e in enumerate(finding["evidence"])],
        "partialFingerprints": {"sockscan/v1": finding["fingerprint"]},
        "suppressions": [{"kind": _SUPPRESSIONS[suppressed], **why}] if suppressed else [],
        "properties": {
            "package": package["name"],
            "confidence": finding["confidence"],
            "status": finding["status"],
        },
    }


def _related(number: int, evidence: Evidence, base: _Base) -> Json:
    location = _location(evidence["file"], base, {"startLine": evidence["line"]})
    return {"id": number, "message": {"text": evidence["note"]}, **location}


def _location(file: str, base: _Base, region: dict[str, int]) -> Json:
    artifact = {"uri": quote(base.prefix + file), "uriBaseId": base.id}
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}
