"""A whole port: fills in what the user left out, and keeps the builds from run to run."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from prequel._errors import PrequelError
from prequel._library import build_methods, kernel_choice
from prequel._library.boot.trial import Trial
from prequel._library.bug_report import StandIns, kernels_for
from prequel._library.build import Builder
from prequel._library.build_choice import BuildChoice, Builders
from prequel._library.build_methods import Method
from prequel._library.fix import Patched, make_patch
from prequel._library.guards import Guards, engine_guards
from prequel._library.installed import headers_for, installed_kernels
from prequel._library.logs import reduce_log
from prequel._library.port import DEFAULT_LIMIT
from prequel._library.progress import Progress
from prequel._library.progress_relay import ProgressRelay
from prequel._library.repository import Repository
from prequel.models.port import KernelResult, PortIssue, PortReport

AUTO = "auto"
"""As a build command: work it out from the driver's files."""

Say = Callable[[str], None]
"""Gets a sentence on each thing that was chosen for the user."""


@dataclass(frozen=True)
class PortJob:
    """What the user asked for."""

    source: Path | None
    repository: Repository | None = None
    log: str | Path | bytes | None = None
    from_revision: str | None = None
    targets: Sequence[str] = ()
    build: Method | str | None = None
    """A shell command, which may have placeholders, or `AUTO`. With None nothing is run."""
    compat: Guards = None
    floor: str | None = None
    """The oldest version of Linux to serve, if not the one that the driver's files name."""
    wants_series: bool = False
    exclude: Sequence[str] = ()
    limit: int = DEFAULT_LIMIT
    learnt: Sequence[Path] = ()
    use_recipes: bool = True
    use_installed_sources: bool = True
    coccinelle: bool = False
    may_download: bool = False
    boot: Trial | None = None
    keeps_installed_kernels: bool = True
    """Whether the guards must also serve the other kernels of this machine."""
    on_issue: Callable[[PortIssue], None] | None = None

    @property
    def folder(self) -> Path:
        return self.source or Path()


@dataclass
class _Kernels:
    """The reasons are None where the user chose."""

    source: str | None
    targets: Sequence[str]
    source_because: str | None = None
    targets_because: str | None = None


class NothingToPort(Exception):
    """The driver builds on the only kernel that there is to try."""

    def __init__(self, kernel: str) -> None:
        self.kernel = kernel
        self.report: dict[str, object] = {
            "issues": [],
            "kernels": [{"name": kernel, "builds": True}],
        }


@contextmanager
def porting(
    job: PortJob, say: Say, progress: Progress | None = None
) -> Iterator[Callable[[Mapping[str, str]], Patched]]:
    """Gives a function from the user's choices to the patch. Every interface comes through here."""
    if job.floor is not None and not re.fullmatch(r"v?\d+\.\d+(\.\d+)?", job.floor):
        raise PrequelError(f"--floor {job.floor} is no version of Linux; give one such as 4.19")
    if job.wants_series:
        # The libraries for mail would slow the start of every other port.
        from prequel._library.series import author_of

        author_of(job.folder)
    answer = None
    if job.repository is None:
        job, answer = _without_clone(job, progress)
    with Builders(job.folder, relay := ProgressRelay(progress)) as builders:
        # A boot needs the user's own module too, so no build could be spared.
        builders.foresight.is_trusted = job.boot is None
        yield _Port(job, answer, builders, say, relay).patch


def port_once(
    job: PortJob,
    choices: Mapping[str, str] | None = None,
    say: Say = lambda _: None,
    progress: Progress | None = None,
) -> Patched:
    with porting(job, say, progress) as patch:
        return patch(choices or {})


def port_and_fix(
    repository: Repository | None,
    log: str | Path | bytes,
    *,
    source: Path | None,
    from_revision: str | None = None,
    to_revision: str | None = None,
    exclude: Sequence[str] = (),
    limit: int = DEFAULT_LIMIT,
    compat: Guards = None,
    on_issue: Callable[[PortIssue], None] | None = None,
    progress: Progress | None = None,
) -> PortReport:
    """Do as `port`, and give each issue a `fix` and the report a `patch`. No command is run.

    `compat` is `version`, `test` or `auto` to keep the old code under guards, or `none` to drop it.
    By default it stays if `from_revision` is installed headers.
    """
    job = PortJob(
        source,
        repository,
        log,
        from_revision,
        [to_revision] if to_revision else [],
        compat=compat,
        exclude=exclude,
        limit=limit,
        on_issue=on_issue,
    )
    return port_once(job, progress=progress).report


