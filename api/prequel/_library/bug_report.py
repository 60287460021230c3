"""Answers a log from a kernel that is not installed, with kernels that stand in for it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from prequel._errors import PrequelError
from prequel._library import facts
from prequel._library.facts import Step
from prequel._library.installed import Series, headers_for, installed_kernels, series_numbers
from prequel._library.kernel_choice import downloaded, upstream_version, without_clone
from prequel._library.progress import Progress
from prequel._native import port as native
from prequel.models.facts import BugReport
from prequel.models.port import PortIssue, PortReport


@dataclass(frozen=True)
class StandIns:
    """The kernels of a port that serves the reporter's."""

    source: str
    target: str
    source_because: str | None
    target_because: str
    bug: BugReport
    is_backport: bool
    driver: Path | None

    @property
    def is_for_vendor(self) -> bool:
        return self.bug["kernel"] is not None and self.bug["version"] is None

    def for_engine(self) -> dict[str, object]:
        apis = [found["api"] for found in self.bug["breaks"] if found["api"]]
        return {"version": None if self.is_backport else self.bug["version"], "apis": apis}

    def annotate(self, report: PortReport) -> None:
        """Say why these kernels were taken, and what the patch cannot do for the reporter's."""
        report["versions"]["source"]["chosen_because"] = self.source_because
        report["versions"]["target"]["chosen_because"] = self.target_because
        if not self.bug["message_count"]:
            report["warnings"].append(
                "the log has no compiler messages, so the issues were found from the source; "
                "the reporter's make.log would confirm them"
            )
        report["warnings"] += filter(None, map(self._why_unserved, report["issues"]))

    def _why_unserved(self, issue: PortIssue) -> str | None:
        kernel, stops, since = self.bug["kernel"], issue["old_form_stops"], issue["new_form_since"]
        if kernel is None or stops is None or self.is_backport:
            return None
        own, first = series_numbers(kernel), series_numbers(stops)
        if since and not self.is_for_vendor and first <= own < series_numbers(since):
            return (
                f"{issue['symbol']} changed in {stops} and again in {since}, so the patch does "
                f"not serve {kernel}; --download ports to that very release"
            )
        is_left = "fix" in issue and issue["fix"]["status"] == "refused"
        if is_left and own < first and self._tests_for(first, issue):
            return (
                f"the driver tests for {_written(first)}, which changed {issue['symbol']}, but "
                f"{kernel} has that change under a lower number; make the test hold there too, "
                "as with RHEL_RELEASE_CODE, or replace it with a compile test"
            )
        return None

    def _tests_for(self, release: Series, issue: PortIssue) -> bool:
        test = re.compile(rb"KERNEL_VERSION\s*\(\s*%d\s*,\s*%d\s*," % release)
        files = {self.driver / place["file"] for place in issue["locations"] if self.driver}
        return any(file.is_file() and test.search(file.read_bytes()) for file in files)


def kernels_for(
    log: str | Path | bytes | None,
    source: Path | None,
    from_revision: str | None,
    targets: Sequence[str],
    may_download: bool,
    progress: Progress | None,
) -> tuple[str | None, list[str], StandIns | None]:
    """--from and --to as the engine takes them with no clone, and whether they only stand in."""
    start = from_revision and without_clone(from_revision, may_download, progress)
    if log is not None and (
        answer := _stand_ins(log, source, start, targets, may_download, progress)
    ):
        return answer.source, [answer.target], answer
    ends = (without_clone(target, may_download, progress) for target in targets)
    return start, list(dict.fromkeys(ends)), None


def _stand_ins(
    log: str | Path | bytes,
    source: Path | None,
    start: str | None,
    targets: Sequence[str],
    may_download: bool,
    progress: Progress | None,
) -> StandIns | None:
    """None if the log's kernel, or a target that was given, is at hand, or if there is no clue."""
    if len(targets) > 1 or any(headers_for(it) or Path(it).exists() for it in targets):
        return None
    text = log if isinstance(log, bytes) else Path(log).read_bytes()
    bug = native.bug_report(text, source, targets[0] if targets else None)
    if bug["kernel"] and headers_for(bug["kernel"]):
        return None
    causes = [_cause(found["api"], bug) for found in bug["breaks"]]
    has_clue = bug["kernel"] or (any(causes) and not targets and not _names_installed(text))
    if not has_clue or not (bug["message_count"] or source):
        return None
    chooser = _Chooser(bug, causes, may_download, progress)
    target, target_because = chooser.target()
    start, start_because = (start, None) if start else chooser.source()
    return StandIns(start, target, start_because, target_because, bug, chooser.is_backport, source)


