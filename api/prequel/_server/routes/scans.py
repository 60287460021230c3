"""Auditing uploaded packages, and the stored scans."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Response, UploadFile
from pydantic import BaseModel, ConfigDict, Field

from prequel._audit.review import MAX_REASON
from prequel._audit.store import Store, check_label
from prequel._library import audit
from prequel._server.jobs import Task
from prequel._server.routes.parameters import Line
from prequel._server.service import TheService
from prequel._server.titles import scan_label
from prequel._server.uploads import Upload, named
from prequel.models.audit import (
    Combination,
    Comparison,
    Finding,
    Rule,
    Scan,
    Status,
    StoredScan,
    Trends,
)
from prequel.models.service import Job, JobResult, ListedScan

router = APIRouter(tags=["audit"])

_MEDIA_TYPES: dict[audit.ReportFormat, str] = {
    "json": "application/json",
    "csv": "text/csv",
    "sarif": "application/sarif+json",
    "html": "text/html",
}


class ScanRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    files: list[UploadFile] = Field(
        min_length=1,
        description="Archives, a .dsc with its tarballs, or files named by their relative paths.",
    )
    label: Line | None = Field(None, description="By default it is made of the packages' names.")
    openssl: Line | None = None
    profile: bool = False


class ScanChange(BaseModel):
    model_config = ConfigDict(extra="forbid")

    label: Line


class Review(BaseModel):
    model_config = ConfigDict(extra="forbid")

    package: Line
    fingerprint: Line
    status: Status
    reason: str = Field("", max_length=MAX_REASON)


@router.post("/scans", status_code=202)
def start_scan(
    service: TheService, request: Annotated[ScanRequest, Form(media_type="multipart/form-data")]
) -> Job:
    """The job's result names the stored scan."""
    if request.label:
        check_label(request.label)
    upload = Upload(named(request.files))

    def work(task: Task) -> JobResult:
        scan = audit.scan(
            [upload.folder],
            collections=True,
            openssl=request.openssl or None,
            profile=request.profile,
            progress=task.progress,
        )
        scan = service.redact.result(scan)
        label = request.label or scan_label(scan)
        stored = audit.store_scan(scan, label=label, store=service.scans)
        return JobResult(scan=stored["id"])

    return service.jobs.start("audit", work, upload.close).snapshot()


@router.get("/scans")
def list_scans(service: TheService) -> list[ListedScan]:
    """Oldest first, with those that `sockscan` stored."""
    store = Store(service.scans)
    coverage = store.coverage()
    return [
        ListedScan(**entry, files=counts[0], not_analysed=counts[1])
        for entry in store.entries()
        if (counts := coverage.get(entry["id"]))
    ]


@router.get("/scans/{scan}")
def get_scan(service: TheService, scan: int) -> Scan:
    return _load(service, scan)


@router.patch("/scans/{scan}")
def rename_scan(service: TheService, scan: int, change: ScanChange) -> StoredScan:
    store = Store(service.scans)
    return store.rename(store.find(scan), change.label)


@router.post("/scans/{scan}/reviews")
def review_finding(service: TheService, scan: int, review: Review) -> Finding:
    """Note what a person made of a finding."""
    stored = audit.load_scan(scan, store=service.scans)
    packages = zip(audit.without_local_paths(stored)["packages"], stored["packages"], strict=True)
    names = {shown["name"]: own["name"] for shown, own in packages}
    return audit.set_status(
        scan,
        review.fingerprint,
        review.status,
        review.reason.encode(errors="replace").decode(),
        package=names.get(review.package, review.package),
        store=service.scans,
    )


@router.delete("/scans/{scan}", status_code=204)
def delete_scan(service: TheService, scan: int) -> None:
    audit.delete_scan(scan, store=service.scans)


@router.get(
    "/scans/{scan}/download",
    response_class=Response,
    responses={200: {"content": {media_type: {} for media_type in _MEDIA_TYPES.values()}}},
)
def download_scan(service: TheService, scan: int, format: audit.ReportFormat) -> Response:
    text = audit.render(_load(service, scan), format)
    disposition = {"Content-Disposition": f'attachment; filename="scan-{scan}.{format}"'}
    return Response(text, media_type=_MEDIA_TYPES[format], headers=disposition)


@router.get("/scans/{scan}/combination")
def combine_indicators(
    service: TheService, scan: int, expression: Line, among: Line | None = None
) -> Combination:
    """The packages that satisfy an expression such as `SOCK_DGRAM & sendto & !sendmsg`."""
    return audit.combine(_load(service, scan), expression, among=among)


@router.get("/scans/{scan}/comparison")
def compare_scans(service: TheService, scan: int, before: int) -> Comparison:
    return audit.compare_scans(before, scan, store=service.scans)


@router.get("/trends")
def get_trends(
    service: TheService,
    expression: Annotated[list[Line] | None, Query(max_length=20)] = None,
    scan: Annotated[list[int] | None, Query(max_length=200, description="By default, all.")] = None,
) -> Trends:
    """Findings and shares of packages, in the order of `scan`. By default, the study's shares."""
    return audit.trends(expression or (), only=scan or (), store=service.scans)


@router.get("/rules")
def list_rules() -> list[Rule]:
    return audit.rules()


def _load(service: TheService, scan: int) -> Scan:
    # A scan from the command line names its packages by their paths on this machine.
    return audit.without_local_paths(audit.load_scan(scan, store=service.scans))
