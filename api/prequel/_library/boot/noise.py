"""Compares lines of output, leaving out what varies from boot to boot on one kernel."""

import re
from collections.abc import Sequence
from typing import NamedTuple

DIGITS = re.compile(r"\d+")
WORDS = re.compile(r"(\W+)")


class Mismatch(NamedTuple):
    lost: list[str]
    gained: list[str]
    is_reordered: bool = False

    def __bool__(self) -> bool:
        return bool(self.lost or self.gained or self.is_reordered)


def varies(runs: Sequence[Sequence[str]]) -> bool:
    return any(run != runs[0] for run in runs)


def mismatch(runs: Sequence[Sequence[str]], new: Sequence[str]) -> Mismatch:
    """How `new` departs from what all the old kernel's `runs` have in common."""
    if new in runs:
        return Mismatch([], [])
    if any(len(run) != len(runs[0]) for run in runs):
        steady = (line for line in runs[0] if all(line in run for run in runs))
        known = {DIGITS.sub("", line) for run in runs for line in run}
        unheard = [line for line in new if DIGITS.sub("", line) not in known]
        return Mismatch([line for line in steady if line not in new], unheard)
    expected = [(lines[0], _pattern(lines)) for lines in zip(*runs, strict=True)]
    pairs = zip(expected, new, strict=False)
    changed = [(old, line) for (old, pattern), line in pairs if not pattern.fullmatch(line)]
    is_aligned = len(new) == len(expected)
    if is_aligned and not changed:
        return Mismatch([], [])
    lost, gained = [], list(new)
    # The plain lines take their partners first, so that a wildcard cannot take one.
    for line, pattern in sorted(expected, key=lambda pair: pair[1].pattern != re.escape(pair[0])):
        partner = next(filter(pattern.fullmatch, gained), None)
        if partner is None:
            lost.append(line)
        else:
            gained.remove(partner)
    # Where lines changed in place, each is shown beside what it became.
    if is_aligned and 0 < len(changed) <= 2 * len(lost):
        return Mismatch([old for old, _ in changed], [line for _, line in changed])
    return Mismatch(lost, gained, is_reordered=not lost and not gained)


def _pattern(versions: Sequence[str]) -> re.Pattern[str]:
    """Matches a line, with a wildcard for each word that differs between its versions."""
    split = [WORDS.split(line) for line in versions]
    if any(len(words) != len(split[0]) for words in split):
        return re.compile(".*")
    columns = enumerate(zip(*split, strict=True))
    return re.compile(
        "".join(
            re.escape(words[0]) if len(set(words)) == 1 else r"\W+" if at % 2 else r"\w*"
            for at, words in columns
        )
    )
