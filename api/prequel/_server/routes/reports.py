"""Porting a driver, and the reports that this saves."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field

from prequel._library.port import DEFAULT_LIMIT
from prequel._server.jobs import Task
from prequel._server.porting import Inputs, Options, run_port
from prequel._server.routes.parameters import Line, Offset, PageSize
from prequel._server.service import Service, TheRepository, TheService
from prequel._server.titles import report_title
from prequel._server.uploads import packed, read_log
from prequel.models.service import Job, JobResult, ReportEntry, SavedReport

router = APIRouter(tags=["port"])

_PATCH = "text/x-diff"


class PortRequest(BaseModel):
    # An option of the command line that is not here, such as `build`, must not seem to work.
    model_config = ConfigDict(extra="forbid")

    log: UploadFile
    files: list[UploadFile] = Field([], description="The driver, each named by its relative path.")
    from_revision: Line | None = None
    to_revision: Line | None = None
    exclude: list[Line] = Field([], max_length=100)
    limit: int = Field(DEFAULT_LIMIT, ge=1, le=50, description="Commits for each issue.")
    fix: bool = Field(True, description="Whether to write a patch, when there are files.")
    title: Line | None = None


class RerunRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    repository: Line | None = Field(None, description="By default the report's own.")
    from_revision: Line | None = None
    to_revision: Line | None = None


@router.post("/repositories/{repository}/ports", status_code=202)
def start_port(
    service: TheService,
    served: TheRepository,
    request: Annotated[PortRequest, Form(media_type="multipart/form-data")],
) -> Job:
    """The job streams issues as it solves them, and its result names the saved report."""
    options = Options(
        served.name,
        request.from_revision or None,
        request.to_revision or None,
        request.exclude,
        request.limit,
        request.fix,
    )
    inputs = Inputs(read_log(request.log), packed(request.files), options)
    return _start(service, inputs, request.title)


@router.post("/reports/{report}/reruns", status_code=202)
def rerun_port(service: TheService, report: str, request: RerunRequest) -> Job:
    """Port the same log and driver between other versions. The result is a new report."""
    saved, inputs = service.reports.load(report), service.reports.inputs(report)
    options = replace(
        inputs.options,
        repository=service.served(request.repository or saved["repository"]).name,
        from_revision=request.from_revision or None,
        to_revision=request.to_revision or None,
    )
    return _start(service, replace(inputs, options=options), saved["title"])


@router.get("/reports")
def list_reports(
    service: TheService, offset: Offset = 0, limit: PageSize = 20
) -> list[ReportEntry]:
    """Newest first."""
    return service.reports.newest(offset, limit)


@router.get("/reports/{report}", response_model=SavedReport)
def get_report(service: TheService, report: str) -> JSONResponse:
    # As it was saved: checking it against today's model would lose an earlier release's reports.
    return JSONResponse(service.reports.load(report))


@router.get(
    "/reports/{report}/patch", response_class=Response, responses={200: {"content": {_PATCH: {}}}}
)
def download_patch(service: TheService, report: str) -> Response:
    """The bytes that `prequel port --patch` writes, in the driver's own encoding."""
    headers = {"Content-Type": _PATCH, "Content-Disposition": 'attachment; filename="port.patch"'}
    return Response(service.reports.patch(report), headers=headers)


@router.delete("/reports/{report}", status_code=204)
def delete_report(service: TheService, report: str) -> None:
    service.reports.delete(report)


@router.put("/reports/{report}/ticks/{issue}")
def tick_issue(service: TheService, report: str, issue: int) -> ReportEntry:
    """`issue` is a position in the report, from 0."""
    return service.reports.set_ticked(report, issue, True)


@router.delete("/reports/{report}/ticks/{issue}")
def untick_issue(service: TheService, report: str, issue: int) -> ReportEntry:
    return service.reports.set_ticked(report, issue, False)


def _start(service: Service, inputs: Inputs, title: str | None) -> Job:
    def work(task: Task) -> JobResult:
        outcome = run_port(service, inputs, task)
        name = title or report_title(outcome.report["issues"])
        return JobResult(report=service.reports.save(name, inputs, outcome))

    return service.jobs.start("port", work).snapshot()
