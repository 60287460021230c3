"""Colour for results, where standard output is a terminal."""

import os
import sys
from functools import cache

from prequel._cli.output import printable

_CODES = {
    "bold": "1",
    "dim": "2",
    "red": "31",
    "green": "32",
    "yellow": "33",
    "blue": "34",
    "magenta": "35",
    "cyan": "36",
}


@cache
def _has_colour() -> bool:
    return sys.stdout.isatty() and not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb"


def styled(text: str, style: str = "", link: str | None = None) -> str:
    """`text` made printable, in a style such as "bold red"."""
    text = printable(text)
    codes = ";".join(_CODES[word] for word in style.split())
    if not (text and _has_colour()):
        return text
    if link:
        text = f"\x1b]8;;{printable(link)}\x1b\\{text}\x1b]8;;\x1b\\"
    return f"\x1b[{codes}m{text}\x1b[0m" if codes else text


def assembled(*parts: str | tuple[str, str]) -> str:
    """Texts side by side, each plain or with its style."""
    return "".join(styled(part) if isinstance(part, str) else styled(*part) for part in parts)


def print_line(text: str, style: str = "") -> None:
    print(styled(text, style))
