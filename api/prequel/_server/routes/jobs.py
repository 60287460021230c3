"""Watching and cancelling long work."""

import asyncio
from collections.abc import AsyncIterable
from typing import Annotated

from fastapi import APIRouter, Depends
from fastapi.sse import EventSourceResponse

from prequel._server.jobs import Task
from prequel._server.service import TheService
from prequel.models.service import IssueSolved, Job, JobChanged, JobEvent

router = APIRouter(prefix="/jobs", tags=["jobs"])

# Progress is sent at most this often. The end is sent at once.
_PROGRESS_SECONDS = 0.05


async def _task(service: TheService, job: str) -> Task:
    return service.jobs.find(job)


TheTask = Annotated[Task, Depends(_task)]


@router.get("/{job}")
async def get_job(task: TheTask) -> Job:
    return task.snapshot()


@router.delete("/{job}", status_code=202)
async def cancel_job(task: TheTask) -> Job:
    """Ask the job to stop. Its state becomes `cancelled` when it has."""
    task.cancel()
    return task.snapshot()


@router.get("/{job}/events", response_class=EventSourceResponse)
async def stream_job(task: TheTask) -> AsyncIterable[JobEvent]:
    """Every issue solved so far, then each change. The last event is the finished job."""
    issues_sent = 0
    last_sent = None
    end = asyncio.wrap_future(task.finished)
    while True:
        # Read in this order, so that nothing can happen after the last look.
        finished = task.finished.done()
        job = task.snapshot()
        for issue in task.issues[issues_sent:]:
            issues_sent += 1
            yield IssueSolved(type="issue", issue=issue)
        if job != last_sent:
            last_sent = job
            yield JobChanged(type="job", job=job)
        if finished:
            return
        await asyncio.wait([end], timeout=_PROGRESS_SECONDS)
