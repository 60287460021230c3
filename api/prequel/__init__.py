"""Ports Linux drivers to other kernels.

The public API is the names here and the result types in `prequel.models`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from prequel._errors import PrequelError

if TYPE_CHECKING:
    from prequel._library.audit import scan
    from prequel._library.check import check
    from prequel._library.fix import learn
    from prequel._library.index import index, status
    from prequel._library.logs import reduce_log
    from prequel._library.port import port
    from prequel._library.porting import port_and_fix
    from prequel._library.progress import Progress
    from prequel._library.query import query
    from prequel._library.repository import Repository
    from prequel._library.search.commits import search
    from prequel._library.symbol import symbol

__all__ = [
    "PrequelError",
    "Progress",
    "Repository",
    "check",
    "index",
    "learn",
    "port",
    "port_and_fix",
    "query",
    "reduce_log",
    "scan",
    "search",
    "status",
    "symbol",
]

# Each is imported on first use, since the commands start here too and need only one.
_HOMES = {
    "Progress": "progress",
    "Repository": "repository",
    "check": "check",
    "index": "index",
    "learn": "fix",
    "port": "port",
    "port_and_fix": "porting",
    "query": "query",
    "reduce_log": "logs",
    "scan": "audit",
    "search": "search.commits",
    "status": "index",
    "symbol": "symbol",
}


def __dir__() -> list[str]:
    return __all__


# Hidden from type checkers, which would take it to allow any name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'prequel' has no attribute {name!r}")
        return getattr(import_module(f"prequel._library.{_HOMES[name]}"), name)
