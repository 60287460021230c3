"""`prequel query`."""

import sys
from datetime import date
from pathlib import Path
from typing import Annotated

from prequel._cli import options
from prequel._cli.output import print_json, progress_bar, warn
from prequel._cli.parameters import Argument, Option
from prequel._errors import PrequelError
from prequel._library import query as library
from prequel._library.repository import Repository
from prequel._native import query as native
from prequel.models.settings import Engine, Rank


def command(
    file: Annotated[str, Argument(metavar="FILE", help="The query, or - for standard input.")],
    repo: options.Repo = Path(),
    range: options.Range = None,
    index: options.Index = None,
    no_index: Annotated[
        bool, Option("--no-index", help="Read every commit, and use no index.")
    ] = False,
    path: Annotated[
        list[str] | None,
        Option("--path", metavar="PATH", help="Match only the files of this git pathspec."),
    ] = None,
    exclude: options.Exclude = None,
    author: Annotated[
        str | None, Option("--author", metavar="TEXT", help="Only authors with this in their name.")
    ] = None,
    since: Annotated[
        str | None, Option("--since", metavar="YYYY-MM-DD", help="Only commits from this day on.")
    ] = None,
    until: Annotated[
        str | None, Option("--until", metavar="YYYY-MM-DD", help="Only commits up to this day.")
    ] = None,
    release: Annotated[
        str | None, Option("--release", metavar="TAG", help="Only commits new in this release.")
    ] = None,
    limit: options.Limit = library.DEFAULT_LIMIT,
    rank: Annotated[
        Rank, Option("--rank", help="By best example, or by the share of lines or hunks matched.")
    ] = "example",
    engine: Annotated[
        Engine | None,
        Option("--engine", help="By default native, with Coccinelle for control flow."),
    ] = None,
    macros: Annotated[
        list[Path] | None,
        Option("--macros", metavar="FILE", help="Your tree's own macros, as #define lines."),
    ] = None,
    id_file: Annotated[
        Path | None,
        Option(
            "--id-file", metavar="FILE", help="Trust this idutils database to narrow the search."
        ),
    ] = None,
    explain: Annotated[
        bool, Option("--explain", help="Show how the query was read, and what each stage left.")
    ] = False,
    json: options.Json = False,
) -> None:
    """Find the commits that make the change that a PQL query describes."""
    if no_index and index:
        raise PrequelError("--index and --no-index contradict each other; give only one")
    text = _read(file)
    with progress_bar() as progress:
        results = library.query(
            Repository(repo, index),
            text,
            range=range,
            paths=path or (),
            exclude=exclude or (),
            author=author,
            since=_day("--since", since),
            until=_day("--until", until),
            release=release,
            limit=limit,
            rank=rank,
            engine=engine,
            use_index=not no_index,
            macros=macros or (),
            id_file=id_file,
            explain=explain,
            progress=progress,
        )
    for warning in results["warnings"]:
        warn(warning)
    if json:
        print_json(results)
        return
    from prequel._cli.render.query import print_results

    print_results(results)


def _read(file: str) -> str:
    # Enough of UTF-16 to be over the limit once it is decoded.
    most = 2 * native.MAX_BYTES + 4
    if file == "-":
        text = native.decode(sys.stdin.buffer.read(most))
    else:
        with Path(file).open("rb") as stream:
            text = native.decode(stream.read(most))
    try:
        native.Query(text)
    except PrequelError as error:
        raise PrequelError(f"{'the query' if file == '-' else file}, {error}") from None
    return text


def _day(flag: str, text: str | None) -> date | None:
    try:
        return None if text is None else date.fromisoformat(text)
    except ValueError:
        raise PrequelError(f"{flag}: '{text}' is not a date; write it as 2024-12-31") from None
