"""Looks up the table of facts: in which release each API came, changed or went."""

from functools import cache
from typing import NamedTuple

from prequel._library.installed import Series, series_numbers
from prequel._native import facts as native
from prequel.models.facts import Fact

USUAL_LAST_MINOR = 19
VERBS = {"added": "came", "changed": "changed", "redefined": "changed", "removed": "was removed"}


class Step(NamedTuple):
    """What one release did to one API."""

    api: str
    release: str
    or_earlier: bool
    fact: Fact

    @property
    def series(self) -> Series:
        return series_numbers(self.release)

    @property
    def is_arrival(self) -> bool:
        return self.fact["change"] == "added"

    def when(self) -> str:
        return f"{'by' if self.or_earlier else 'in'} {self.release}"

    def in_words(self) -> str:
        fact, cause = self.fact, ""
        if commit := fact["commit"]:
            cause = f', with commit {commit["id"]} ("{commit["subject"]}")'
        sentences = [f"{self.api} {VERBS[fact['change']]} {self.when()}{cause}."]
        if fact["now"]:
            sentences.append(f"It is now `{fact['now']}`.")
        if name := fact["replacement"]:
            came = [step.when() for step in steps(name) if step.is_arrival]
            sentences.append(f"Use {name}, which came {came[-1]}." if came else f"Use {name}.")
        return " ".join(sentences)


@cache
def table() -> dict[str, list[Step]]:
    """The steps of each API, oldest first."""
    found: dict[str, list[Step]] = {}
    for file in native.releases():
        for api, fact in file["facts"].items():
            found.setdefault(api, []).append(Step(api, file["release"], file["or_earlier"], fact))
    return found


def steps(api: str) -> list[Step]:
    return table().get(api, [])


def release_before(series: Series) -> str:
    major, minor = series
    return f"{major}.{minor - 1}" if minor else f"{major - 1}.{USUAL_LAST_MINOR}"
