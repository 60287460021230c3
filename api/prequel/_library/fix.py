"""From a build log, a build or the source alone to a patch."""

from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from prequel._library import driver_files
from prequel._library.build import Builder
from prequel._library.guards import EngineGuards
from prequel._library.port import DEFAULT_LIMIT, request_for
from prequel._library.progress import Progress
from prequel._library.repository import Repository
from prequel._native import port as native
from prequel.models.port import PortIssue, PortReport


@dataclass(frozen=True)
class Patched:
    """A port with its fixes. The bytes are exact, whatever the driver's encoding."""

    report: PortReport
    diff: bytes
    changes: list[driver_files.Change]
    steps: Sequence[tuple[str, Mapping[str, bytes]]]
    """The id of each fix in the order that they were made, with the files as it left them."""
    series: bytes = b""
    """The same as commits, if they were asked for."""


def make_patch(
    repository: Repository | None,
    log: str | Path | bytes | None,
    *,
    source: Path | None,
    from_revision: str | None = None,
    to_revision: str | Sequence[str] | None = None,
    exclude: Sequence[str] = (),
    limit: int = DEFAULT_LIMIT,
    builder: Builder | None = None,
    compat: EngineGuards = None,
    kept: Sequence[str] = (),
    floor: str | None = None,
    reported: Mapping[str, object] | None = None,
    choices: Mapping[str, str] | None = None,
    learnt: Sequence[Path] = (),
    use_recipes: bool = True,
    use_installed_sources: bool = True,
    coccinelle: bool = False,
    on_issue: Callable[[PortIssue], None] | None = None,
    progress: Progress | None = None,
) -> Patched:
    """Do as `port`, and give each issue a `fix` and the report a `patch`. `source` is only read.

    `builder` checks the fixes, and gives the log if there is none. With neither, the issues are
    found from the source. `compat` says how to keep the old code, which must also serve the `kept`
    kernels and all from `floor` on. `choices` has, for a fix's id, `skip` or the id of a way.
    `coccinelle` also runs the rules through `spatch`.
    """
    request = request_for(from_revision, to_revision, exclude, limit) | {
        "wants_patch": True,
        "compat": compat,
        "kept": list(kept),
        "reported": reported,
        "floor": floor,
        "left_out": list(map(str, builder.left_out)) if builder else [],
        "choices": dict(choices or {}),
        "learnt": [str(path) for path in learnt],
        "skips_recipes": not use_recipes,
        "skips_installed_sources": not use_installed_sources,
        "checks_with_coccinelle": coccinelle,
    }
    handle = repository.handle if repository else None
    report, diff, edits, steps = native.port(
        handle, log, source, request, builder, on_issue, progress
    )
    if report["patch"]["diff"].encode() != diff:
        report["patch"]["diff_base64"] = b64encode(diff).decode()
    return Patched(report, diff, [driver_files.Change(*edit) for edit in edits], steps)


def learn(
    repository: Repository | None,
    *,
    from_revision: str | None,
    to_revision: str | None,
    source: Path | None = None,
    progress: Progress | None = None,
) -> str:
    """The text of a learnt file: what `source` needs, or with none, the most used changes."""
    handle = repository.handle if repository else None
    return native.learn(handle, source, request_for(from_revision, to_revision), progress)
