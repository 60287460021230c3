"""`prequel parse`: how much of a tree the C front end can read."""

from pathlib import Path
from typing import Annotated

from prequel._cli import options
from prequel._cli.output import print_json, printable, progress_bar, warn
from prequel._cli.parameters import Argument, Option
from prequel._native import syntax
from prequel.models.syntax import ItemCount, ParseSurvey


def command(
    paths: Annotated[
        list[Path], Argument(metavar="PATH...", help="C files, or folders of .c and .h files.")
    ],
    macros: Annotated[
        list[Path] | None,
        Option("--macros", metavar="FILE", help="Your tree's own macros, as #define lines."),
    ] = None,
    listed: Annotated[
        bool, Option("--list", help="Show each item that could not be parsed.")
    ] = False,
    json: options.Json = False,
) -> None:
    """Count the top-level items of C files that cannot be parsed."""
    with progress_bar() as progress:
        survey = syntax.parse(paths, macros or [], progress)
    if not survey["files"]:
        warn("found no .c or .h file; name a file itself to parse it whatever its ending")
    if json:
        print_json(survey)
        return
    if listed:
        for item in survey["unparsed"]:
            print(printable(f"{item['file']}:{item['line']}: {item['kind']}: {item['text']}"))
    _print_counts(survey)
    if survey["errors"] and not listed:
        print("Add --list to see them.")


def _print_counts(survey: ParseSurvey) -> None:
    print(f"{'kind':<12}{'items':>12}{'errors':>9}{'share':>9}")
    for kind, count in survey["kinds"].items():
        print(_row(kind, count))
    print(_row("all", survey))
    print(f"Files: {survey['files']:,}. Inactive branches, not parsed: {survey['inactive']:,}.")


def _row(label: str, count: ItemCount) -> str:
    share = count["errors"] / max(count["items"], 1)
    return f"{label:<12}{count['items']:>12,}{count['errors']:>9,}{share:>9.3%}"
