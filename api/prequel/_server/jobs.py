"""Long work, run on a few threads, watched and cancelled by its id."""

import logging
import os
import secrets
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from prequel._errors import PrequelError
from prequel._server.errors import INTERNAL_MESSAGE, RequestError
from prequel._server.limits import LIMITS
from prequel.models.port import PortIssue
from prequel.models.service import Job, JobKind, JobProgress, JobResult, JobState

# These take minutes, so they have threads of their own and no deadline.
_UPKEEP_THREADS: dict[JobKind, int] = {"index": 1, "load": 4}
_FINISHED_JOBS_KEPT = 100
_NICENESS = 10
_log = logging.getLogger("prequel")


class _Cancelled(Exception):
    pass


class Task:
    """A job as its work sees it. Only the thread that runs it writes the outcome."""

    def __init__(self, kind: JobKind, redact: Callable[[str], str], subject: object) -> None:
        self.id = secrets.token_hex(12)
        self.kind = kind
        self.subject = subject
        """What it works on, for later requests about the same thing."""
        self.created = time.monotonic()
        self.state: JobState = "waiting"
        self.issues: list[PortIssue] = []
        self.failure: PrequelError | None = None
        self.finished: Future[None] = Future()
        """A future, so that both a thread and the event loop can wait for it."""
        self._redact = redact
        self._result = JobResult()
        self._progress = JobProgress(stage="", done=0, total=0)
        self._deadline = float("inf")
        self._cancelled = False
        self._cancelled_because: PrequelError | None = None
        self._starting = threading.Lock()

    def progress(self, stage: str, done: int, total: int) -> None:
        """The `Progress` to give the library. It is also how the work is stopped."""
        if self._cancelled:
            raise _Cancelled
        if time.monotonic() > self._deadline:
            minutes = LIMITS["job_seconds"] // 60
            raise PrequelError(f"stopped after {minutes} minutes; the command line has no limit")
        if stage:
            self._progress = JobProgress(stage=stage, done=done, total=total)

    def cancel(self, because: PrequelError | None = None) -> None:
        """A client that cancels its own job needs no reason."""
        with self._starting:
            self._cancelled_because = because
            self._cancelled = True
            if self.state == "waiting":
                self._finish("cancelled", because)

    def snapshot(self) -> Job:
        return Job(
            id=self.id,
            kind=self.kind,
            state=self.state,
            progress=self._progress,
            error=self._redact(str(self.failure)) if self.failure else None,
            result=self._result,
        )

    def run(self, work: "Work") -> None:
        with self._starting:
            if self._cancelled:
                return
            self.state = "running"
        if self.kind not in _UPKEEP_THREADS:
            self._deadline = time.monotonic() + LIMITS["job_seconds"]
        try:
            self._result = work(self)
            self._finish("done")
        except _Cancelled:
            self._finish("cancelled", self._cancelled_because)
        except PrequelError as error:
            self._finish("failed", error)
        except OSError as error:
            self._finish("failed", RequestError("internal", str(error)))
        except Exception:
            _log.exception("a %s job crashed", self.kind)
            self._finish("failed", RequestError("internal", INTERNAL_MESSAGE))

    def _finish(self, state: JobState, failure: PrequelError | None = None) -> None:
        self.failure = failure
        self.state = state
        self.finished.set_result(None)


Work = Callable[[Task], JobResult]


def _yield_to_requests() -> None:
    # On Linux a priority belongs to one thread, and the native workers that it starts inherit it.
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(_NICENESS)


class Jobs:
    def __init__(self, redact: Callable[[str], str]) -> None:
        self._redact = redact
        self._tasks: dict[str, Task] = {}
        self._stopping = False
        self._lock = threading.Lock()
        self._workers = ThreadPoolExecutor(LIMITS["running_jobs"], "job", _yield_to_requests)
        self._upkeep = {
            kind: ThreadPoolExecutor(threads, kind, _yield_to_requests)
            for kind, threads in _UPKEEP_THREADS.items()
        }

    def start(
        self,
        kind: JobKind,
        work: Work,
        clean_up: Callable[[], None] = lambda: None,
        subject: object = None,
    ) -> Task:
        """Queue `work`. `clean_up` is called however it ends, also if it is refused."""
        task = Task(kind, self._redact, subject)
        with self._lock:
            full = kind not in self._upkeep and self._waiting() >= LIMITS["waiting_jobs"]
            if full or self._stopping:
                clean_up()
                raise RequestError(
                    "busy", "the server takes no more jobs now; try again in a minute"
                )
            self._forget_old(kind)
            self._tasks[task.id] = task
        pool = self._upkeep.get(kind, self._workers)
        pool.submit(task.run, work).add_done_callback(lambda _: clean_up())
        return task

    def find(self, job: str) -> Task:
        if task := self._tasks.get(job):
            return task
        raise RequestError("not-found", "no such job; jobs are forgotten when the server restarts")

    def is_busy_with(self, subject: object) -> bool:
        with self._lock:
            tasks = self._tasks.values()
            return any(task.subject == subject and not task.finished.done() for task in tasks)

    def stop(self) -> None:
        """Cancel every job, and take no more."""
        message = "the server was stopped before this was done; start it, and try again"
        with self._lock:
            self._stopping = True
            for task in self._tasks.values():
                task.cancel(RequestError("busy", message))

    def close(self) -> None:
        self.stop()
        for pool in (self._workers, *self._upkeep.values()):
            pool.shutdown()

    def _waiting(self) -> int:
        tasks = self._tasks.values()
        return sum(task.state == "waiting" and task.kind not in self._upkeep for task in tasks)

    def _forget_old(self, kind: JobKind) -> None:
        tasks = self._tasks.values()
        finished = [task for task in tasks if task.kind == kind and task.finished.done()]
        for task in finished[:-_FINISHED_JOBS_KEPT]:
            del self._tasks[task.id]
