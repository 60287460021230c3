"""From a build log to each root cause and the commits that show its fix."""

from collections.abc import Callable, Sequence
from pathlib import Path

from prequel._library.progress import Progress
from prequel._library.repository import Repository
from prequel._native import port as native
from prequel.models.port import PortIssue, PortReport
from prequel.models.reduce import Reduction

DEFAULT_LIMIT = 5


def request_for(
    from_revision: str | None,
    to_revision: str | Sequence[str] | None,
    exclude: Sequence[str] = (),
    limit: int = DEFAULT_LIMIT,
) -> dict[str, object]:
    """The options that every port has, as the native side takes them."""
    targets = [to_revision] if isinstance(to_revision, str) else list(to_revision or ())
    return {"from": from_revision, "to": targets, "exclude": list(exclude), "limit": limit}


def port(
    repository: Repository | None,
    log: str | Path | bytes,
    *,
    source: Path | None = None,
    from_revision: str | None = None,
    to_revision: str | None = None,
    exclude: Sequence[str] = (),
    limit: int = DEFAULT_LIMIT,
    on_issue: Callable[[PortIssue], None] | None = None,
    progress: Progress | None = None,
) -> PortReport:
    """Explain each root cause in a log: its path, `-` for standard input, or its bytes.

    The driver in `source` was written for `from_revision` and failed against `to_revision`; the
    report says how either was chosen when not given. `limit` is the number of commits for each
    issue, 0 for all. `on_issue` gets each issue as soon as it is solved. With no repository, both
    kernels are installed releases, folders of headers, source trees or source archives.
    """
    request = request_for(from_revision, to_revision, exclude, limit)
    handle = repository.handle if repository else None
    return native.port(handle, log, source, request, None, on_issue, progress)[0]


def reduce_with_history(
    repository: Repository,
    log: str | Path | bytes,
    *,
    source: Path | None = None,
    from_revision: str | None = None,
    to_revision: str | None = None,
    progress: Progress | None = None,
) -> Reduction:
    """The issues of a log, corrected by the headers of the two versions."""
    reduction, queries, versions = native.reduce(
        repository.handle, log, source, from_revision, to_revision, progress
    )
    for issue, query in zip(reduction["issues"], queries, strict=True):
        issue["query"] = query
    ends = [versions["source"]["name"], versions["target"]["name"]]
    reduction["range"] = "..".join(ends if versions["direction"] == "forward" else reversed(ends))
    return reduction
