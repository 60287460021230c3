"""Runs a port for a command, prints its report, and gives its exit status."""

from collections.abc import Mapping
from typing import NamedTuple

from prequel._cli.deciding import Interview
from prequel._cli.output import print_json, printable, progress_bar, say, warn
from prequel._cli.patching import Patching
from prequel._cli.port_options import FailLevel, FormatName
from prequel._cli.render import boot, port_facts
from prequel._library.choices import check_choices
from prequel._library.fix import Patched
from prequel._library.porting import NothingToPort, PortJob, porting
from prequel._library.verdict import is_finished
from prequel.models.port import PortReport

EXIT_FINDINGS = 1


class Outcome(NamedTuple):
    patched: Patched
    choices: Mapping[str, str]


class Presentation(NamedTuple):
    format: FormatName
    verbose: bool
    patching: Patching


def run_port(
    job: PortJob, choices: Mapping[str, str], shown: Presentation, *, interactive: bool
) -> Outcome:
    """Make the patch, and write the files that were asked for."""
    interview = Interview(list(choices)) if interactive else None
    try:
        with progress_bar() as progress, porting(job, say, progress) as patch:
            patched = patch(choices)
            check_choices(choices, patched.report)
            while interview and (answers := interview.ask(patched.report)):
                choices = {**choices, **answers}
                patched = patch(choices)
    except NothingToPort as nothing:
        shown.patching.write(diff=b"", rules="")
        if job.boot:
            from prequel._library.boot.comparison import not_run

            reason = "there is no second kernel to compare with; give the old one as --from"
            nothing.report["boots"] = [not_run(nothing.kernel, reason)]
            say(f"Not booting: {reason}.")
        _print_nothing_to_port(nothing, shown)
        raise SystemExit from None
    shown.patching.write(
        diff=patched.diff, rules=patched.report["patch"]["rules"], series=patched.series
    )
    if shown.patching.is_wanted and not patched.changes and patched.report["issues"]:
        patched.report["warnings"].append("no issue could be fixed, so the patch is empty")
    return Outcome(patched, choices)


def print_report(report: PortReport, shown: Presentation, next_step: str | None = None) -> None:
    for warning in report["warnings"]:
        warn(warning)
    if shown.patching.replaces_report:
        for line in port_facts.choices(report):
            say(line)
        if not report["issues"]:
            say(port_facts.headline(report))
        for booted in report.get("boots", []):
            for line in (boot.headline(booted), *boot.details(booted)):
                say(line)
    elif shown.format == "json":
        print_json(report)
    elif shown.format == "markdown":
        from prequel._cli.render.port_markdown import markdown_report

        print(printable(markdown_report(report)))
    else:
        from prequel._cli.render import port

        port.print_report(report, verbose=shown.verbose, next_step=next_step)


def exit_on(level: FailLevel | None, report: PortReport) -> None:
    if level is None:
        return
    if report["patch"]["files"] and report["patch"]["builds"] is None:
        say("Failing, since the patch was never compiled.")
    if not is_finished(report) or (level == "review" and report["summary"]["review"]):
        raise SystemExit(EXIT_FINDINGS)


def _print_nothing_to_port(nothing: NothingToPort, shown: Presentation) -> None:
    sentence = port_facts.builds_already([nothing.kernel])
    if shown.patching.replaces_report:
        say(sentence)
    elif shown.format == "json":
        print_json(nothing.report)
    else:
        print(printable(sentence))
