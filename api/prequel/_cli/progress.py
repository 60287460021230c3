"""A one-line progress display with the time remaining."""

import time
from typing import TextIO

QUIET_SECONDS = 1.0
TERMINAL_INTERVAL = 0.1
LOG_INTERVAL = 15.0
CLEAR_LINE = "\r\x1b[K"


def describe(stage: str, done: int, total: int, rate: float) -> str:
    if not total:
        return f"{stage}: {done:,}" if done else stage
    line = f"{stage}: {done:,} of {total:,} ({done / total:.0%})"
    if rate > 0 and done < total:
        minutes, seconds = divmod(round((total - done) / rate), 60)
        line += f", {minutes}:{seconds:02} left"
    return line


class ProgressDisplay:
    """Redraws one line on a terminal, and writes a line now and then to anything else."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._terminal = stream.isatty()
        self._due = time.monotonic() + QUIET_SECONDS
        self._drawn = False
        self._stage = ""
        self._stage_start = (0.0, 0)

    def update(self, stage: str, done: int, total: int) -> None:
        now = time.monotonic()
        if stage != self._stage:
            self._stage, self._stage_start = stage, (now, done)
        if not stage or now < self._due:
            return
        started, done_at_start = self._stage_start
        rate = (done - done_at_start) / (now - started) if now > started else 0.0
        line = describe(stage, done, total, rate)
        self._stream.write(CLEAR_LINE + line if self._terminal else line + "\n")
        self._stream.flush()
        self._drawn = True
        self._due = now + (TERMINAL_INTERVAL if self._terminal else LOG_INTERVAL)

    def close(self) -> None:
        if self._terminal and self._drawn:
            self._stream.write(CLEAR_LINE)
            self._stream.flush()
