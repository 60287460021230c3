"""Writes docs/commands.md from the commands' own help."""

import subprocess
from pathlib import Path

from prequel._cli.main import SUBCOMMANDS

PAGE = Path(__file__).parent.parent / "docs/commands.md"
INTRODUCTION = """\
# Commands

Results go to standard output; progress and warnings go to standard error. Colour is used only on
a terminal. The exit status is 0 when the work was done, also with no results, and 2 on an error.
`--fail-on` gives 1 for findings.

`prequel --install-completion [SHELL]` sets up completion for `bash`, `zsh`, `fish` or `pwsh`, by
default for `$SHELL`, and `--show-completion` prints the script. `gcc-reduce` and `sockscan` have
the same two options.

`make docs` writes this page from the commands' help.
"""


def reference() -> str:
    commands = [*(["prequel", name] for name in SUBCOMMANDS), ["gcc-reduce"], ["sockscan"]]
    sections = [INTRODUCTION]
    for command in commands:
        text = subprocess.check_output([*command, "--help"], text=True)
        sections.append(f"## {' '.join(command)}\n\n```\n{text}```\n")
    return "\n".join(sections)


if __name__ == "__main__":
    PAGE.write_text(reference())
