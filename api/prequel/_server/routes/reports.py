"""Porting a driver, and the reports that this saves."""

import re
from email.headerregistry import Address
from typing import Annotated

from fastapi import APIRouter, Form, Query, Response, UploadFile
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field

from prequel._errors import PrequelError
from prequel._library.choices import check_choices
from prequel._library.port import DEFAULT_LIMIT
from prequel._library.series import mailbox
from prequel._server.jobs import Task
from prequel._server.porting import Inputs
from prequel._server.reruns import between, run_saved, start_report
from prequel._server.routes.parameters import Line, Offset, PageSize
from prequel._server.service import TheRepository, TheService
from prequel._server.uploads import packed, read_log
from prequel.models.service import Job, JobResult, PortOptions, ReportEntry, SavedReport

router = APIRouter(tags=["port"])

_PATCH = "text/x-diff"
_MAILBOX = "application/mbox"
_EMAIL = re.compile(r"[\w+'-]+(\.[\w+'-]+)*@[\w-]+(\.[\w-]+)*", re.ASCII)

Edition = Annotated[
    Line | None, Query(description="The report's `edition`. If it has changed, the answer is 412.")
]


class _Port(BaseModel):
    # An option of the command line that is not here, such as `build`, must not seem to work.
    model_config = ConfigDict(extra="forbid")

    files: list[UploadFile] = Field([], description="The driver, each named by its relative path.")
    from_revision: Line | None = None
    to_revision: Line | None = None
    exclude: list[Line] = Field([], max_length=100)
    limit: int = Field(DEFAULT_LIMIT, ge=1, le=50, description="Commits for each issue.")
    fix: bool = Field(True, description="Whether to write a patch, when there are files.")
    title: Line | None = None


class PortRequest(_Port):
    log: UploadFile


class AnyPortRequest(_Port):
    log: UploadFile | None = Field(None, description="With none, issues are found in the source.")
    repository: Line | None = Field(None, description="Not needed between two served kernels.")


class RerunRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    from_revision: Line | None = None
    to_revision: Line | None = None


class Choice(BaseModel):
    model_config = ConfigDict(extra="forbid")

    fix: Line = Field(description="Its `id`.")
    way: Line | None = Field(
        description="`skip`, an alternative's `way`, or null to undo a choice."
    )


@router.post("/repositories/{repository}/ports", status_code=202)
def start_port(
    service: TheService,
    served: TheRepository,
    request: Annotated[PortRequest, Form(media_type="multipart/form-data")],
) -> Job:
    """The job streams issues as it solves them, and its result names the saved report."""
    return start_report(service, _inputs(request, served.name), request.title)


@router.post("/ports", status_code=202)
def start_any_port(
    service: TheService, request: Annotated[AnyPortRequest, Form(media_type="multipart/form-data")]
) -> Job:
    """As a repository's own route, but the repository and the log are optional."""
    service.repository(request.repository)
    if request.log is None and not request.files:
        raise PrequelError("a port needs a build log, the driver's files, or both")
    return start_report(service, _inputs(request, request.repository or None), request.title)


@router.post("/reports/{report}/reruns", status_code=202)
def rerun_port(service: TheService, report: str, request: RerunRequest) -> Job:
    """Port the same driver between other versions. The result is a new report.

    For another target than the log's, the issues are found from the source.
    """
    inputs, saved = service.reports.inputs(report), service.reports.load(report)
    versions = request.from_revision or None, request.to_revision or None
    return start_report(service, between(inputs, saved, *versions), saved["title"])


@router.post("/reports/{report}/choices", status_code=202)
def choose_fix(service: TheService, report: str, choice: Choice) -> Job:
    """Skip a fix, or make it in another way. The job makes the report and its patch anew."""
    saved = service.reports.load(report)
    if saved["options"] is None or "patch" not in saved["report"]:
        raise PrequelError("this report has no fixes that can be changed; port the driver again")
    if choice.way is not None:
        check_choices({choice.fix: choice.way}, saved["report"])

    def work(task: Task) -> JobResult:
        with service.reports.revising:
            inputs = service.reports.inputs(report)
            chosen = inputs.options["choices"] | {choice.fix: choice.way}
            inputs.options["choices"] = {fix: way for fix, way in chosen.items() if way}
            service.reports.revise(report, inputs.options, run_saved(service, inputs, task))
        return JobResult(report=report)

    return service.jobs.start("port", work, subject=report).snapshot()


@router.get("/reports")
def list_reports(
    service: TheService, offset: Offset = 0, limit: PageSize = 20
) -> list[ReportEntry]:
    """Newest first."""
    return service.reports.newest(offset, limit)


@router.get("/reports/{report}", response_model=SavedReport)
def get_report(service: TheService, report: str) -> JSONResponse:
    # As it was saved: checking it against today's model would lose an earlier release's reports.
    return JSONResponse(service.reports.load(report, service.jobs.is_busy_with(report)))


@router.get(
    "/reports/{report}/patch", response_class=Response, responses={200: {"content": {_PATCH: {}}}}
)
def download_patch(service: TheService, report: str, edition: Edition = None) -> Response:
    """The bytes that `prequel port --patch` writes, in the driver's own encoding."""
    headers = {"Content-Type": _PATCH, "Content-Disposition": 'attachment; filename="port.patch"'}
    return Response(service.reports.patch(report, edition), headers=headers)


@router.get(
    "/reports/{report}/commits",
    response_class=Response,
    responses={200: {"content": {_MAILBOX: {}}}},
)
def download_commits(
    service: TheService, report: str, name: Line, email: Line, edition: Edition = None
) -> Response:
    """The patch as a series for `git am`, by that author. Paths start at the driver's folder."""
    # Mail would decode a name with "=?" in it into any text at all.
    if not name.strip() or not name.isprintable() or "=?" in name or not _EMAIL.fullmatch(email):
        raise PrequelError("commits need their author's name and a plain email address")
    author = str(Address(name.strip(), addr_spec=email))
    headers = {"Content-Type": _MAILBOX, "Content-Disposition": 'attachment; filename="port.mbox"'}
    return Response(mailbox(service.reports.commits(report, edition), author), headers=headers)


@router.delete("/reports/{report}", status_code=204)
def delete_report(service: TheService, report: str) -> None:
    service.reports.delete(report)


@router.put("/reports/{report}/ticks/{issue}")
def tick_issue(
    service: TheService, report: str, issue: int, edition: Edition = None
) -> ReportEntry:
    """`issue` is a position in the report, from 0."""
    return service.reports.set_ticked(report, issue, True, edition)


@router.delete("/reports/{report}/ticks/{issue}")
def untick_issue(
    service: TheService, report: str, issue: int, edition: Edition = None
) -> ReportEntry:
    return service.reports.set_ticked(report, issue, False, edition)


def _inputs(request: PortRequest | AnyPortRequest, repository: str | None) -> Inputs:
    options = PortOptions(
        repository=repository,
        from_revision=request.from_revision or None,
        to_revision=request.to_revision or None,
        exclude=request.exclude,
        limit=request.limit,
        fix=request.fix,
        choices={},
    )
    log = None if request.log is None else read_log(request.log)
    return Inputs(log, packed(request.files), options)