class _Port:
    def __init__(
        self,
        job: PortJob,
        answer: StandIns | None,
        builders: Builders,
        say: Say,
        progress: Progress,
    ) -> None:
        self._job, self._answer, self._builders, self._progress = job, answer, builders, progress
        # Settling again must not say the same again.
        self._say = cache(say)
        self._settle()

    def _settle(self) -> None:
        """Choose the build, the kernels and the guards."""
        job = self._job
        self._builder = builder = _builder(job, self._say, self._builders)
        self._kernels = kernels = _kernels(job, builder)
        self._guards = engine_guards(
            job.compat,
            kernels.source,
            kernels.targets,
            is_start_chosen=kernels.source_because is not None,
            floor=job.floor,
            stand_ins=self._answer,
        )
        if self._guards and job.compat is None:
            self._say("The patch keeps the old code under guards; --no-compat drops it.")
        if builder:
            _say_stand_ins(kernels, builder, self._say)
        serves_others = self._guards and job.keeps_installed_kernels
        self._working = _working_kernels(kernels, builder) if serves_others else []

    def patch(self, choices: Mapping[str, str]) -> Patched:
        patched = self._make(choices)
        if self._builder and not self._builder.confirm(_files(patched) if self._guards else {}):
            self._builders.foresight.is_trusted = False
            self._settle()
            return self.patch(choices)
        job, builder, kernels = self._job, self._builder, self._kernels
        if builder and self._working:
            patched.report["kept_kernels"] = _still_working(self._working, builder, patched)
        if self._answer:
            self._answer.annotate(patched.report)
        versions = patched.report["versions"]
        if kernels.source_because:
            versions["source"]["chosen_because"] = kernels.source_because
        if kernels.targets_because:
            versions["target"]["chosen_because"] = kernels.targets_because
        if job.wants_series:
            from prequel._library.series import series

            builds = partial(_builds, builder if self._guards else None, kernels.source)
            patched = replace(patched, series=series(job.folder, patched, builds))
        if job.boot:
            # Its libraries would slow the start of every other port.
            from prequel._library.boot.ports import boot_port

            source = kernels.source or versions["source"]["name"]
            targets = kernels.targets or [versions["target"]["name"]]
            patched.report["boots"] = boot_port(
                builder, source, targets, patched.changes, job.boot, self._progress
            )
        return patched

    def _make(self, choices: Mapping[str, str]) -> Patched:
        job, kernels = self._job, self._kernels
        start = headers_for(kernels.source or "")
        return make_patch(
            job.repository,
            job.log,
            source=job.source,
            from_revision=kernels.source,
            to_revision=kernels.targets or None,
            exclude=job.exclude,
            limit=job.limit,
            builder=self._builder,
            compat=self._guards,
            kept=[it for it in self._working if start is None or it != start.release],
            floor=job.floor,
            reported=self._answer.for_engine() if self._answer else None,
            choices=choices,
            learnt=job.learnt,
            use_recipes=job.use_recipes,
            use_installed_sources=job.use_installed_sources,
            coccinelle=job.coccinelle,
            on_issue=job.on_issue,
            progress=self._progress,
        )


def _files(patched: Patched) -> dict[str, bytes]:
    return {change.path: change.new for change in patched.changes}


def _without_clone(job: PortJob, progress: Progress | None) -> tuple[PortJob, StandIns | None]:
    start, targets, answer = kernels_for(
        job.log, job.source, job.from_revision, job.targets, job.may_download, progress
    )
    job = replace(job, from_revision=start, targets=targets)
    if answer:
        job = replace(job, log=job.log if answer.bug["message_count"] else None)
    return job, answer


def _builder(job: PortJob, say: Say, builders: Builders) -> Builder | None:
    if job.build is None:
        return None
    unbuildable = [target for target in job.targets if not headers_for(target)]
    if job.from_revision:
        old_kernels = [job.from_revision]
    else:
        old_kernels = kernel_choice.nearest_first(job.targets)
    targets = job.targets
    # A log's kernel is the target, and so no kernel that the driver is expected to build on.
    if (
        not targets
        and job.log is not None
        and (named := _kernel_in(job.log))
        and headers_for(named)
    ):
        targets = [named]
    choice = BuildChoice(job.folder, targets, old_kernels, say, builders)
    if isinstance(job.build, str) and job.build != AUTO:
        if not build_methods.PLACEHOLDER.search(job.build):
            if len(job.targets) > 1:
                raise PrequelError(
                    "with several --to, the build must know which kernel it is for; write {kernel} "
                    "or {headers} in --build, or leave --build out"
                )
            return replace(choice, targets=job.targets).given(job.build)
        if unbuildable:
            raise PrequelError(f"{_no_headers(unbuildable[0])}; or leave --build out")
        return choice.given(build_methods.from_template(job.build))
    for target in unbuildable:
        say(f"Not building, only reading the source: {_no_headers(target)}.")
    if unbuildable and len(unbuildable) == len(job.targets):
        return None
    return choice.with_fallback(job.build) if isinstance(job.build, Method) else choice.worked_out()


