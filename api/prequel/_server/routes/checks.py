"""Foreseeing a driver's issues from its source alone."""

import weakref
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, Form, UploadFile
from pydantic import BaseModel, ConfigDict, Field

from prequel._errors import PrequelError
from prequel._library.check import check
from prequel._library.port import DEFAULT_LIMIT
from prequel._server.errors import RequestError
from prequel._server.jobs import Task
from prequel._server.porting import Inputs
from prequel._server.reruns import start_report
from prequel._server.routes.parameters import Line
from prequel._server.service import TheService
from prequel._server.uploads import packed, unpacked
from prequel.models.service import Job, JobResult, PortOptions

router = APIRouter(tags=["port"])


class CheckRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    files: list[UploadFile] = Field(
        min_length=1, description="The driver, each named by its relative path."
    )
    repository: Line | None = Field(None, description="Needed if a version is a revision.")
    from_revision: Line
    to_revision: list[Line] = Field(min_length=1, max_length=12)
    title: Line | None = Field(None, description="What to call the driver.")


class PatchRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    to_revision: Line


class _Checked:
    """What a check was made from. The files leave the disk when its job is forgotten."""

    def __init__(self, request: CheckRequest) -> None:
        self.title = request.title
        self._repository, self._start = request.repository or None, request.from_revision
        scratch = TemporaryDirectory()
        weakref.finalize(self, scratch.cleanup)
        self._archive = Path(scratch.name, "driver.zip")
        self._archive.write_bytes(packed(request.files) or b"")

    def driver(self) -> bytes:
        return self._archive.read_bytes()

    def port_to(self, target: str) -> Inputs:
        options = PortOptions(
            repository=self._repository,
            from_revision=self._start,
            to_revision=target,
            exclude=[],
            limit=DEFAULT_LIMIT,
            fix=True,
            choices={},
        )
        return Inputs(None, self.driver(), options)


@router.post("/checks", status_code=202)
def start_check(
    service: TheService, request: Annotated[CheckRequest, Form(media_type="multipart/form-data")]
) -> Job:
    """The job's result has the issues foreseen on each kernel. Nothing is compiled or saved."""
    repository = service.repository(request.repository)
    source, targets = request.from_revision, list(dict.fromkeys(request.to_revision))
    start, *specs = (service.kernels.spec(it, repository) for it in (source, *targets))
    if all(service.kernels.are_same(source, it, repository) for it in targets):
        raise PrequelError(
            f"the driver is taken to build on {source}, so nothing can break there; "
            "check it against another kernel"
        )
    checked = _Checked(request)

    def work(task: Task) -> JobResult:
        with unpacked(checked.driver()) as folder:
            assert folder is not None
            report = check(
                repository,
                source=folder,
                from_revision=start,
                to_revisions=specs,
                progress=task.progress,
            )
        # Under these names the client can ask for them again.
        report["start"]["name"] = source
        for outlook, name in zip(report["kernels"], targets, strict=True):
            outlook["name"] = name
            outlook["notes"] = [service.redact(note) for note in outlook["notes"]]
        return JobResult(check=service.redact.result(report), title=checked.title or "the driver")

    return service.jobs.start("check", work, subject=checked).snapshot()


@router.post("/checks/{job}/ports", status_code=202)
def port_checked_driver(service: TheService, job: str, request: PatchRequest) -> Job:
    """Port the very files that were checked. The job's result names the saved report."""
    checked = service.jobs.find(job).subject
    if not isinstance(checked, _Checked):
        raise RequestError("not-found", "that job is not a check")
    return start_report(service, checked.port_to(request.to_revision), checked.title)
