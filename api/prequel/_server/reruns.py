"""Makes saved reports, and makes them again for other versions.

A log shows what one kernel breaks. For any other kernel it would leave out issues, and the report
would say that none is left.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

from prequel._server.jobs import Task
from prequel._server.porting import Inputs, Outcome, run_port
from prequel._server.titles import report_title
from prequel.models.service import Job, JobResult, SavedReport

if TYPE_CHECKING:
    from prequel._server.service import Service


def start_report(service: "Service", inputs: Inputs, title: str | None) -> Job:
    def work(task: Task) -> JobResult:
        outcome = run_saved(service, inputs, task)
        name = title or report_title(outcome.report["issues"])
        return JobResult(report=service.reports.save(name, inputs, outcome))

    return service.jobs.start("port", work).snapshot()


def between(inputs: Inputs, saved: SavedReport, start: str | None, target: str | None) -> Inputs:
    """The inputs of `saved`, for other versions."""
    options = inputs.options.copy()
    log_target = options.pop("log_target", None) or options["to_revision"] or saved["target"]
    if inputs.log is not None and target not in (None, log_target):
        options["log_target"] = log_target
    options["from_revision"], options["to_revision"] = start, target
    # Other versions have other fixes.
    options["choices"] = {}
    return replace(inputs, options=options)


def run_saved(service: "Service", inputs: Inputs, task: Task) -> Outcome:
    """Run a port, without its log if that is of another kernel and the source can stand in."""
    log_target, target = inputs.options.get("log_target"), inputs.options["to_revision"]
    if log_target is None:
        return run_port(service, inputs, task)
    if inputs.driver is not None and inputs.options["fix"]:
        outcome = run_port(service, replace(inputs, log=None), task)
        effect = f"so the issues on {target} were found from the source, and a build may show more"
    else:
        outcome = run_port(service, inputs, task)
        effect = f"so what else {target} breaks is not here; send that kernel's log or the driver"
    outcome.report["warnings"].insert(0, f"the log is of a build against {log_target}, {effect}")
    return outcome
