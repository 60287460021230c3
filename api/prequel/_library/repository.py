"""A git repository together with its index."""

from functools import cached_property
from os import PathLike
from pathlib import Path

from prequel._native import history


class Repository:
    """A git repository and its index. One object can serve any number of calls and threads.

    `path` is a work tree, a folder inside one, or a bare repository; it is never written to.
    `index` is the index file. Without it, the index is kept in the user's cache folder.
    """

    def __init__(
        self, path: str | PathLike[str] = ".", index: str | PathLike[str] | None = None
    ) -> None:
        self.path = Path(path)
        self.index = None if index is None else Path(index)

    @cached_property
    def handle(self) -> history.Handle:
        """The native side, opened on first use."""
        return history.Handle(self.path, self.index)

    def __repr__(self) -> str:
        index = "" if self.index is None else f", index={str(self.index)!r}"
        return f"Repository({str(self.path)!r}{index})"