def _no_headers(kernel: str) -> str:
    if Path(kernel).is_dir():
        return (
            f"{kernel} is not prepared for building modules; "
            "run `make olddefconfig modules_prepare` there"
        )
    return f"no headers are installed for {kernel}; install them to build against it"


def _kernels(job: PortJob, builder: Builder | None) -> _Kernels:
    kernels = _Kernels(job.from_revision, job.targets)
    builds_any = builder is not None and isinstance(builder.how, Method)
    # With a clone, the engine picks releases from its tags.
    if job.repository and (job.targets or job.log is not None or not builds_any):
        return kernels

    def builds(release: str) -> bool | None:
        return builder.works(release) if builder and builds_any else None

    if not kernels.targets:
        kernels.targets, kernels.targets_because = _choose_targets(job, builder, builds)
        if builder:
            builder.target = kernels.targets[0]
    if kernels.source is None and (chosen := kernel_choice.source_kernel(builds, kernels.targets)):
        kernels.source, kernels.source_because = chosen
    if job.repository:
        return _as_tags(kernels, job.repository)
    if kernels.source:
        return kernels
    if builder and len(kernels.targets) == 1 and builder.works(kernels.targets[0]):
        raise NothingToPort(kernels.targets[0])
    raise PrequelError(
        "a port compares two kernels, and none is installed that the driver was written for; "
        f"install its headers ({kernel_choice.INSTALL_HEADERS}), or give its source tree or "
        "archive as --from, or a kernel clone as --repo"
    )


def _as_tags(kernels: _Kernels, repository: Repository) -> _Kernels:
    """History is read only between revisions, so name installed kernels by their tags."""
    names = {tag["name"] for tag in repository.handle.releases()}

    def tag_of(version: str) -> str | None:
        return version if version in names else kernel_choice.tag_for(version, names)

    tags = [tag_of(version) for version in (kernels.source or "", *kernels.targets)]
    if None in tags:
        return kernels
    source, *targets = filter(None, tags)
    return replace(kernels, source=source, targets=targets)


def _choose_targets(
    job: PortJob, builder: Builder | None, builds: kernel_choice.Verdict
) -> tuple[list[str], str]:
    log = job.log
    if log is None and builder and isinstance(builder.how, Method):
        targets = kernel_choice.broken_kernels(builds, job.from_revision)
        if builds(targets[-1]):
            return targets, "it is the newest installed kernel"
        return targets, "the driver does not build there"
    if log is None and builder and (built := builder.untouched("")):
        log = built.log
    if log is not None and (named := _kernel_in(log)):
        return [kernel_choice.without_clone(named)], "the build's log names it"
    if log is not None:
        raise PrequelError("the build's log names no kernel; give the one that it used as --to")
    return kernel_choice.installed_releases()[:1], "it is the newest installed kernel"


def _kernel_in(log: str | Path | bytes) -> str | None:
    text = log if isinstance(log, bytes) else Path(log).read_bytes()
    # A log with no message at all is refused, yet a build that works names its kernel too.
    with suppress(PrequelError):
        if named := reduce_log(text)["kernel"]:
            return named
    releases = kernel_choice.installed_releases()
    return next((release for release in releases if os.fsencode(release) in text), None)


def _say_stand_ins(kernels: _Kernels, builder: Builder, say: Say) -> None:
    if isinstance(builder.how, Method):
        for version in filter(None, (kernels.source, *kernels.targets)):
            headers = headers_for(version)
            if headers and headers.release != version and not Path(version).is_dir():
                say(f"Builds for {version} use the installed {headers.release}.")


def _working_kernels(kernels: _Kernels, builder: Builder | None) -> list[str]:
    """The installed kernels that a patch must not break.

    Where they cannot be built for, each one that is older than the old kernel counts.
    """
    start = headers_for(kernels.source or "")
    installed = installed_kernels()
    if builder is None or isinstance(builder.how, str):
        older = installed[: installed.index(start)] if start in installed else []
        return [headers.release for headers in older]
    if all(map(builder.works, kernels.targets)):
        return []
    targets = [headers_for(target) for target in kernels.targets]
    names = [headers.release for headers in installed if headers not in targets]
    names += [str(start.folder)] if start and start not in installed else []
    return [name for name in names if builder.works(name)]


def _builds(builder: Builder | None, kernel: str | None, files: Mapping[str, bytes]) -> bool | None:
    """None unless the user's own files build there."""
    built = builder.build(kernel, files) if builder and kernel and builder.works(kernel) else None
    return None if built is None else built.status == 0


def _still_working(
    kernels: Sequence[str], builder: Builder, patched: Patched
) -> list[KernelResult]:
    builds = ((kernel, builder.build(kernel, _files(patched))) for kernel in kernels)
    return [
        {"name": headers.release, "builds": built.status == 0}
        for kernel, built in builds
        if built and (headers := headers_for(kernel))
    ]
