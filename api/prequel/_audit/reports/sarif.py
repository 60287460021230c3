"""A scan as SARIF 2.1.0."""

import json
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from prequel.models.audit import Evidence, Finding, Package, Rule, Scan

SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_LEVELS = {"high": "error", "medium": "warning", "low": "note"}
# The scale by which GitHub's code scanning sorts security alerts.
_SECURITY_SEVERITIES = {"high": "8.0", "medium": "5.0", "low": "2.0"}
_SUPPRESSIONS = {"comment": "inSource", "baseline": "external"}

Json = dict[str, object]


def render(scan: Scan, rules: Sequence[Rule]) -> str:
    packages = {f"PACKAGE{number}": p for number, p in enumerate(scan["packages"], 1)}
    positions = {rule["id"]: position for position, rule in enumerate(rules)}
    notifications = [
        {"level": "warning", "message": {"text": f"{problem['path']}: {problem['message']}"}}
        for problem in scan["problems"]
    ]
    run = {
        "tool": {"driver": {"name": "sockscan", "rules": [_rule(rule) for rule in rules]}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "originalUriBaseIds": {base: _root(package) for base, package in packages.items()},
        "results": [
            _result(finding, positions[finding["rule"]], base, package)
            for base, package in packages.items()
            for finding in (*package["findings"], *package["suppressed"])
        ],
    }
    return json.dumps({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _root(package: Package) -> Json:
    root: Json = {"description": {"text": package["name"]}}
    source = Path(package["source"])
    if source.is_dir():
        root["uri"] = source.resolve().as_uri().rstrip("/") + "/"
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


def _result(finding: Finding, rule_index: int, base: str, package: Package) -> Json:
    region = {"startLine": finding["line"], "startColumn": finding["column"]}
    suppressed = finding["suppressed"]
    return {
        "ruleId": finding["rule"],
        "ruleIndex": rule_index,
        "level": _LEVELS[finding["severity"]],
        "message": {"text": f"{finding['message']} {finding['fix']}"},
        "locations": [_location(finding["file"], base, region)],
        "relatedLocations": [_related(n, e, base) for n, e in enumerate(finding["evidence"])],
        "partialFingerprints": {"sockscan/v1": finding["fingerprint"]},
        "suppressions": [{"kind": _SUPPRESSIONS[suppressed]}] if suppressed else [],
        "properties": {"package": package["name"], "confidence": finding["confidence"]},
    }


def _related(number: int, evidence: Evidence, base: str) -> Json:
    location = _location(evidence["file"], base, {"startLine": evidence["line"]})
    return {"id": number, "message": {"text": evidence["note"]}, **location}


def _location(file: str, base: str, region: dict[str, int]) -> Json:
    artifact = {"uri": quote(file), "uriBaseId": base}
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}
