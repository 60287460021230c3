"""The bounds on long work, with work that the tests hold up themselves."""

import asyncio
import threading

import pytest

from prequel import PrequelError
from prequel._server import upkeep
from prequel._server.errors import RequestError
from prequel._server.jobs import Jobs
from prequel._server.limits import LIMITS
from prequel._server.routes import jobs as routes
from support.server import eventually


@pytest.fixture
def jobs():
    jobs = Jobs(lambda message: message.replace("/private/", ""))
    yield jobs
    jobs.close()


def endless(task):
    while True:
        task.progress("Spinning", 1, 2)
        threading.Event().wait(0.01)


def ended(task):
    task.finished.result(60)
    return task.snapshot()


def test_few_jobs_run_more_wait_and_the_rest_are_refused(jobs):
    running = [jobs.start("query", endless) for _ in range(LIMITS["running_jobs"])]
    eventually(lambda: all(task.snapshot()["progress"]["done"] for task in running))
    waiting = [jobs.start("query", endless) for _ in range(LIMITS["waiting_jobs"])]
    cleaned = []
    with pytest.raises(RequestError, match="takes no more jobs"):
        jobs.start("port", endless, lambda: cleaned.append("upload"))
    assert cleaned == ["upload"]
    assert ended(jobs.start("index", lambda task: {}))["state"] == "done"
    assert {task.state for task in waiting} == {"waiting"}

    waiting[0].cancel()
    assert waiting[0].state == "cancelled"
    running[0].cancel()
    assert ended(running[0])["state"] == "cancelled"
    eventually(lambda: waiting[1].state == "running")


def test_a_job_that_the_server_stops_says_so(jobs):
    cancelled = jobs.start("port", endless)
    cancelled.cancel()
    stopped = [jobs.start("port", endless, subject="report") for _ in range(3)]
    assert ended(cancelled)["error"] is None
    assert jobs.is_busy_with("report") and not jobs.is_busy_with("another")
    jobs.stop()
    assert all("the server was stopped" in ended(task)["error"] for task in stopped)
    assert not jobs.is_busy_with("report")


def test_a_stream_tells_of_the_end_without_waiting_for_its_next_look(jobs, monkeypatch):
    monkeypatch.setattr(routes, "_PROGRESS_SECONDS", None)
    task = jobs.start("query", endless)

    async def states():
        stream = routes.stream_job(task)
        first = await anext(stream)
        asyncio.get_running_loop().call_soon(task.cancel)
        return [event["job"]["state"] for event in (first, *[it async for it in stream])]

    first, last = asyncio.run(asyncio.wait_for(states(), 60))
    assert first in ("waiting", "running") and last == "cancelled"


def test_a_job_is_stopped_at_the_time_limit(jobs, monkeypatch):
    monkeypatch.setitem(LIMITS, "job_seconds", 0)
    assert "the command line has no limit" in ended(jobs.start("query", endless))["error"]


@pytest.mark.parametrize(
    ("error", "told"),
    [(PrequelError("/private/a.c is bad"), "a.c is bad"), (KeyError("x"), "internal error")],
)
def test_a_failure_is_told_without_the_servers_details(jobs, error, told):
    def fail(task):
        raise error

    assert ended(jobs.start("audit", fail))["error"].startswith(told)


def test_nothing_is_answered_from_an_index_that_is_behind(jobs, monkeypatch):
    monkeypatch.setattr(upkeep, "_PATIENCE_SECONDS", 0)
    head, may_finish = ["one"], threading.Semaphore(0)
    index = upkeep.Upkeep(
        jobs, "index", "the index", lambda: head[0], lambda _: may_finish.acquire(timeout=60)
    )
    for head[0] in ("one", "two"):
        with pytest.raises(RequestError, match="the index is being built"):
            index.require()
        readiness = index.readiness()
        assert readiness["state"] == "building"
        may_finish.release()
        ended(jobs.find(readiness["job"]["id"]))
        index.require()
        assert index.readiness() == {"state": "ready", "job": None}
