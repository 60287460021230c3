"""Selects packages by what they use: `SOCK_DGRAM & sendto & !sendmsg`."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from fnmatch import filter as glob_filter

from prequel._audit.indicators import Indicators
from prequel._errors import PrequelError
from prequel.models.audit import Combination, Package

MAX_DEPTH = 100
_TOKEN = re.compile(r"@[\w-]+|[\w*]+|&&?|\|\|?|\S")


class Population:
    """Packages, with the users of each indicator as a bit set.

    One of which nothing was read would count as using nothing, so it is left out.
    """

    def __init__(self, packages: Sequence[Package], indicators: Indicators) -> None:
        packages = [package for package in packages if package["files"]]
        self._names = [package["name"] for package in packages]
        self._indicators = indicators
        self.everyone = (1 << len(packages)) - 1
        self.users = dict.fromkeys(indicators, 0)
        for number, package in enumerate(packages):
            for name in package["indicators"]:
                self.users[name] = self.users.get(name, 0) | 1 << number

    def combine(self, expression: str, among: str | None = None) -> Combination:
        population = self.everyone if among is None else _Parser(self, among).parse()
        chosen = _Parser(self, expression).parse() & population
        count, total = chosen.bit_count(), population.bit_count()
        return {
            "expression": expression,
            "population": among,
            "count": count,
            "among": total,
            "ratio": count / total if total else None,
            "packages": [name for number, name in enumerate(self._names) if chosen >> number & 1],
        }

    def members(self, term: str) -> list[str]:
        """The indicators meant by a name, a pattern with `*`, or `@group`."""
        if term.startswith("@"):
            return [name for name, group in self._indicators.items() if group == term[1:]]
        if "*" in term:
            return glob_filter(self.users, term)
        return [term] if term in self.users else []

    def advice(self, term: str) -> str:
        known = [*self.users, *{f"@{group}" for group in self._indicators.values()}]
        close = get_close_matches(term, known, n=1)
        return f"did you mean {close[0]}?" if close else "add it with --indicators"


class _Parser:
    """Evaluates as it reads. `!` binds tightest, then `&`, then `|`."""

    def __init__(self, population: Population, expression: str) -> None:
        self._population = population
        self._expression = expression
        self._rest = _TOKEN.findall(expression)[::-1]

    def parse(self) -> int:
        chosen = self._any(0)
        if self._rest:
            raise self._error(f"expected & or | before {self._rest[-1]}")
        return chosen

    def _any(self, depth: int) -> int:
        chosen = self._all(depth)
        while self._take("|", "||"):
            chosen |= self._all(depth)
        return chosen

    def _all(self, depth: int) -> int:
        chosen = self._one(depth)
        while self._take("&", "&&"):
            chosen &= self._one(depth)
        return chosen

    def _one(self, depth: int) -> int:
        if depth > MAX_DEPTH:
            raise self._error(f"it is nested more than {MAX_DEPTH} deep")
        if self._take("!"):
            return self._population.everyone & ~self._one(depth + 1)
        if self._take("("):
            chosen = self._any(depth + 1)
            if not self._take(")"):
                raise self._error("a ) is missing")
            return chosen
        if not self._rest or self._rest[-1][0] in "&|)":
            raise self._error("an indicator is missing")
        return self._users(self._rest.pop())

    def _users(self, term: str) -> int:
        names = self._population.members(term)
        if not names:
            raise self._error(f"{term} is not an indicator; {self._population.advice(term)}")
        chosen = 0
        for name in names:
            chosen |= self._population.users[name]
        return chosen

    def _take(self, *wanted: str) -> bool:
        return bool(self._rest and self._rest[-1] in wanted and self._rest.pop())

    def _error(self, problem: str) -> PrequelError:
        return PrequelError(f"cannot read the combination {self._expression[:200]!r}: {problem}")
