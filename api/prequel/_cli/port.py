"""`prequel port`: from a failed build to the commits that show each fix."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from prequel._cli import options
from prequel._cli.output import print_json, progress_bar, warn
from prequel._errors import PrequelError
from prequel._library.port import DEFAULT_LIMIT, port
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
        Option("--build", metavar="COMMAND", help="Builds the driver; run for a log if none is given."),
    ] = None,
    output_format: Annotated[Format, Option("--format", help="How to print the report.")] = Format.TEXT,
    verbose: Annotated[
        bool, Option("--verbose", "-v", help="Show every place, and every commit's hunks.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Find each root cause in a build log, and the commits that show its fix."""
    repository = Repository(repo, index)
    with progress_bar() as progress:
        report = port(
            repository,
            log,
            source=source,
            from_revision=from_revision,
            to_revision=to_revision,
            exclude=exclude or (),
            limit=limit,
            progress=progress,
        )
    print_json(report)
