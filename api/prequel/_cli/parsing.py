"""From the words of a command line to the values of a command's parameters.

This uses optparse, since argparse takes no value that begins with a dash, and mishandles `--`
among interspersed arguments.
"""

import optparse
import os
from collections.abc import Iterable, Sequence
from typing import NoReturn

from prequel._cli.parameters import REQUIRED, Parameter
from prequel._errors import PrequelError

HELP_FLAGS = ("-h", "--help")


class UsageError(PrequelError):
    """A command line that cannot be read."""


class HelpWanted(Exception):
    pass


class _Parser(optparse.OptionParser):
    def error(self, msg: str) -> NoReturn:
        raise UsageError(msg)

    def print_help(self, file: object = None) -> NoReturn:
        raise HelpWanted

    def _match_long_opt(self, opt: str) -> str:
        """An abbreviation is refused, since a later option could change its meaning."""
        if opt not in self._long_opt:
            raise unknown("option", opt, self._long_opt)
        return opt


def unknown(noun: str, word: str, known: Iterable[str]) -> UsageError:
    from difflib import get_close_matches

    close = get_close_matches(word, known, n=1)
    return UsageError(f"no such {noun}: {word}" + (f"; did you mean {close[0]}?" if close else ""))


def parse(parameters: Sequence[Parameter], words: Sequence[str]) -> dict[str, object]:
    """The values that were given, by the names of their parameters."""
    parser = _Parser()
    for it in parameters:
        if it.option and it.word_count:
            parser.add_option(*it.flags, dest=it.name, action="append", nargs=it.word_count)
        elif it.option:
            parser.add_option(*it.flags, dest=it.name, action="append_const", const=True)
    options, arguments = parser.parse_args(list(words))
    values = {}
    for it in parameters:
        if it.option:
            given = getattr(options, it.name) or os.getenv(it.option.envvar or "", "").split()
        else:
            given = arguments if it.is_repeated else arguments[:1]
            arguments = arguments[len(given) :]
        if given:
            converted = [_value(it, word) for word in given]
            values[it.name] = converted if it.is_repeated else converted[-1]
        elif it.default is REQUIRED:
            raise UsageError(f"missing {'option' if it.option else 'argument'} {it.label}")
    if arguments:
        raise UsageError(f"unexpected argument '{arguments[0]}'")
    return values


def _value(parameter: Parameter, word: str | tuple[str, ...]) -> object:
    if isinstance(word, tuple):
        return tuple(_value(parameter, each) for each in word)
    if parameter.choices and word not in parameter.choices:
        *others, last = parameter.choices
        raise UsageError(f"{parameter.label} takes {', '.join(others)} or {last}, not '{word}'")
    if parameter.kind is int:
        return _number(parameter, word)
    return word if parameter.choices else parameter.kind(word)


def _number(parameter: Parameter, word: str) -> int:
    try:
        number = int(word)
    except ValueError:
        raise UsageError(f"{parameter.label} takes a whole number, not '{word}'") from None
    low, high = (parameter.option.min, parameter.option.max) if parameter.option else (None, None)
    if (low is not None and number < low) or (high is not None and number > high):
        raise UsageError(f"{parameter.label} must be {parameter.bounds}, not {number}")
    return number
