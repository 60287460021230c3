"""How a project words its commits, going by its recent ones."""

import re
import subprocess
from collections import Counter
from pathlib import Path
from typing import NamedTuple

RECENT = 100
CONVENTIONAL = re.compile(r"(fix|feat|chore|docs|build|ci|refactor|test|style|perf)(\(.*\))?!?: ")
PREFIX = re.compile(r"(?:\[[\w ./-]+\]|[\w./-]+:) ")


class CommitStyle(NamedTuple):
    prefix: str = ""
    is_capitalised: bool = True

    def subject(self, words: str) -> str:
        return self.prefix + (words[:1].upper() + words[1:] if self.is_capitalised else words)


def style_of(folder: Path) -> CommitStyle:
    """From the commits that touched the driver's folder."""
    subjects = git(
        folder, "log", "--no-merges", f"-{RECENT}", "--format=%s", "--", "."
    ).splitlines()
    prefixes = [found[0] for subject in subjects if (found := PREFIX.match(subject))]
    prefix = ""
    if 2 * sum(bool(CONVENTIONAL.match(subject)) for subject in subjects) > len(subjects):
        prefix = "fix: "
    elif 2 * len(prefixes) > len(subjects):
        prefix = Counter(prefixes).most_common(1)[0][0]
    rests = [re.sub(f"^({CONVENTIONAL.pattern}|({PREFIX.pattern})+)", "", it) for it in subjects]
    return CommitStyle(prefix, 2 * sum(rest[:1].islower() for rest in rests) <= len(rests))


def git(folder: Path, *words: str) -> str:
    """What git prints, or "" if it fails, as it does outside a repository."""
    command = ["git", "-C", str(folder), *words]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    return done.stdout.decode(errors="replace").strip() if done.returncode == 0 else ""
