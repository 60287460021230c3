"""Picks the way to build a driver, by trying each until one builds it on a kernel that should work.

A way that fails there would turn its own faults, such as a header that it did not generate, into
porting issues.
"""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from pathlib import Path

from prequel._errors import PrequelError
from prequel._library import build_files, build_methods, confinement
from prequel._library.build import Builder, Built
from prequel._library.build_methods import Method
from prequel._library.dkms.conf import UnreadableConf
from prequel._library.foresight import Foresight
from prequel._library.installed import headers_for
from prequel._library.progress import Progress

LAST_LINES = 8
MOST_MODULES = 24
GIVE_BUILD = "give the module's folder as --source, or --build 'make -C {headers} M=$PWD'"


class _Merit(IntEnum):
    USELESS = 0
    LACKS_OWN_HEADER = 1
    COMPILES = 2
    WORKS = 3


@dataclass
class _Trial:
    builder: Builder
    merit: _Merit
    fault: str = ""
    """What keeps it from working, as the rest of a sentence about the build."""
    compiled: frozenset[str] = frozenset()
    closest: Sequence[str] = ()
    """The old kernel on which it failed least, which is the only one worth another way's try."""

    @property
    def description(self) -> str:
        return _description(self.builder.how)


class Builders(ExitStack):
    """Keeps a builder for each way that is tried, so that the port goes on from its builds."""

    def __init__(self, source: Path, progress: Progress | None) -> None:
        super().__init__()
        self.foresight = Foresight(source, progress)
        self._new = partial(Builder, source, progress=progress, foresight=self.foresight)
        self._kept: dict[str, Builder] = {}
        self._users: Counter[str] = Counter()

    def get(self, how: Method | str, target: str) -> Builder:
        if _description(how) not in self._kept:
            self._kept[_description(how)] = self.enter_context(self._new(how, target))
        self._users[_description(how)] += 1
        return self._kept[_description(how)]

    def discard(self, builder: Builder) -> None:
        """Several modules may share one way, which stays for as long as any wants it."""
        self._users[_description(builder.how)] -= 1
        if not self._users[_description(builder.how)]:
            self._kept.pop(_description(builder.how)).close()


def _description(how: Method | str) -> str:
    return how.description if isinstance(how, Method) else f"`{how}`"


