"""Runs and checks PQL queries."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from prequel._errors import PrequelError
from prequel._library.progress import Progress
from prequel._library.repository import Repository
from prequel._native import query as native

if TYPE_CHECKING:
    from prequel.models.query import QueryExample, QueryFault, QueryResults
    from prequel.models.settings import Engine, Rank

DEFAULT_LIMIT = 10
_COOKBOOK = Path(__file__).parent.parent / "cookbook"
_MOST_COMMITS = 2**32


def query(
    repository: Repository,
    text: str,
    *,
    range: str | None = None,
    paths: Sequence[str] = (),
    exclude: Sequence[str] = (),
    author: str | None = None,
    since: date | None = None,
    until: date | None = None,
    release: str | None = None,
    limit: int = DEFAULT_LIMIT,
    rank: Rank = "example",
    engine: Engine | None = None,
    use_index: bool = True,
    macros: Sequence[str | PathLike[str]] = (),
    id_file: str | PathLike[str] | None = None,
    explain: bool = False,
    progress: Progress | None = None,
) -> QueryResults:
    """The commits that make the change that the PQL `text` describes, best first.

    `paths` and `exclude` are git pathspecs. `since` and `until` are days in UTC, both included.
    A `limit` of 0 gives all. `macros` are files of `#define` lines for the tree's own macros.
    `id_file` is an idutils database that narrows the search, at the risk of losing matches.
    """
    if limit < 0:
        raise PrequelError(f"cannot give {limit} commits; use a limit of 0 for all")
    if id_file is not None and not use_index:
        raise PrequelError("an ID file narrows the index's candidates; drop --no-index to use it")
    options = {
        "range": range,
        "paths": _listed(paths),
        "exclude": _listed(exclude),
        "author": author,
        "since": since and _seconds(since, time.min),
        "until": until and _seconds(until, time.max),
        "release": release,
        "limit": min(limit, _MOST_COMMITS),
        "rank": rank,
        "engine": engine,
    }
    parsed = native.Query(_encodable(text))
    files = list(map(Path, macros)), None if id_file is None else Path(id_file)
    results = parsed.run(repository.handle, use_index, options, *files, progress)
    if not explain:
        del results["explanation"]
    return results


def check_query(text: str) -> QueryFault | None:
    """The first thing wrong with a query, or None if it can be run."""
    return native.check(_encodable(text))


def query_examples() -> list[QueryExample]:
    """The queries of the cookbook. The first line of each is its question, as a comment."""
    texts = {file.stem: file.read_text("utf-8") for file in sorted(_COOKBOOK.glob("*.pql"))}
    return [
        {"name": name, "title": text.partition("\n")[0].removeprefix("// "), "text": text}
        for name, text in texts.items()
    ]


def _listed(pathspecs: Sequence[str]) -> list[str]:
    return [pathspecs] if isinstance(pathspecs, str) else list(pathspecs)


def _seconds(day: date, moment: time) -> int:
    return int(datetime.combine(day, moment.replace(microsecond=0), UTC).timestamp())


def _encodable(text: str) -> str:
    """JSON can carry half of a surrogate pair, which no encoding can."""
    return text.encode(errors="replace").decode()
