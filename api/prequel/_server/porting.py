"""Runs a port from what a client sent. All of that can be saved, so that it can run again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from prequel._errors import PrequelError
from prequel._library.commit_style import CommitStyle
from prequel._library.port import port
from prequel._library.porting import PortJob, port_once
from prequel._library.series import Written, write_commits
from prequel._server.jobs import Task
from prequel._server.uploads import unpacked
from prequel.models.port import PortIssue, PortReport
from prequel.models.service import PortOptions

if TYPE_CHECKING:
    from prequel._server.service import Service


@dataclass(frozen=True)
class Inputs:
    log: bytes | None
    driver: bytes | None
    """Its files, as `uploads.packed` gives them."""
    options: PortOptions


@dataclass(frozen=True)
class Outcome:
    report: PortReport
    patch: bytes | None
    commits: Sequence[Written] = ()


def run_port(service: "Service", inputs: Inputs, task: Task) -> Outcome:
    options, log = inputs.options, inputs.log
    repository = service.repository(options["repository"])
    start, target = (
        version and service.kernels.spec(version, repository)
        for version in _versions(service, options)
    )

    def on_issue(issue: PortIssue) -> None:
        task.issues.append(service.redact.result(issue))

    with unpacked(inputs.driver) as source:
        if log is not None and not (source and options["fix"]):
            report = port(
                repository,
                log,
                source=source,
                from_revision=start,
                to_revision=target,
                exclude=options["exclude"],
                limit=options["limit"],
                on_issue=on_issue,
                progress=task.progress,
            )
            return Outcome(_for_client(service, report), None)
        # A client gets to see only the kernels that are served.
        job = PortJob(
            source,
            repository,
            log,
            start,
            [target] if target else [],
            exclude=options["exclude"],
            limit=options["limit"],
            learnt=service.learnt,
            use_installed_sources=False,
            keeps_installed_kernels=False,
            on_issue=on_issue,
        )
        patched = port_once(job, options["choices"], progress=task.progress)
        assert source is not None
        patched = replace(patched, report=_for_client(service, patched.report))
        commits = write_commits(source, source, CommitStyle(), patched, lambda _: None)
    return Outcome(patched.report, patched.diff, commits)


def _versions(service: "Service", options: PortOptions) -> tuple[str | None, str | None]:
    """Only a repository may fill in a version. Otherwise a log could name any installed kernel."""
    versions = options["from_revision"], options["to_revision"]
    has_kernel = any(version in service.kernels.paths for version in versions)
    if (has_kernel or not options["repository"]) and not all(versions):
        raise PrequelError("a port between kernels needs both of them; give --from and --to")
    return versions


def _for_client(service: "Service", report: PortReport) -> PortReport:
    report = service.redact.result(report)
    report["warnings"] = [service.redact(warning) for warning in report["warnings"]]
    for issue in report["issues"]:
        if "fix" in issue and (basis := issue["fix"].get("basis")):
            issue["fix"]["basis"] = service.redact(basis)
    return report
