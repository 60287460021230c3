"""What only the HTTP API has: errors, limits, jobs, served repositories and saved reports."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from prequel.models.audit import StoredScan
from prequel.models.check import CheckReport
from prequel.models.port import PortIssue, PortReport
from prequel.models.query import QueryFault, QueryResults

ErrorCode = Literal[
    "bad-input",
    "token-needed",
    "forbidden",
    "not-found",
    "index-not-ready",
    "outdated",
    "too-large",
    "invalid-request",
    "busy",
    "internal",
    "search-unavailable",
]
JobKind = Literal["index", "load", "port", "query", "audit", "check"]
JobState = Literal["waiting", "running", "done", "failed", "cancelled"]


class Refusal(TypedDict):
    """The body of every error response. `message` is ready to show."""

    code: ErrorCode
    message: str


class Health(TypedDict):
    status: Literal["ok"]


class Limits(TypedDict):
    upload_bytes: int
    upload_files: int
    log_bytes: int
    json_bytes: int
    running_jobs: int
    waiting_jobs: int
    job_seconds: int
    search_results: int
    """How far the pages of a search reach."""


class ServiceInfo(TypedDict):
    version: str
    search: Literal["sqlite", "elasticsearch"]
    limits: Limits
    kernels: list[str]
    """Besides a repository's revisions, these can be given as versions. Oldest first."""
    learnt: list[str]
    """The names of the learnt files that every port uses."""


class JobProgress(TypedDict):
    stage: str
    done: int
    total: int
    """0 if unknown."""


class JobResult(TypedDict, total=False):
    """Empty until the job is done. A port then has `report`, and an audit `scan`."""

    report: str
    scan: int
    query: QueryResults
    check: CheckReport
    title: str
    """What a check's driver was called when it was sent."""


class Job(TypedDict):
    """`index` builds a repository's index, and `load` feeds the search back end."""

    id: str
    kind: JobKind
    state: JobState
    progress: JobProgress
    error: str | None
    """Why it failed, or why the server itself cancelled it."""
    result: JobResult


class JobChanged(TypedDict):
    type: Literal["job"]
    job: Job


class IssueSolved(TypedDict):
    """Issues come as they are solved, without fixes. The saved report has their final order."""

    type: Literal["issue"]
    issue: PortIssue


JobEvent = JobChanged | IssueSolved


class Readiness(TypedDict):
    state: Literal["ready", "building", "failed"]
    job: Job | None
    """The job that is building, or that failed or was cancelled."""


class ServedRepository(TypedDict):
    name: str
    commits: int | None
    """How many are indexed, once the index is ready."""
    index: Readiness
    search: Readiness


class QueryCheck(TypedDict):
    error: QueryFault | None


class ReportEntry(TypedDict):
    id: str
    repository: str
    """Empty for a port between served kernels alone."""
    title: str
    created: int
    """Seconds since 1970."""
    source: str
    """The version that the driver was written for."""
    target: str
    issue_count: int
    ticked: list[int]
    """The positions, from 0, of the issues that are ticked off."""


class PortOptions(TypedDict):
    """What a report was made with. Versions are as the client named them."""

    repository: str | None
    from_revision: str | None
    to_revision: str | None
    exclude: list[str]
    limit: int
    fix: bool
    choices: dict[str, str]
    """For a fix's id, `skip` or one of its ways."""
    log_target: NotRequired[str]
    """The version that the log was first sent for, if this run is for another."""


class SavedReport(ReportEntry):
    report: PortReport
    options: PortOptions | None
    """None if the log and the driver were not kept, so that the port cannot run again."""
    edition: str
    """Differs whenever a choice has changed the report."""
    is_changing: bool
    """A choice is being made, so another edition will follow."""
    commits: list[str]
    """The subjects of the patch as a series. Reports of earlier releases have none."""


class ListedScan(StoredScan):
    """With these, a scan that found nothing can be told from one that read nothing."""

    files: int
    not_analysed: int
