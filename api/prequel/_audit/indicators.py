"""The names that a scan counts, from the built-in data file and the user's."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path

from prequel._audit.text import check_format, read_text
from prequel._errors import PrequelError

FORMAT = 1
BUILT_IN = Path(__file__).with_name("indicators.toml")
IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")

# The group of each name.
Indicators = Mapping[str, str]


def load(extra: Iterable[Path] = ()) -> dict[str, str]:
    """A name that is already known keeps its group, so that the statistics stay comparable."""
    indicators: dict[str, str] = {}
    for path in (BUILT_IN, *extra):
        for group, names in _groups(path).items():
            for name in names:
                indicators.setdefault(name, group)
    return indicators


def _groups(path: Path) -> dict[str, list[str]]:
    try:
        document = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise PrequelError(f"{path} is not valid TOML: {error}") from error
    check_format(document.get("format", FORMAT), FORMAT, str(path))
    groups = document.get("groups")
    if not isinstance(groups, dict) or not all(isinstance(g, list) for g in groups.values()):
        raise PrequelError(f'{path} needs a [groups] table of lists, such as quic = ["quic_send"]')
    for group, names in groups.items():
        for name in names:
            if not (isinstance(name, str) and IDENTIFIER.fullmatch(name)):
                raise PrequelError(f"{path}: {name!r} in group {group} is not a C identifier")
    return groups
