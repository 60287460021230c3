"""Reduces a build log to its root causes, with no history."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from prequel._native import reduce

if TYPE_CHECKING:
    from prequel.models.reduce import Reduction


def reduce_log(
    log: str | Path | bytes, *, source: Path | None = None, backport: bool = False
) -> Reduction:
    """The issues of a log: its path, `-` for standard input, or its bytes.

    `source` is the driver's folder. Without it, only the excerpts in the log are used.
    `backport` turns the queries round, for a build against an older kernel.
    """
    return reduce.reduce(log, source, backport)
