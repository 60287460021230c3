"""Checks the tools that a build needs, before minutes are spent on it.

    python3 api/build_backend/prerequisites.py [python] [cc] [git] [rust] [node]

It runs on an old Python too, in order to say that it is too old.
"""

from __future__ import annotations

import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]


class Tool(NamedTuple):
    title: str
    command: list[str]
    """Prints the version."""
    oldest: str
    advice: str


def _setting(file: str, key: str) -> str:
    found = re.search(rf'^{key} = "\D*([\d.]+)"', (ROOT / file).read_text("utf-8"), re.MULTILINE)
    return found[1] if found else ""


TOOLS = {
    "python": Tool(
        "Python with its venv module",
        [sys.executable, "-c", "import ensurepip, sys; print(sys.version)"],
        _setting("pyproject.toml", "requires-python"),
        "On Debian 12 or later: apt install python3-venv",
    ),
    "cc": Tool("a C compiler", ["cc", "--version"], "", "On Debian: apt install build-essential"),
    "git": Tool("git", ["git", "--version"], "", "On Debian: apt install git"),
    "rust": Tool(
        "Rust",
        ["cargo", "--version"],
        _setting("Cargo.toml", "rust-version"),
        "A distribution's own is often too old; install rustup, then: rustup default stable",
    ),
    "node": Tool(
        "Node.js", ["node", "--version"], "20.19", "It builds the web UI; `make demo` does without."
    ),
}


def complaint(tool: Tool) -> str | None:
    try:
        said = subprocess.run(tool.command, capture_output=True, text=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        found = "none was found"
    else:
        version = re.search(r"\d+(\.\d+)+", said)
        if version is None or _numbers(version[0]) >= _numbers(tool.oldest):
            return None
        found = f"this is {version[0]}"
    needed = f"{tool.title}, version {tool.oldest} or later" if tool.oldest else tool.title
    return f"error: building Prequel needs {needed}, and {found}. {tool.advice}"


def require(*names: str) -> None:
    complaints = [text for text in (complaint(TOOLS[name]) for name in names) if text]
    if complaints:
        raise SystemExit("\n".join(complaints))


def _numbers(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)]


if __name__ == "__main__":
    require(*sys.argv[1:])
