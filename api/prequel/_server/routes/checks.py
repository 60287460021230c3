"""Foreseeing a driver's issues from its source alone."""

from typing import Annotated

from fastapi import APIRouter, Form, UploadFile
from pydantic import BaseModel, ConfigDict, Field

from prequel._library.check import check
from prequel._server.jobs import Task
from prequel._server.routes.parameters import Line
from prequel._server.service import TheService
from prequel._server.uploads import Upload, named
from prequel.models.service import Job, JobResult

router = APIRouter(tags=["port"])


class CheckRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    files: list[UploadFile] = Field(description="The driver, each named by its relative path.")
    repository: Line | None = Field(None, description="Needed if a version is a revision.")
    from_revision: Line
    to_revision: list[Line] = Field(min_length=1, max_length=12)


@router.post("/checks", status_code=202)
def start_check(
    service: TheService, request: Annotated[CheckRequest, Form(media_type="multipart/form-data")]
) -> Job:
    """The job's result has the issues foreseen on each kernel. Nothing is compiled or saved."""
    repository = service.repository(request.repository)
    targets = list(dict.fromkeys(request.to_revision))
    start, *specs = (
        service.kernels.spec(it, repository) for it in (request.from_revision, *targets)
    )
    upload = Upload(named(request.files))

    def work(task: Task) -> JobResult:
        report = check(
            repository,
            source=upload.folder,
            from_revision=start,
            to_revisions=specs,
            progress=task.progress,
        )
        # Under these names the client can ask for them again.
        report["start"]["name"] = request.from_revision
        for outlook, name in zip(report["kernels"], targets, strict=True):
            outlook["name"] = name
            outlook["notes"] = [service.redact(note) for note in outlook["notes"]]
        return JobResult(check=service.redact.result(report))

    return service.jobs.start("check", work, upload.close).snapshot()
