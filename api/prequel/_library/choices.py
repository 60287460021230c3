"""The user's decisions on fixes, kept in the driver's prequel.toml for the next run."""

from codecs import BOM_UTF8
from collections.abc import Mapping
from pathlib import Path

from prequel._errors import PrequelError
from prequel._library.driver_files import Change
from prequel.models.fix import Fix
from prequel.models.port import PortReport

FILE_NAME = "prequel.toml"
FORMAT = 1
SKIP = "skip"


def ways_of(fix: Fix) -> list[str]:
    """What can be chosen for a fix besides skipping it, the current way first."""
    ways = [fix["way"], *(alternative["way"] for alternative in fix["alternatives"])]
    return list(dict.fromkeys(filter(None, ways)))


def check_choices(choices: Mapping[str, str], report: PortReport) -> None:
    """A mistyped id would otherwise look as if it had been followed. The engine checks the way."""
    known = [issue["fix"]["id"] for issue in report["issues"]]
    if unknown := [name for name in choices if name not in known]:
        listed = ", ".join(known) or "none"
        raise PrequelError(f"no fix is called {unknown[0]}; the fixes of this port are: {listed}")


def with_choices(source: Path, choices: Mapping[str, str]) -> Change:
    """Add to the file, keeping its comments, its rules and any byte order mark."""
    import tomlkit

    file = source / FILE_NAME
    old = file.read_bytes() if file.exists() else None
    try:
        document = tomlkit.parse((old or b"").decode("utf-8-sig", "surrogateescape"))
    except ValueError as error:
        raise PrequelError(f"cannot add to {file}: {error}; save it as UTF-8") from error
    document.setdefault("format", FORMAT)
    document.setdefault("choices", tomlkit.table()).update(choices)
    mark = BOM_UTF8 if old and old.startswith(BOM_UTF8) else b""
    return Change(FILE_NAME, old, mark + tomlkit.dumps(document).encode(errors="surrogateescape"))
