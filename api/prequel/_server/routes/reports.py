"""Porting a driver, and the reports that this saves."""

from typing import Annotated

from fastapi import APIRouter, Form, UploadFile
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field

from prequel._library.fix import port_and_fix
from prequel._library.port import DEFAULT_LIMIT, port
from prequel._server.jobs import Task
from prequel._server.routes.parameters import Line, Offset, PageSize
from prequel._server.service import TheRepository, TheService
from prequel._server.uploads import Upload, read_log
from prequel.models.port import PortReport
from prequel.models.service import Job, JobResult, ReportEntry, SavedReport

router = APIRouter(tags=["port"])

_FILES_IN_TITLE = 3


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


@router.post("/repositories/{repository}/ports", status_code=202)
def start_port(
    service: TheService,
    served: TheRepository,
    request: Annotated[PortRequest, Form(media_type="multipart/form-data")],
) -> Job:
    """The job streams issues as it solves them, and its result names the saved report."""
    log = read_log(request.log)
    upload = Upload(request.files)

    def work(task: Task) -> JobResult:
        solve = port_and_fix if request.files and request.fix else port
        report = solve(
            served.repository,
            log,
            source=upload.folder if request.files else None,
            from_revision=request.from_revision or None,
            to_revision=request.to_revision or None,
            exclude=request.exclude,
            limit=request.limit,
            on_issue=lambda issue: task.issues.append(service.redact.result(issue)),
            progress=task.progress,
        )
        report = service.redact.result(report)
        report["warnings"] = [service.redact(warning) for warning in report["warnings"]]
        title = request.title or _title(report)
        return JobResult(report=service.reports.save(served.name, title, report))

    return service.jobs.start("port", work, upload.delete).snapshot()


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


def _title(report: PortReport) -> str:
    locations = (location for issue in report["issues"] for location in issue["locations"])
    names = list(dict.fromkeys(location["file"].rpartition("/")[2] for location in locations))
    more = " and more" if len(names) > _FILES_IN_TITLE else ""
    return ", ".join(names[:_FILES_IN_TITLE]) + more or "Build log"
