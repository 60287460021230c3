"""`prequel mcp`."""

from typing import Annotated

from prequel._cli import options, port_options
from prequel._cli.parameters import Option
from prequel._cli.signals import cleaning_up_when_ended
from prequel._library.clone_choice import repository_for


def command(
    repo: port_options.Repo = None,
    index: options.Index = None,
    build: Annotated[
        str | None,
        Option(
            "--build",
            metavar="COMMAND",
            help="Let `port` build with this command, or with `auto` one from the driver's files. "
            "Without it nothing is built.",
        ),
    ] = None,
    learnt: port_options.Learnt = None,
) -> None:
    """Serve port, check, symbol, search and query to an editor or agent, over standard input."""
    # The MCP library takes a second to import, which help and completion should not pay.
    from prequel._mcp import serve

    with cleaning_up_when_ended():
        serve(repository_for(repo, index, ()), build, learnt or ())
