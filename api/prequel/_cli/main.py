"""Entry points, and the one place where errors become messages and exit statuses."""

import errno
import gc
import sys
from importlib import import_module
from typing import Annotated

import typer

from prequel._cli.output import outlast_readers, printable
from prequel._errors import PrequelError

# Each name is a module of this package with a function `command`.
SUBCOMMANDS = (
    "port",
    "check",
    "dkms",
    "learn",
    "query",
    "symbol",
    "search",
    "serve",
    "mcp",
    "index",
    "status",
    "idutils",
    "parse",
    "doctor",
)
EXIT_ERROR = 2


def _print_version(wanted: bool) -> None:
    if wanted:
        from prequel._library.distribution import installed_version

        print(f"prequel {installed_version()}")
        raise typer.Exit


def _overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Ports Linux drivers to other kernels. Start with `prequel port` in a driver's folder."""


def _new_app() -> typer.Typer:
    return typer.Typer(
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


def prequel_app(wanted: str | None = None) -> typer.Typer:
    """The `prequel` command. With a known subcommand, only that one is imported."""
    app = _new_app()
    app.callback(no_args_is_help=True)(_overview)
    for name in (wanted,) if wanted in SUBCOMMANDS else SUBCOMMANDS:
        module = import_module(f"prequel._cli.{name}")
        settings = getattr(module, "CONTEXT_SETTINGS", None)
        app.command(name, context_settings=settings)(module.command)
    return app


def single_app(module: str) -> typer.Typer:
    app = _new_app()
    app.command()(import_module(f"prequel._cli.{module}").command)
    return app


def _run(app: typer.Typer, program: str) -> None:
    outlast_readers()
    try:
        try:
            app(prog_name=program)
        finally:
            sys.stdout.flush()
            # The process is about to end, so nothing is gained by collecting its objects.
            gc.freeze()
    except (PrequelError, OSError) as error:
        print(f"{program}: error: {printable(_describe(error))}", file=sys.stderr)
        sys.exit(EXIT_ERROR)


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"cannot write {error.filename or 'the output'}: the disk is full; free some space"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def prequel() -> None:
    _run(prequel_app(sys.argv[1] if len(sys.argv) > 1 else None), "prequel")


def gcc_reduce() -> None:
    _run(single_app("gcc_reduce"), "gcc-reduce")


def sockscan() -> None:
    _run(single_app("sockscan"), "sockscan")
