from typing_extensions import TypedDict

from prequel.models.audit import (
    Connection,
    Evidence,
    Finding,
    Framework,
    Problem,
    Requirement,
    Rule,
)

class Report(TypedDict):
    lines: int
    indicators: dict[str, int]
    findings: list[Finding]
    connections: list[Connection]
    unmodelled: list[Evidence]
    frameworks: list[Framework]
    profile: list[Requirement] | None
    problems: list[Problem]

def scan(
    code: list[tuple[str, bytes]],
    other: list[tuple[str, bytes]],
    indicators: list[str],
    openssl: int,
    profile: bool,
) -> Report: ...
def rules() -> list[Rule]: ...
