"""The `gcc-reduce` command."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from prequel._cli import options
from prequel._cli.output import print_json, progress_bar, warn
from prequel._cli.parameters import Argument, Option
from prequel._errors import PrequelError
from prequel._library.logs import reduce_log

if TYPE_CHECKING:
    from prequel.models.reduce import Reduction


def command(
    log: Annotated[
        str, Argument(metavar="LOG", help="The output of the failed build; - for standard input.")
    ],
    source: Annotated[
        Path | None, Option("--source", metavar="DIR", help="The driver's folder.")
    ] = None,
    repo: Annotated[
        Path | None,
        Option("--repo", metavar="DIR", help="The kernel's git repository, to check its headers."),
    ] = None,
    from_revision: Annotated[
        str | None,
        Option("--from", metavar="REV", help="The version that the driver was written for."),
    ] = None,
    to_revision: Annotated[
        str | None, Option("--to", metavar="REV", help="The version that it failed against.")
    ] = None,
    index: options.Index = None,
    backport: Annotated[
        bool, Option("--backport", help="Without --repo: the build was against an older kernel.")
    ] = False,
    out: Annotated[
        Path | None,
        Option("--out", metavar="DIR", help="Write the queries, a makefile and a checklist here."),
    ] = None,
    verbose: Annotated[
        bool, Option("--verbose", "-v", help="Show each issue's messages and query.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Reduce a failed build's log to its root causes, each with a query for examples of the fix."""
    if repo is None and (from_revision or to_revision or index):
        raise PrequelError("--from, --to and --index are about a repository; add --repo")
    if repo is not None and backport:
        raise PrequelError("with --repo, the order of --from and --to decides; drop --backport")
    # Python reads a terminal itself, so that Ctrl-C ends the wait.
    given = sys.stdin.buffer.read() if log == "-" and sys.stdin.isatty() else log
    if repo is None:
        reduction = reduce_log(given, source=source, backport=backport)
    else:
        reduction = _with_history(given, source, repo, index, from_revision, to_revision)
    for warning in reduction["warnings"]:
        warn(warning)
    if out is not None:
        from prequel._library.workbook import write_workbook

        write_workbook(reduction, out, repo=repo, index=index)
    if as_json:
        print_json(reduction)
    else:
        from prequel._cli.render.reduce import print_reduction

        print_reduction(reduction, verbose=verbose, out=out)


def _with_history(
    log: str | bytes,
    source: Path | None,
    repo: Path,
    index: Path | None,
    from_revision: str | None,
    to_revision: str | None,
) -> "Reduction":
    from prequel._library.port import reduce_with_history
    from prequel._library.repository import Repository

    with progress_bar() as progress:
        return reduce_with_history(
            Repository(repo, index),
            log,
            source=source,
            from_revision=from_revision,
            to_revision=to_revision,
            progress=progress,
        )
