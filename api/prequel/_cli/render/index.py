"""Shows what an index holds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from prequel._cli.output import printable, warn
from prequel._library.wording import counted

if TYPE_CHECKING:
    from prequel.models.history import IndexStatus


def print_status(status: IndexStatus, *, checked: bool) -> None:
    rows = {"Repository": status["repository"], "Index": status["index"]}
    if status["format"] is None:
        rows["Indexed"] = "nothing yet; run `prequel index`, or let a query index what it needs"
    else:
        rows["Size"] = f"{status['bytes'] / 1e6:,.1f} MB, format {status['format']}"
        commits = counted(status["commits"], "commit")
        rows["Indexed"] = f"{commits}, {counted(status['file_changes'], 'file change')}"
        if status["ranges"]:
            spans = (span if ".." in span else f"all up to {span}" for span in status["ranges"])
            rows["Ranges"] = ", ".join(spans)
        rows["HEAD"] = "indexed" if status["up_to_date"] else "not wholly indexed"
        if checked:
            rows["Check"] = "passed"
    for label, value in rows.items():
        print(f"{label + ':':<12}{printable(value)}")
    for warning in status["warnings"]:
        warn(warning)
