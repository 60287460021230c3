"""Entry points, and the one place where errors become messages and exit statuses."""

import errno
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from prequel._cli.output import outlast_readers, printable
from prequel._cli.parameters import Command, parameters_of
from prequel._cli.parsing import HELP_FLAGS, HelpWanted, UsageError, parse, unknown
from prequel._errors import PrequelError

# Each name is a module of this package with a function `command`. Only the one that was called
# is imported.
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
EXIT_INTERRUPTED = 130
COMPLETION_FLAGS = ("--install-completion", "--show-completion")


def _command(name: str) -> Command:
    """`name` is as it is typed, such as "prequel port" or "gcc-reduce"."""
    command: Command = import_module(f"prequel._cli.{name.split()[-1].replace('-', '_')}").command
    return command


def _called(program: str, words: Sequence[str]) -> tuple[str, Sequence[str]]:
    """The command's whole name, and the words after it."""
    if program == "prequel" and words and words[0] in SUBCOMMANDS:
        return f"prequel {words[0]}", words[1:]
    return program, words


def _call(name: str, words: Sequence[str]) -> None:
    command = _command(name)
    try:
        values = parse(parameters_of(command), words)
    except HelpWanted:
        from prequel._cli.help import command_help

        print(command_help(name, command))
    else:
        command(**values)


def _without_subcommand(words: Sequence[str]) -> None:
    if words and words[0] == "--version":
        from prequel._library.distribution import installed_version

        print(f"prequel {installed_version()}")
    elif not words or words[0] in HELP_FLAGS:
        from prequel._cli.help import overview

        text = overview({name: _command(name) for name in SUBCOMMANDS})
        print(text, file=sys.stdout if words else sys.stderr)
        sys.exit(0 if words else EXIT_ERROR)
    elif words[0].startswith("-"):
        raise unknown("option", words[0], ("--version", *HELP_FLAGS, *COMPLETION_FLAGS))
    else:
        raise unknown("command", words[0], SUBCOMMANDS)


def _complete(program: str) -> None:
    from prequel._cli.completion import candidates, typed_words

    typed, start = typed_words()
    name, before = _called(program, typed)
    if name == "prequel":
        offers = [] if before else [*SUBCOMMANDS, *(("--version", "--help") if start else ())]
    else:
        offers = candidates(parameters_of(_command(name)), before, start)
    offers += COMPLETION_FLAGS if start.startswith("-") and not typed else ()
    print("".join(f"{offer}\n" for offer in offers if offer.startswith(start)), end="")


def _set_up_completion(program: str, request: str, words: Sequence[str]) -> None:
    from prequel._cli import completion

    shell = words[1] if len(words) > 1 else None
    if words[0] == "--show-completion":
        print(completion.script(program, request, shell), end="")
    else:
        print(f"Wrote {completion.install(program, request, shell)}; new shells will use it.")


def _run(program: str) -> None:
    outlast_readers()
    name, words = _called(program, sys.argv[1:])
    request = f"_{program.upper().replace('-', '_')}_COMPLETE"
    try:
        try:
            if request in os.environ:
                _complete(program)
            elif name == program and words and words[0] in COMPLETION_FLAGS:
                _set_up_completion(program, request, words)
            elif name == "prequel":
                _without_subcommand(words)
            else:
                _call(name, words)
        finally:
            sys.stdout.flush()
            # The process is about to end, so nothing is gained by collecting its objects.
            gc.freeze()
    except (PrequelError, OSError) as error:
        print(f"{program}: error: {printable(_describe(error))}", file=sys.stderr)
        if isinstance(error, UsageError):
            print(f"Try '{name} --help'.", file=sys.stderr)
        sys.exit(EXIT_ERROR)
    except KeyboardInterrupt:
        sys.exit(EXIT_INTERRUPTED)


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"cannot write {error.filename or 'the output'}: the disk is full; free some space"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def prequel() -> None:
    _run("prequel")


def gcc_reduce() -> None:
    _run("gcc-reduce")


def sockscan() -> None:
    _run("sockscan")
