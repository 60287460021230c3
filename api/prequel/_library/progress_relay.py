"""Joins the progress of the engine and of the builds that it runs on a thread of its own."""

import threading
from concurrent.futures import CancelledError

from prequel._library.progress import Progress


class ProgressRelay:
    """A `Progress` that calls the user's only on the user's thread, and cancels on every thread."""

    def __init__(self, progress: Progress | None) -> None:
        self._progress = progress
        self._thread = threading.current_thread()
        self._elsewhere: tuple[str, int, int] | None = None
        self._polls_since = 0
        self._is_cancelled = False

    def __call__(self, stage: str, done: int, total: int) -> None:
        if threading.current_thread() is not self._thread:
            if self._is_cancelled:
                raise CancelledError
            self._elsewhere, self._polls_since = (stage, done, total), 0
            return
        # Both threads report at the same rate, so a build that misses a few turns has ended.
        self._polls_since += 1
        latest = self._elsewhere if self._polls_since <= 3 else None
        try:
            if self._progress:
                self._progress(*(latest or (stage, done, total)))
        except BaseException:
            self._is_cancelled = True
            raise