@dataclass
class BuildChoice:
    source: Path
    targets: Sequence[str]
    """Empty if the user named none."""
    old_kernels: Sequence[str]
    """Where the driver may build as it is, the likeliest first."""
    say: Callable[[str], None]
    builders: Builders

    def worked_out(self) -> Builder:
        if confinement.mechanism() is None:
            self.say(f"Running only Kbuild's `modules` goal: {confinement.UNAVAILABLE}.")
            return self._settle(self._by_folder(only_kbuild=True))
        own = None
        if (self.source / "dkms.conf").is_file():
            own = self._try(build_methods.from_dkms_conf(), self.old_kernels)
        if self._is_final(own):
            return self._settle(own)
        return self._settle(self._better(own, self._by_folder(earlier=own)), own)

    def given(self, how: Method | str) -> Builder:
        """The user's own build gives way only if it compiles nothing for the target."""
        if confinement.mechanism() is None:
            self.say(f"The build can write wherever you can: {confinement.UNAVAILABLE}.")
        trial = self._try(how, ())
        if trial.merit > _Merit.USELESS:
            return trial.builder
        # One that fails by itself may lack a step, which Kbuild would lack too.
        builds = [built for _, built in self._builds(trial)]
        is_astray = any(it.status == 0 or it.releases or _is_misled(it) for it in builds)
        if not is_astray or not all(map(headers_for, self.targets or [""])):
            return self._settle(trial)
        return self._settle(self._by_folder(only_kbuild=True), trial)

    def with_fallback(self, method: Method) -> Builder:
        """For DKMS's own command. Any other way builds only for the kernels that it allows."""
        first = self._best([method]) if confinement.mechanism() else None
        if first and first.merit > _Merit.USELESS:
            return first.builder
        if confinement.mechanism() is None:
            self.say(f"Running only Kbuild's `modules` goal: {confinement.UNAVAILABLE}.")
        folders = build_files.module_folders(self.source)
        direct = build_methods.together([build_methods.kbuild(self.source, it) for it in folders])
        allowed = Method(
            direct.description,
            lambda copy, headers: method.command(copy, headers) and direct.command(copy, headers),
        )
        return self._settle(self._best([allowed] if folders else []), first)

    def _by_folder(
        self, *, only_kbuild: bool = False, earlier: _Trial | None = None
    ) -> _Trial | None:
        folders = build_files.module_folders(self.source)
        if len(folders) > MOST_MODULES:
            raise PrequelError(
                f"{self.source.resolve()} holds more than {MOST_MODULES} modules; "
                "give one's folder as --source"
            )
        if not folders:
            return (
                None if only_kbuild else self._best(build_methods.own_makes(self.source), earlier)
            )
        ways = {
            folder: (
                [build_methods.kbuild(self.source, folder)]
                if only_kbuild
                else build_methods.methods_for(self.source, folder, is_alone=len(folders) == 1)
            )
            for folder in folders
        }
        self.builders.foresight.has_several_modules = len(ways) > 1
        if len(ways) > 1 and (at_once := self._all_at_once(ways)):
            return at_once
        found = {it: trial for it in folders if (trial := self._best(ways[it], earlier))}
        merit = max(trial.merit for trial in found.values())
        chosen = [trial for trial in found.values() if trial.merit == merit]
        if merit == _Merit.USELESS:
            return chosen[0]
        methods = [how for trial in chosen if isinstance(how := trial.builder.how, Method)]
        whole = chosen[0]
        if len(chosen) > 1:
            whole = self._try(build_methods.together(methods), self.old_kernels)
        whole.builder.left_out = [it for it, trial in found.items() if trial.merit < merit]
        for folder in whole.builder.left_out:
            self.say(f"Leaving out the module in {folder}, whose build {found[folder].fault}")
        return whole

    def _all_at_once(self, ways: Mapping[Path, Sequence[Method]]) -> _Trial | None:
        """Most often each module's first way works, and then none needs a build of its own."""
        trial = self._try(build_methods.together([it[0] for it in ways.values()]), self.old_kernels)
        folders = {Path(file).parent for file in trial.compiled}
        homes = {next((up for up in (it, *it.parents) if up in ways), None) for it in folders}
        return trial if self._is_final(trial) and homes >= ways.keys() else None

    def _best(self, methods: Iterable[Method], earlier: _Trial | None = None) -> _Trial | None:
        best = None
        for method in methods:
            known = best or earlier
            # Generating files first can only mend a build that lacks some.
            if method.only_generates and best and best.merit == _Merit.COMPILES:
                continue
            trial = self._try(method, (known and known.closest) or self.old_kernels)
            best = self._better(best, trial)
            if best is not trial:
                self.builders.discard(trial.builder)
            if self._is_final(best):
                break
        return best

    def _is_final(self, trial: _Trial | None) -> bool:
        can_be_proved = any(map(headers_for, self.old_kernels))
        return bool(trial and trial.merit >= (_Merit.WORKS if can_be_proved else _Merit.COMPILES))

    @staticmethod
    def _better(first: _Trial | None, second: _Trial | None) -> _Trial | None:
        if first is None or second is None:
            return first or second
        # A way may succeed merely by leaving out the files that fail.
        is_whole = first.merit == _Merit.USELESS or not second.compiled
        is_whole = is_whole or first.compiled <= second.compiled
        return second if second.merit > first.merit and is_whole else first

    def _settle(self, best: _Trial | None, expected: _Trial | None = None) -> Builder:
        """`expected` is the way that the user would expect, whose fault they need to know."""
        first = expected or best
        if first is None:
            raise PrequelError(
                f"cannot tell how to build {self.source.resolve()}: it has no dkms.conf, and no "
                f"Kbuild file or Makefile that sets obj-m; {GIVE_BUILD}"
            )
        if best is None or best.merit == _Merit.USELESS:
            raise PrequelError(
                f"the driver could not be built; mend its build, or {GIVE_BUILD}. "
                f"Run in a copy, {first.description} {first.fault}"
            )
        if first is not best:
            self.say(f"Not using {first.description}, which {first.fault}")
        self.say(f"Building a copy of {self.source.resolve()} with {best.description}.")
        return best.builder

    def _builds(self, trial: _Trial) -> list[tuple[str, Built]]:
        """The builds for the targets, or with none, for the first kernel that the driver allows."""
        builder = trial.builder
        if self.targets or isinstance(builder.how, str):
            return [(it, built) for it in self.targets or [""] if (built := builder.untouched(it))]
        allowed = ((it, built) for it in self.old_kernels if (built := builder.untouched(it)))
        return [first] if (first := next(allowed, None)) else []

    def _try(self, how: Method | str, old_kernels: Sequence[str]) -> _Trial:
        builder = self.builders.get(how, self.targets[0] if self.targets else "")
        trial = _Trial(builder, _Merit.USELESS)
        try:
            builds = self._builds(trial)
        except UnreadableConf as error:
            trial.fault = f"cannot be used: {error}."
            return trial
        for kernel, built in builds:
            if fault := self._fault(builder, kernel, built):
                trial.fault = fault
                return trial
            trial.compiled |= built.compiled
        if program := _failing_program(builder, builds, old_kernels):
            trial.merit = _Merit.COMPILES
            trial.fault = f"stops at {program}, which is not kernel code."
            return trial
        # If dkms.conf rules out every kernel, there is nothing to judge it by.
        if all(built.status == 0 for _, built in builds) or any(map(builder.works, old_kernels)):
            trial.merit = _Merit.WORKS
            return trial
        failures = [(it, old) for it in old_kernels if (old := builder.untouched(it))]
        closest = sorted(failures, key=lambda it: (not it[1].compiled, it[1].log.count(b"error")))
        trial.closest = [kernel for kernel, _ in closest[:1]]
        kernel, built = (closest or builds)[0]
        issues = built.issues
        lacked = [it["symbol"] for it in issues if it["kind"] == "missing-header"]
        # With no old kernel to ask, only a bare name is taken for the driver's own.
        own = [name for name in lacked if name and (closest or "/" not in name)]
        trial.merit = _Merit.LACKS_OWN_HEADER if own else _Merit.COMPILES
        errors = (it["text"] for issue in issues for it in issue["messages"])
        trial.fault = f"fails on {kernel or 'the target'}: {next(errors, _last_words(built))}"
        return trial

    def _fault(self, builder: Builder, kernel: str, built: Built) -> str | None:
        if other := builder.other_kernel(kernel, built):
            return f"compiles for {other}, and not for {kernel}."
        if self._went_back(built):
            return f"goes back to {self.source.resolve()}, though fixes are tried on a copy."
        if built.status != 0:
            if _is_misled(built):
                return f"goes for the running kernel, {os.uname().release}."
            if built.issues:
                return None
            which = kernel and f" for {kernel}"
            return (
                f"ends with status {built.status}{which} before the compiler reports anything. "
                f"{_last_words(built)}"
            )
        # Only a kernel's own Kbuild is sure to show its command lines.
        has_objects = not headers_for(kernel) and any(built.folder.rglob("*.o"))
        return None if built.compiled or built.modules or has_objects else "compiles no module."

    def _went_back(self, built: Built) -> bool:
        log = os.fsdecode(built.log).replace(str(built.folder), "")
        source = re.escape(str(self.source.resolve()))
        signs = rf"Entering directory .{source}'|\bM={source}[/\s]|(?<![\w./-]){source}/\S+\.c\b"
        return bool(re.search(signs, log))


def _failing_program(
    builder: Builder, builds: Sequence[tuple[str, Built]], old_kernels: Sequence[str]
) -> str | None:
    """A project may build its tools first, with the target's compiler, and not reach its module."""
    issues = (it for _, built in builds if not built.compiled for it in built.issues)
    files = (place["file"] for issue in issues for place in issue["locations"])
    program = next((file for file in files if file.endswith(".c")), None)
    # A build that hides its command lines seems to compile no kernel code on any kernel.
    old_builds = (built for it in old_kernels if (built := builder.untouched(it)))
    return program if program and any(built.compiled for built in old_builds) else None


def _is_misled(built: Built) -> bool:
    """Whether the build went for the running kernel, whose headers are not here."""
    running = os.fsencode(os.uname().release)
    return not built.compiled and running in built.log and not headers_for(os.uname().release)


def _last_words(built: Built) -> str:
    lines = built.log.decode(errors="replace").strip().splitlines()[-LAST_LINES:]
    return "It said:" + ("".join(f"\n  {line[:300]}" for line in lines) or " nothing.")
