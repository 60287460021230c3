"""`prequel symbol`: the timeline of a name."""

from pathlib import Path
from typing import Annotated

from prequel._cli import options
from prequel._cli.output import print_json, progress_bar, warn
from prequel._cli.parameters import Argument
from prequel._library.repository import Repository
from prequel._library.symbol import symbol


def command(
    name: Annotated[
        str,
        Argument(metavar="NAME", help="A function, macro, type, struct.member, header or CONFIG_."),
    ],
    repo: options.Repo = Path(),
    index: options.Index = None,
    as_json: options.Json = False,
) -> None:
    """Show when a name came, each change to it, when it went and what replaced it."""
    with progress_bar() as progress:
        timeline = symbol(Repository(repo, index), name, progress=progress)
    for warning in timeline["warnings"]:
        warn(warning)
    if as_json:
        print_json(timeline)
    else:
        from prequel._cli.render.symbol import print_timeline

        print_timeline(timeline)
