"""`prequel port`: from a failed build to the commits that show each fix."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from prequel._cli import options
from prequel._cli.output import print_json, printable, progress_bar, warn
from prequel._errors import PrequelError
from prequel._library.port import DEFAULT_LIMIT, port
from prequel._library.progress import Progress
from prequel._library.repository import Repository
from prequel.models.port import PortReport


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
            "--build", metavar="COMMAND", help="Builds the driver; run for a log if none is given."
        ),
    ] = None,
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
    with progress_bar() as progress:
        report = port(
            repository,
            log if log is not None else _log_of_build(build, source, progress),
            source=source,
            from_revision=from_revision,
            to_revision=to_revision,
            exclude=exclude or (),
            limit=limit,
            progress=progress,
        )
    _print(report, Format.JSON if as_json else output_format, verbose)


def _log_of_build(build: str | None, source: Path | None, progress: Progress) -> bytes:
    if build is None or source is None:
        raise PrequelError("give the failed build's log, or --build with the command that builds")
    from prequel._library.build import run_build

    return run_build(build, source, progress).log


def _print(report: PortReport, output_format: Format, verbose: bool) -> None:
    for warning in report["warnings"]:
        warn(warning)
    if output_format is Format.JSON:
        print_json(report)
    elif output_format is Format.MARKDOWN:
        from prequel._cli.render.port_markdown import markdown_report

        print(printable(markdown_report(report)))
    else:
        from prequel._cli.render.port import print_report

        print_report(report, verbose=verbose)
