"""What `prequel doctor` reports."""

from typing import Literal

from typing_extensions import TypedDict


class Program(TypedDict):
    """An outside program. A broken one is on PATH, but fails when asked for its version."""

    name: str
    status: Literal["found", "missing", "broken"]
    path: str | None
    version: str | None
    needed_for: str
    debian_package: str
