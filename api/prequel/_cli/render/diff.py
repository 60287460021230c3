"""Hunks of a diff, in colour."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from prequel._cli.styles import styled

if TYPE_CHECKING:
    from prequel.models.history import DiffHunk, DiffLine

_TAB_WIDTH = 8
_LOOKS = {"context": (" ", ""), "removed": ("-", "red"), "added": ("+", "green")}


def render_hunks(
    hunks: Sequence[DiffHunk],
    *,
    indent: int = 0,
    max_lines: int | None = None,
    reverse: bool = False,
    paint: Callable[[str, str], str] = styled,
) -> str:
    """At most `max_lines` lines and a count of the rest. `reverse` shows the change undone."""
    lines = [line for hunk in hunks for line in _lines(_reversed(hunk) if reverse else hunk, paint)]
    if max_lines is not None and len(lines) > max_lines + 1:
        lines[max_lines:] = [paint(f"… {len(lines) - max_lines} more lines", "dim")]
    return "\n".join(" " * indent + line for line in lines)


def _lines(hunk: DiffHunk, paint: Callable[[str, str], str]) -> Iterator[str]:
    position = f"@@ -{hunk['old_start']} +{hunk['new_start']} @@"
    yield paint(position, "cyan") + paint(f" {hunk['heading']}".rstrip(), "dim")
    for line in hunk["lines"]:
        sign, style = _LOOKS[line["kind"]]
        yield paint(sign + line["text"].expandtabs(_TAB_WIDTH), style)


def _reversed(hunk: DiffHunk) -> DiffHunk:
    lines: list[DiffLine] = []
    for is_context, group in groupby(hunk["lines"], lambda line: line["kind"] == "context"):
        run = list(group)
        if not is_context:
            added = [line["text"] for line in run if line["kind"] == "added"]
            removed = [line["text"] for line in run if line["kind"] == "removed"]
            run = [{"kind": "removed", "text": text} for text in added]
            run += [{"kind": "added", "text": text} for text in removed]
        lines += run
    return {**hunk, "old_start": hunk["new_start"], "new_start": hunk["old_start"], "lines": lines}
