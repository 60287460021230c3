"""`prequel index`."""

from pathlib import Path
from typing import Annotated

from prequel._cli import options
from prequel._cli.output import print_json, progress_bar
from prequel._cli.parameters import Option
from prequel._cli.render.index import print_status
from prequel._library import index as library
from prequel._library.repository import Repository
from prequel._library.wording import counted


def command(
    repo: options.Repo = Path(),
    range: options.Range = None,
    index: options.Index = None,
    jobs: Annotated[
        int | None, Option("--jobs", metavar="N", help="Threads to use, if not one for each core.")
    ] = None,
    rebuild: Annotated[
        bool, Option("--rebuild", help="Discard the index first, and start afresh.")
    ] = False,
    json: options.Json = False,
) -> None:
    """Index a repository's history, or bring its index up to date."""
    with progress_bar() as progress:
        update = library.index(
            Repository(repo, index), range=range, jobs=jobs, rebuild=rebuild, progress=progress
        )
    if json:
        print_json(update)
        return
    added = update["added"]
    print(f"Indexed {counted(added, 'new commit')}." if added else "Nothing new to index.")
    print_status(update, checked=False)
