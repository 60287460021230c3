"""Keeps derived data, such as an index, level with its source, so that no answer is stale."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import wait

from prequel._library.progress import Progress
from prequel._server.errors import RequestError
from prequel._server.jobs import Jobs, Task
from prequel.models.service import JobKind, JobResult, Readiness

# A small update is over by then, and the request is answered as if nothing had happened.
_PATIENCE_SECONDS = 2.0


class Upkeep:
    def __init__(
        self,
        jobs: Jobs,
        kind: JobKind,
        name: str,
        version: Callable[[], object],
        update: Callable[[Progress], object],
        after: "Upkeep | None" = None,
    ) -> None:
        """`version` is cheap and changes when the source does; `update` catches up with it."""
        self._jobs = jobs
        self._kind = kind
        self._name = name
        self._version = version
        self._update = update
        self._after = after
        self._reached: object = None
        self._task: Task | None = None
        self._lock = threading.Lock()

    def refresh(self) -> Task:
        """The update under way, or a new one."""
        with self._lock:
            if self._task is None or self._task.finished.done():
                self._task = self._jobs.start(self._kind, self._run)
            return self._task

    def require(self) -> None:
        """Return once the data is current, or raise the reason why it is not."""
        if self._is_current():
            return
        if self._after:
            self._after.require()
        task = self.refresh()
        wait([task.finished], max(0, task.created + _PATIENCE_SECONDS - time.monotonic()))
        if task.failure:
            raise task.failure
        if not self._is_current():
            message = f"{self._name} is being built; try again when that is done"
            raise RequestError("index-not-ready", message)

    def forget(self) -> None:
        """The data has been lost, though its source is the same."""
        self._reached = None

    def readiness(self) -> Readiness:
        if self._is_current():
            return Readiness(state="ready", job=None)
        if (task := self._task) and task.state in ("failed", "cancelled"):
            return Readiness(state="failed", job=task.snapshot())
        return Readiness(state="building", job=self.refresh().snapshot())

    def _is_current(self) -> bool:
        return self._reached is not None and self._reached == self._version()

    def _run(self, task: Task) -> JobResult:
        version = None
        # The source may change during an update.
        while version != (version := self._version()):
            self._update(task.progress)
        self._reached = version
        return JobResult()