def _names_installed(text: bytes) -> bool:
    return any(headers.release.encode() in text for headers in installed_kernels())


def _cause(api: str | None, bug: BugReport) -> Step | None:
    """The step that most likely broke the reporter's build."""
    steps = facts.steps(api or "")
    breaks = [step for step in steps if not step.is_arrival]
    if bug["kernel"] is None:
        return breaks[-1] if breaks else None
    own = series_numbers(bug["kernel"])
    past, later = [it for it in steps if it.series <= own], [it for it in steps if it.series > own]
    if bug["version"] is None:
        return next((step for step in later if not step.is_arrival), None)
    if not past and later and later[0].is_arrival and later[0].or_earlier:
        # It is not known whether the reporter's kernel has it.
        return None
    # If nothing broke it before, then it has yet to come, or a stable kernel took a later change.
    return past[-1] if past and not past[-1].is_arrival else next(iter(later), None)


class _Chooser:
    def __init__(
        self,
        bug: BugReport,
        causes: Sequence[Step | None],
        may_download: bool,
        progress: Progress | None,
    ) -> None:
        self.bug, self.causes = bug, causes
        self.may_download, self.progress = may_download, progress
        self.own = series_numbers(bug["kernel"]) if bug["kernel"] else None
        known = [cause for cause in causes if cause]
        self.dates = [cause.series for cause in known]
        self.are_all_dated = bool(causes) and all(causes)
        self.is_backport = bool(known) and all(cause.is_arrival for cause in known)
        # The newest of each series, from the oldest series on.
        self.installed = {series_numbers(it.release): it.release for it in installed_kernels()}

    def target(self) -> tuple[str, str]:
        name, version = self.bug["kernel"], self.bug["version"]
        if self.may_download and version:
            return self._fetch(upstream_version(version)), f"it is the release behind {name}"
        if self.is_backport and self.own:
            older = [series for series in self.installed if series <= self.own]
            if not older:
                raise self._explained(f"no installed kernel is as old as {name}")
            return self.installed[older[-1]], f"it is the installed kernel nearest to {name}"
        needed = max([*self.dates, *filter(None, [self.own])])
        fitting = [series for series in self.installed if series >= needed]
        if fitting and version:
            which = "of the same series as" if fitting[0] == self.own else "nearest after"
            why = f"it is the installed kernel {which} {name}, which is not installed"
            return self.installed[fitting[0]], why
        shown = "the changes that the log shows"
        if fitting and self.are_all_dated:
            why = f"the number of {name} hides its backports" if name else "the log names no kernel"
            return self.installed[fitting[0]], f"{why}, and this is the first here with {shown}"
        if fitting:
            return self.installed[fitting[-1]], f"it is the likeliest to have {shown}"
        if self.may_download:
            return self._fetch(_written(needed)), f"it is the first release with {shown}"
        newest = max(self.installed, default=None)
        if newest and self.are_all_dated and max(self.dates) <= newest:
            return self.installed[newest], f"{name} is not installed, and this has {shown}"
        raise self._explained(f"no installed kernel is as new as {name or _written(needed)}")

    def source(self) -> tuple[str, str]:
        if self.is_backport:
            needed = max(self.dates)
            found = next((it for series, it in self.installed.items() if series >= needed), None)
            wanted, why = _written(needed), "it has what the reporter's kernel lacks"
        else:
            trusts_number = self.bug["version"] is not None or not self.are_all_dated
            first = min([*self.dates, *filter(None, [self.own if trusts_number else None])])
            older = [it for series, it in self.installed.items() if series < first]
            found = older[-1] if older else None
            wanted = facts.release_before(first)
            why = f"it is the nearest kernel here from before {_written(first)}"
        if found is None and not self.may_download:
            raise self._explained(f"a port needs a kernel like {wanted} too, and none is installed")
        return found or self._fetch(wanted), why

    def _fetch(self, version: str) -> str:
        return downloaded(version, self.progress)

    def _explained(self, lack: str) -> PrequelError:
        lines = [
            cause.in_words() if cause else f"{found['summary']} No date is known for this."
            for found, cause in zip(self.bug["breaks"], self.causes, strict=True)
        ]
        step = "For a patch, run the same command with --download, which gets it from kernel.org."
        known = "".join(f"\n  {line}" for line in dict.fromkeys(lines))
        return PrequelError(
            f"{lack}.{' What is known without it:' if lines else ''}{known}\n{step}"
        )


def _written(series: Series) -> str:
    return ".".join(map(str, series))
