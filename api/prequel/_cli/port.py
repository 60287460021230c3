"""`prequel port`: from a failed build to the commits that show each fix."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from prequel._cli import options, patching
from prequel._cli.output import print_json, printable, progress_bar, warn
from prequel._cli.signals import cleaning_up_when_ended
from prequel._errors import PrequelError
from prequel._library.build import Builder
from prequel._library.logs import reduce_log
from prequel._library.port import DEFAULT_LIMIT, port
from prequel._library.repository import Repository
from prequel.models.port import PortReport

BUILDS_ALREADY = "The driver builds as it is, so there is nothing to port."


class Format(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    JSON = "json"


def command(
    log: Annotated[
        str | None,
        Argument(metavar="[LOG]", help="The failed build's log; - for standard input."),
    ] = None,
    source: Annotated[
        Path | None, Option("--source", metavar="DIR", help="The driver's folder.")
    ] = None,
    repo: options.Repo = Path(),
    from_revision: Annotated[
        str | None,
        Option("--from", metavar="REV", help="The version that the driver was written for."),
    ] = None,
    to_revision: Annotated[
        str | None,
        Option("--to", metavar="REV", help="The version that it failed against."),
    ] = None,
    index: options.Index = None,
    exclude: options.Exclude = None,
    limit: options.Limit = DEFAULT_LIMIT,
    build: Annotated[
        str | None,
        Option(
            "--build",
            metavar="COMMAND",
            help="Builds the driver in the current folder: to check fixes, and for a log if none.",
        ),
    ] = None,
    patch: patching.PatchFile = None,
    apply: patching.Apply = False,
    rules: patching.RulesFile = None,
    compat: patching.CompatVersion = False,
    compat_test: patching.CompatTest = False,
    output_format: Annotated[
        Format, Option("--format", help="How to print the report.")
    ] = Format.TEXT,
    verbose: Annotated[
        bool, Option("--verbose", "-v", help="Show every place, and every commit's hunks.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Find each root cause in a build log, and the commits that show its fix."""
    repository = Repository(repo, index)
    if build and not source:
        source = Path()
    wanted = patching.Patching(patch, apply, rules, compat, compat_test)
    wanted.check(source, [Path(log) if log else None, index])
    output_format = Format.JSON if as_json else output_format
    with cleaning_up_when_ended(), progress_bar() as progress, ExitStack() as stack:
        builder = None
        if build and source:
            builder = stack.enter_context(Builder(source, build, to_revision or "", progress))
        failure = log if log is not None else _log_of_build(builder, source)
        if failure is None:
            wanted.write(diff=b"", rules="")
            _print_success(output_format, wanted)
            return
        solve: Callable[..., PortReport] = port
        if wanted.is_wanted or (build and log):
            solve = partial(patching.port_with_fixes, wanted, builder)
        report = solve(
            repository,
            failure,
            source=source,
            from_revision=from_revision,
            to_revision=to_revision,
            exclude=exclude or (),
            limit=limit,
            progress=progress,
        )
    for warning in report["warnings"]:
        warn(warning)
    if not wanted.replaces_report:
        _print(report, output_format, verbose)


def _log_of_build(builder: Builder | None, source: Path | None) -> bytes | None:
    """Build a copy, so that the user's folder stays as it is. None if nothing is wrong."""
    built = builder.build("", {}) if builder else None
    if built is None:
        raise PrequelError("give the failed build's log, or --build with the command that builds")
    if built.status != 0:
        return built.log
    # Some kernels only warn of a changed API. A log with no message at all is refused.
    with suppress(PrequelError):
        if reduce_log(built.log, source=source)["issues"]:
            return built.log
    return None


def _print_success(output_format: Format, wanted: patching.Patching) -> None:
    if wanted.replaces_report:
        warn(BUILDS_ALREADY)
    elif output_format is Format.JSON:
        print_json({"issues": []})
    else:
        print(BUILDS_ALREADY)


def _print(report: PortReport, output_format: Format, verbose: bool) -> None:
    if output_format is Format.JSON:
        print_json(report)
    elif output_format is Format.MARKDOWN:
        from prequel._cli.render.port_markdown import markdown_report

        print(printable(markdown_report(report)))
    else:
        from prequel._cli.render.port import print_report

        print_report(report, verbose=verbose)
