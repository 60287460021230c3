"""Small phrases that the reports of issues share."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from prequel.models.check import Caution
    from prequel.models.reduce import Issue, Location


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def issue_name(issue: Issue) -> str:
    """`container.symbol`, or the symbol alone."""
    return ".".join(filter(None, (issue["container"], issue["symbol"]))) or "(unnamed)"


def place_of(location: Location) -> str:
    return f"{location['file']}:{location['line']}"


def caution_text(caution: Caution) -> str:
    if not caution["replacement"]:
        return caution["summary"]
    since = f", which {caution['since']} already has" if caution["since"] else ""
    return f"{caution['summary']} Use {caution['replacement']}{since}."
