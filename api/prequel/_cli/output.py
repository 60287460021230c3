"""Where commands write: results to stdout, progress and warnings to stderr."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from prequel._cli.progress import CLEAR_LINE, ProgressDisplay
from prequel._library.json_text import indented
from prequel._library.progress import Progress

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_CONTROLS = dict.fromkeys((*range(32), *range(127, 160)), "�")
_CONTROLS.update({9: "\t", 10: "\n", 13: ""})


class _PatientStream(io.FileIO):
    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            # Nothing more can be written, not even by the interpreter's last flush.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            if not isinstance(error, BrokenPipeError):
                raise
            return super().write(data)


def outlast_readers() -> None:
    """A reader that leaves early, as `head` does, changes neither the work nor the exit status."""
    for name, errors in (("stdout", "replace"), ("stderr", "backslashreplace")):
        old = getattr(sys, name)
        if isinstance(old, io.TextIOWrapper):
            raw = io.BufferedWriter(_PatientStream(old.fileno(), "w", closefd=False))
            by_line = old.line_buffering or old.write_through
            setattr(sys, name, io.TextIOWrapper(raw, old.encoding, errors, line_buffering=by_line))


def printable(text: str) -> str:
    """Text from a log, a commit or a source file, unable to steer the terminal."""
    return text.translate(_CONTROLS)


def print_json(result: object) -> None:
    print(indented(result), end="")


def warn(message: str) -> None:
    say(f"warning: {message}")


def say(message: str) -> None:
    """Tell the user something that is no result, in place of any progress on that line."""
    clear = CLEAR_LINE if sys.stderr.isatty() else ""
    print(clear + printable(message), file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Show the progress of slow work on stderr. Quick work shows nothing."""
    display = ProgressDisplay(sys.stderr)
    try:
        yield display.update
    finally:
        display.close()
