"""The history of one name."""

from __future__ import annotations

from typing import TYPE_CHECKING

from prequel._library.progress import Progress
from prequel._library.repository import Repository
from prequel._native import port as native

if TYPE_CHECKING:
    from prequel.models.symbol import Timeline


def symbol(repository: Repository, name: str, *, progress: Progress | None = None) -> Timeline:
    """When a name came, each change to it, when it went and what replaced it.

    `name` is a function, macro, type or constant, `struct.member`, a header or a `CONFIG_` symbol.
    """
    return native.symbol(repository.handle, name, progress)
