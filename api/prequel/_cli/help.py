"""What --help prints."""

import shutil
import textwrap
from collections.abc import Mapping, Sequence

from prequel._cli.parameters import REQUIRED, Command, Parameter, parameters_of
from prequel._cli.parsing import HELP_FLAGS

Row = tuple[str, str]

MOST_COLUMNS = 80
LONGEST_LABEL = 30
OVERVIEW = "Ports Linux drivers to other kernels. Start with `prequel port` in a driver's folder."
HELP = (", ".join(HELP_FLAGS), "Show this message and exit.")
COMPLETION = [
    ("--install-completion [SHELL]", "Set up completion for a shell, by default yours."),
    ("--show-completion [SHELL]", "Print its script instead."),
]


def overview(commands: Mapping[str, Command]) -> str:
    options = [("--version", "Print the version."), *COMPLETION, HELP]
    listed = [(name, command.__doc__ or "") for name, command in commands.items()]
    return _page("prequel [OPTIONS] COMMAND [ARGS]...", OVERVIEW, Options=options, Commands=listed)


def command_help(name: str, command: Command) -> str:
    shown = [it for it in parameters_of(command) if it.help]
    arguments = [it for it in shown if not it.option]
    words = (
        it.metavar if it.default is REQUIRED else f"[{it.metavar.strip('[]')}]" for it in arguments
    )
    is_program = " " not in name
    return _page(
        " ".join([name, "[OPTIONS]", *words]),
        command.__doc__ or "",
        Arguments=[_row(it) for it in arguments],
        Options=[*(_row(it) for it in shown if it.option), *COMPLETION * is_program, HELP],
    )


def _row(parameter: Parameter) -> Row:
    notes = []
    if parameter.option and parameter.option.envvar:
        notes.append(f"env var: {parameter.option.envvar}")
    if parameter.default is REQUIRED:
        notes.append("required")
    elif parameter.word_count and parameter.default not in (None, ""):
        notes.append(f"default: {parameter.default}")
    if parameter.bounds:
        notes.append(parameter.bounds)
    label = f"{', '.join(sorted(parameter.flags, key=len))} {parameter.metavar}".strip()
    return label, parameter.help + (f"  [{'; '.join(notes)}]" if notes else "")


def _page(usage: str, summary: str, **sections: Sequence[Row]) -> str:
    width = max(min(shutil.get_terminal_size().columns, MOST_COLUMNS) - 2, 50)
    blocks = [
        f"Usage: {usage}",
        textwrap.fill(summary, width, initial_indent="  ", subsequent_indent="  "),
        *(f"{title}:\n{_table(rows, width)}" for title, rows in sections.items() if rows),
    ]
    return "\n\n".join(blocks)


def _table(rows: Sequence[Row], width: int) -> str:
    margin = " " * (min(max(len(label) for label, _ in rows), LONGEST_LABEL) + 4)
    lines = []
    for label, text in rows:
        first = f"  {label}  ".ljust(len(margin))
        if len(first) > len(margin):
            lines.append(first.rstrip())
            first = margin
        lines += textwrap.wrap(text, width, initial_indent=first, subsequent_indent=margin)
    return "\n".join(lines)
