"""How a command declares what it takes: as a function whose parameters are annotated."""

from collections.abc import Callable
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

Command = Callable[..., None]

REQUIRED: Any = ...
"""The default of a parameter that has none."""


class Argument:
    """A word that stands by itself. One with no `help` is not listed."""

    def __init__(self, *, metavar: str = "", help: str = "") -> None:
        self.metavar = metavar
        self.help = help


class Option(Argument):
    """With no `flags`, it is named after its parameter. `min` and `max` bound a number."""

    def __init__(
        self,
        *flags: str,
        metavar: str = "",
        help: str,
        min: int | None = None,
        max: int | None = None,
        envvar: str | None = None,
    ) -> None:
        super().__init__(metavar=metavar, help=help)
        self.flags = flags
        self.min = min
        self.max = max
        self.envvar = envvar


class Parameter:
    """A parameter annotated as `Annotated[T, Argument(...)]` or `Annotated[T, Option(...)]`.

    T is `bool`, `str`, `int`, `Path`, a `Literal`, or a list or tuple of one of these, and may
    allow None.
    """

    def __init__(self, name: str, annotation: object, default: object) -> None:
        kind, declared = get_args(annotation)
        if get_origin(kind) in (Union, UnionType):
            [kind] = (it for it in get_args(kind) if it is not NoneType)
        self.name = name
        self.default = default
        self.help: str = declared.help
        self.option = declared if isinstance(declared, Option) else None
        self.flags = (self.option.flags or (f"--{name.replace('_', '-')}",)) if self.option else ()
        self.is_repeated = get_origin(kind) is list
        kinds = get_args(kind) if get_origin(kind) in (list, tuple) else (kind,)
        self.word_count = 0 if kind is bool else len(kinds)
        self.kind = kinds[0]
        self.choices = get_args(self.kind) if get_origin(self.kind) is Literal else ()
        self.metavar: str = f"<{'|'.join(self.choices)}>" if self.choices else declared.metavar

    @property
    def label(self) -> str:
        return self.flags[0] if self.flags else self.metavar.strip("[].")

    @property
    def bounds(self) -> str:
        low, high = (self.option.min, self.option.max) if self.option else (None, None)
        if high is not None:
            return f"from {low or 0} to {high}"
        return "" if low is None else f"{low} or more"


def parameters_of(command: Command) -> list[Parameter]:
    # `inspect` would tell the same, and takes longer to import than a query takes to run.
    names = command.__code__.co_varnames[: command.__code__.co_argcount]
    defaults = dict(zip(reversed(names), reversed(command.__defaults__ or ()), strict=False))
    return [Parameter(it, command.__annotations__[it], defaults.get(it, REQUIRED)) for it in names]
