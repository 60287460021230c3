"""Completion in shells. Each shell's script asks the program itself, in bash's terms."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from prequel._cli.parameters import Parameter
from prequel._cli.parsing import HELP_FLAGS, UsageError


class _Shell(NamedTuple):
    """In each text, PROGRAM is the command, and REQUEST the variable that asks it."""

    script: str
    file: str
    startup_file: str = ""
    startup_line: str = ""
    """Makes the shell read the script."""


SHELLS = {
    "bash": _Shell(
        """\
REQUEST() {
    local IFS=$'\\n'
    COMPREPLY=($(COMP_WORDS="${COMP_WORDS[*]}" COMP_CWORD=$COMP_CWORD REQUEST=complete_bash "$1"))
}
complete -o default -F REQUEST PROGRAM
""",
        ".bash_completions/PROGRAM.sh",
        ".bashrc",
        "source ~/.bash_completions/PROGRAM.sh",
    ),
    "zsh": _Shell(
        """\
#compdef PROGRAM
REQUEST() {
    local -a found
    found=(${(f)"$(COMP_WORDS=$words COMP_CWORD=$((CURRENT - 1)) REQUEST=complete_bash PROGRAM)"})
    if (($#found)); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _PROGRAM ]]; then REQUEST; else compdef REQUEST PROGRAM; fi
""",
        ".zfunc/_PROGRAM",
        ".zshrc",
        "fpath+=~/.zfunc; autoload -Uz compinit; compinit",
    ),
    "fish": _Shell(
        """\
complete --command PROGRAM --arguments '(env COMP_WORDS=(commandline -cp) \\
    COMP_CWORD=(count (commandline -opc)) REQUEST=complete_bash PROGRAM)'
""",
        ".config/fish/completions/PROGRAM.fish",
    ),
    "pwsh": _Shell(
        """\
Register-ArgumentCompleter -Native -CommandName PROGRAM -ScriptBlock {
    param($word, $line, $cursor)
    $count = @($line.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor }).Count
    /usr/bin/env "COMP_WORDS=$line" "COMP_CWORD=$count" REQUEST=complete_bash PROGRAM
}
""",
        ".config/powershell/PROGRAM.ps1",
        ".config/powershell/Microsoft.PowerShell_profile.ps1",
        ". ~/.config/powershell/PROGRAM.ps1",
    ),
}


def script(program: str, variable: str, shell: str | None) -> str:
    return _shell(program, variable, shell).script


def install(program: str, variable: str, shell: str | None) -> Path:
    """Returns the script's file."""
    chosen = _shell(program, variable, shell)
    file = Path.home() / chosen.file
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(chosen.script)
    if chosen.startup_file:
        with (Path.home() / chosen.startup_file).open("a+b") as startup:
            startup.seek(0)
            if chosen.startup_line.encode() not in startup.read():
                startup.write(f"\n{chosen.startup_line}\n".encode())
    return file


def _shell(program: str, variable: str, name: str | None) -> _Shell:
    shell = SHELLS.get(name or Path(os.environ.get("SHELL", "")).name)
    if shell is None:
        raise UsageError(f"name the shell after the option, as one of {', '.join(SHELLS)}")
    return _Shell(*(it.replace("REQUEST", variable).replace("PROGRAM", program) for it in shell))


def typed_words() -> tuple[list[str], str]:
    """The words between the program and the cursor, and the start of the word at the cursor."""
    line = os.environ.get("COMP_WORDS", "")
    try:
        words = shlex.split(line)
    except ValueError:
        words = line.split()
    place = int(os.environ.get("COMP_CWORD", len(words)))
    return words[1:place], "".join(words[place : place + 1])


def candidates(parameters: Sequence[Parameter], before: Sequence[str], start: str) -> list[str]:
    """With none, the shell offers files."""
    for parameter in parameters:
        if parameter.word_count and before and before[-1] in parameter.flags:
            return list(parameter.choices)
    flags = [flag for parameter in parameters for flag in parameter.flags]
    return [*flags, *HELP_FLAGS] if start.startswith("-") else []
