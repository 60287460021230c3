"""From a build log to a patch: infers each issue's fix, and checks it by rebuilding a copy."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from prequel._library import driver_files
from prequel._library.build import Builder
from prequel._library.port import DEFAULT_LIMIT, Request
from prequel._library.progress import Progress
from prequel._library.repository import Repository
from prequel._native import fix as native
from prequel.models.fix import Compat
from prequel.models.port import PortIssue, PortReport

MAX_BUILDS = 12


@dataclass(frozen=True)
class Patched:
    """A port with its fixes. The bytes are exact, whatever the driver's encoding."""

    report: PortReport
    diff: bytes
    changes: list[driver_files.Change]


def make_patch(
    repository: Repository,
    log: str | Path | bytes,
    *,
    source: Path,
    from_revision: str | None = None,
    to_revision: str | None = None,
    exclude: Sequence[str] = (),
    limit: int = DEFAULT_LIMIT,
    builder: Builder | None = None,
    compat: Compat | None = None,
    coccinelle: bool = False,
    on_issue: Callable[[PortIssue], None] | None = None,
    progress: Progress | None = None,
) -> Patched:
    """Do as `port`, and give each issue a `fix` and the report a `patch`. `source` is only read.

    `builder` checks the fixes.
    `compat` keeps the old code beside the new. `coccinelle` also runs the rules through `spatch`.
    """
    request = Request(source, from_revision, to_revision, exclude, limit)
    patcher = native.Patcher(repository.handle, log, request, on_issue, progress)
    warnings = _rebuild(patcher, repository, builder, compat, progress) if builder else []
    if coccinelle:
        patcher.confirm_with_coccinelle(progress)
    patched = _finish(patcher, compat)
    patched.report["warnings"] += warnings
    return patched


def port_and_fix(
    repository: Repository,
    log: str | Path | bytes,
    *,
    source: Path | None,
    from_revision: str | None = None,
    to_revision: str | None = None,
    exclude: Sequence[str] = (),
    limit: int = DEFAULT_LIMIT,
    on_issue: Callable[[PortIssue], None] | None = None,
    progress: Progress | None = None,
) -> PortReport:
    """The report of `make_patch`, for callers that must run no command."""
    request = Request(source, from_revision, to_revision, exclude, limit)
    return _finish(native.Patcher(repository.handle, log, request, on_issue, progress), None).report


def _finish(patcher: native.Patcher, compat: Compat | None) -> Patched:
    outcome, files, diff = patcher.outcome(), patcher.files(compat), patcher.diff(compat)
    report = outcome["report"]
    for issue, fix in zip(report["issues"], outcome["fixes"], strict=True):
        issue["fix"] = fix
    report["patch"] = {
        "diff": diff.decode(errors="replace"),
        "rules": outcome["rules"],
        "files": list(files),
        "builds": outcome["builds"],
    }
    changes = [
        driver_files.Change(path, patcher.original(path), new) for path, new in files.items()
    ]
    return Patched(report, diff, changes)


def _rebuild(
    patcher: native.Patcher,
    repository: Repository,
    builder: Builder,
    compat: Compat | None,
    progress: Progress | None,
) -> list[str]:
    """Build until the patch stops changing, since one error hides others. Returns warnings."""
    for _ in range(MAX_BUILDS):
        built = builder.build("", patcher.files(None))
        if built is None:
            return []
        succeeded = built.status == 0
        if not patcher.review(repository.handle, built.log, built.folder, succeeded, progress):
            break
    else:
        return [f"the patch was still changing after {MAX_BUILDS} builds; apply it and go on"]
    if compat and succeeded:
        built = builder.build("", patcher.files(compat)) or built
        patcher.record_guarded_build(built.status == 0)
    if built.status == 0 or any(fix["status"] == "refused" for fix in patcher.outcome()["fixes"]):
        return []
    last_words = built.log.decode(errors="replace").strip().rpartition("\n")[2]
    return [f"the build of the patched copy ended with status {built.status}: {last_words}"]
