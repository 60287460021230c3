"""`prequel serve`: the web UI and the HTTP API on one port."""

import os
import re
import sys
from pathlib import Path
from typing import Annotated

from prequel._cli.parameters import Option
from prequel._cli.search import Elasticsearch
from prequel._errors import PrequelError

TOKEN_VARIABLE = "PREQUEL_TOKEN"
_TOKEN = re.compile(r"[!-~]{16,}")
_NAMED = re.compile(r"(\w[\w.+-]*)=(.+)")


def command(
    repo: Annotated[
        list[str] | None,
        Option("--repo", metavar="[NAME=]DIR", help="A git repository to serve; may be repeated."),
    ] = None,
    kernel: Annotated[
        list[str] | None,
        Option(
            "--kernel",
            metavar="[NAME=]PATH",
            help="Headers, a source tree or archive, or an installed release; may be repeated.",
        ),
    ] = None,
    learnt: Annotated[
        list[Path] | None,
        Option("--learnt", metavar="FILE", help="A learnt file for every port; may be repeated."),
    ] = None,
    host: Annotated[
        str, Option("--host", metavar="H", help="Where to listen. Beyond loopback needs a token.")
    ] = "127.0.0.1",
    port: Annotated[
        int, Option("--port", min=0, max=65535, metavar="P", help="The port; 0 picks a free one.")
    ] = 8000,
    allow_host: Annotated[
        list[str] | None,
        Option("--allow-host", metavar="NAME", help="A host name that clients reach this by."),
    ] = None,
    data: Annotated[
        Path | None,
        Option("--data", metavar="DIR", help="Where to keep reports and scans."),
    ] = None,
    elasticsearch: Elasticsearch = None,
) -> None:
    """Serve the web UI and the HTTP API."""
    from prequel._server import running
    from prequel._server.guard import access_for
    from prequel._server.scratch import own_scratch
    from prequel._server.service import Service, Settings

    given_token = _given_token()
    settings = Settings(
        repositories=[_named(each) for each in repo or ()],
        kernels=[_named(each) for each in kernel or ()],
        learnt=learnt or (),
        data=data,
        elasticsearch=elasticsearch or (),
    )
    with own_scratch():
        service = Service(settings)
        listener = running.listen(host, port)
        access = access_for(listener.getsockname()[0], allow_host or (), given_token)
        print(f"Serving on {running.url_of(listener)}", file=sys.stderr)
        if access.token != given_token:
            print(f"Token: {access.token} (set {TOKEN_VARIABLE} to keep one)", file=sys.stderr)
        running.serve(listener, service, access)


def _given_token() -> str | None:
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if token and not _TOKEN.fullmatch(token):
        advice = "`openssl rand -hex 16` makes one"
        raise PrequelError(f"{TOKEN_VARIABLE} needs 16 or more visible ASCII characters; {advice}")
    return token or None


def _named(argument: str) -> tuple[str | None, Path]:
    named = _NAMED.fullmatch(argument)
    if named and not Path(argument).exists():
        return named[1], Path(named[2]).expanduser()
    return None, Path(argument)
