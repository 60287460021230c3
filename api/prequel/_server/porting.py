"""Runs a port from what a client sent. All of that can be saved, so that it can run again."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from prequel._library.fix import make_patch
from prequel._library.port import DEFAULT_LIMIT, port
from prequel._server.jobs import Task
from prequel._server.uploads import unpacked
from prequel.models.port import PortIssue, PortReport

if TYPE_CHECKING:
    from prequel._server.service import Service


@dataclass(frozen=True)
class Options:
    """Only names that the server knows, never paths."""

    repository: str
    from_revision: str | None = None
    to_revision: str | None = None
    exclude: Sequence[str] = ()
    limit: int = DEFAULT_LIMIT
    fix: bool = True


@dataclass(frozen=True)
class Inputs:
    log: bytes
    driver: bytes | None
    """Its files, as `uploads.packed` gives them."""
    options: Options


@dataclass(frozen=True)
class Outcome:
    report: PortReport
    patch: bytes | None


def run_port(service: "Service", inputs: Inputs, task: Task) -> Outcome:
    options = inputs.options
    repository = service.served(options.repository).repository
    start, target = (
        version and service.kernels.spec(version, repository)
        for version in (options.from_revision, options.to_revision)
    )

    def on_issue(issue: PortIssue) -> None:
        task.issues.append(service.redact.result(issue))

    with unpacked(inputs.driver) as source:
        if source and options.fix:
            patched = make_patch(
                repository,
                inputs.log,
                source=source,
                from_revision=start,
                to_revision=target,
                exclude=options.exclude,
                limit=options.limit,
                on_issue=on_issue,
                progress=task.progress,
            )
            report, patch = patched.report, patched.diff
        else:
            patch = None
            report = port(
                repository,
                inputs.log,
                source=source,
                from_revision=start,
                to_revision=target,
                exclude=options.exclude,
                limit=options.limit,
                on_issue=on_issue,
                progress=task.progress,
            )
    report = service.redact.result(report)
    report["warnings"] = [service.redact(warning) for warning in report["warnings"]]
    return Outcome(report, patch)
