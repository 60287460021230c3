"""`prequel status`."""

from pathlib import Path

from prequel._cli import options
from prequel._cli.output import print_json, progress_bar
from prequel._cli.render.index import print_status
from prequel._library.index import status
from prequel._library.repository import Repository


def command(
    repo: options.Repo = Path(), index: options.Index = None, json: options.Json = False
) -> None:
    """Show what is indexed, and check the index for damage."""
    with progress_bar() as progress:
        found = status(Repository(repo, index), check=True, progress=progress)
    if json:
        print_json(found)
    else:
        print_status(found, checked=True)
