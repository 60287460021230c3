"""What a driver did in a booted kernel, beside what it did in the old one."""

from typing import Literal

from typing_extensions import TypedDict

BootVerdict = Literal["same", "differs", "not-run"]


class SourceLine(TypedDict):
    file: str
    line: int
    """In the patched file."""


class PatchCoverage(TypedDict):
    """The changed lines that became machine code, and how many of them ran."""

    lines: int
    ran: int
    not_run: list[SourceLine]


class Boot(TypedDict):
    kernel: str
    verdict: BootVerdict
    differences: list[str]
    reason: str | None
    """Why nothing could be compared, if the verdict is `not-run`."""
    notes: list[str]
    """What limits the verdict, such as a module that loads on neither kernel."""
    coverage: PatchCoverage | None
    """None if nothing was changed or run, or if it could not be measured."""
