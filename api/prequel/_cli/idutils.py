"""`prequel idutils`."""

import sys
from pathlib import Path
from typing import Annotated

from prequel._cli import options
from prequel._cli.output import print_json, printable, progress_bar, warn
from prequel._cli.parameters import Option
from prequel._errors import PrequelError
from prequel._library import idutils
from prequel._library.repository import Repository
from prequel._library.wording import counted
from prequel.models.idutils import IdExport, Uses


def command(
    uses: Annotated[
        str | None, Option("--uses", metavar="NAME", help="List the lines that use this symbol.")
    ] = None,
    id_file: Annotated[
        Path, Option("--id-file", metavar="FILE", help="For --uses: the database made by mkid.")
    ] = Path("ID"),
    export: Annotated[
        Path | None,
        Option("--export", metavar="DIR", help="Write removed.id, added.id and nearby.id for lid."),
    ] = None,
    repo: options.Repo = Path(),
    range: options.Range = None,
    index: options.Index = None,
    json: options.Json = False,
) -> None:
    """List a symbol's uses from an ID database, or export the index as ID databases."""
    if uses is not None and export is None:
        (print_json if json else _print_uses)(idutils.uses(id_file, uses))
    elif export is not None and uses is None:
        with progress_bar() as progress:
            done = idutils.export(Repository(repo, index), export, range=range, progress=progress)
        (print_json if json else _print_export)(done)
    else:
        raise PrequelError("give either --uses NAME or --export DIR")


def _print_uses(found: Uses) -> None:
    for use in found["uses"]:
        place = f":{use['line']}: {use['text']}" if use["line"] else ""
        print(printable(use["file"] + place))
    if not found["uses"]:
        name = printable(found["name"])
        print(f"No code uses {name}. If the tree has changed, run `mkid` again.", file=sys.stderr)


def _print_export(done: IdExport) -> None:
    for database in done["databases"]:
        tokens = counted(database["tokens"], "token")
        changes = counted(database["file_changes"], "file change")
        print(f"{printable(database['path'])}: {tokens} in {changes}")
    for warning in done["warnings"]:
        warn(warning)
