"""Builds a driver for each kernel, always in a copy of the user's folder."""

import os
import re
import shlex
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from prequel._errors import PrequelError
from prequel._library import toolchain
from prequel._library.build_evidence import Built, examine, naming_originals
from prequel._library.build_methods import Command, Method
from prequel._library.build_process import run_build
from prequel._library.foresight import Foresight
from prequel._library.installed import Headers, headers_for, series_of
from prequel._library.progress import Progress
from prequel._library.scratch import explaining_full_disk, full_disk, is_nearly_full, scratch_folder
from prequel._library.scratch_copy import ScratchCopy

__all__ = ["Builder", "Built"]

NO_SPACE = re.compile(rb"No space left on device|Disk quota exceeded")
UNAME = '#!/bin/sh\ncase "$*" in -r | --kernel-release) echo {} ;; *) exec {} "$@" ;; esac\n'


@dataclass
class _Workplace:
    """One kernel's copy of the driver, and its builds."""

    kernel: str
    copy: ScratchCopy
    command: Command | None
    environment: dict[str, str]
    files: Mapping[str, bytes] | None = None
    built: Built | None = None
    """The latest build, which was of `files`."""
    untouched: Built | None = None
    """The build of the user's own files."""
    is_expected_to_work: bool = False
    """Whether a forecast has stood in for that build."""


class Builder:
    """A context manager that keeps one copy for each kernel, so that builds are incremental.

    `how` is a `Method`, which builds for any kernel whose headers are here, or a shell command,
    which builds only for `target`.
    """

    def __init__(
        self,
        source: Path,
        how: Method | str,
        target: str = "",
        progress: Progress | None = None,
        foresight: Foresight | None = None,
    ) -> None:
        if not source.is_dir():
            raise PrequelError(f"{source} is not a folder; give the driver's folder as --source")
        self.how = how
        self.target = target
        self.left_out: list[Path] = []
        """The folders of the project's modules that it does not build."""
        self._source = source
        self._progress = progress
        self._foresight = foresight
        self._verdicts: dict[Headers, bool | None] = {}
        self._workplaces: dict[Headers | None, _Workplace] = {}
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        with explaining_full_disk():
            self._scratch = self._cleanup.enter_context(scratch_folder())
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Remove the copies."""
        self._cleanup.close()

    def build(self, kernel: str, files: Mapping[str, bytes]) -> Built | None:
        """Build with `files` in place of the user's. None if that kernel cannot be built for.

        `kernel` is a --from or --to as given, or "" for a target that was left out. There is no
        build of the user's own files either where they are expected to work.
        """
        place = self._workplaces.get(self._headers(kernel or self.target))
        if not files and place and place.is_expected_to_work:
            return None
        built = self._attempt(kernel or self.target, files)
        return None if built is None or self.other_kernel(kernel, built) else built

    def untouched(self, kernel: str) -> Built | None:
        """What the command did with the user's own files, even if it built for another kernel."""
        with explaining_full_disk():
            place = self._workplace(kernel or self.target)
        return place.untouched or self._attempt(kernel or self.target, {}) if place else None

    def works(self, kernel: str) -> bool | None:
        """Whether the user's own files build there. None if that cannot be tried.

        With foresight, a yes holds only once `confirm` has said so.
        """
        headers = self._headers(kernel or self.target)
        if headers is None:
            return self._builds_untouched(kernel)
        if headers not in self._verdicts:
            self._verdicts[headers] = self._verdict(kernel, headers)
        return self._verdicts[headers]

    def confirm(self, files: Mapping[str, bytes]) -> bool:
        """Build `files` on each kernel that was expected to work. Were they all rightly so?"""
        is_right = True
        for headers, place in list(self._workplaces.items()):
            if headers and place.is_expected_to_work:
                kernel = place.kernel
                built = self._attempt(kernel, files)
                if built is None or built.status or self.other_kernel(kernel, built):
                    # A new copy, so that the log shows every file.
                    del self._workplaces[headers]
                    self._verdicts[headers] = self._builds_untouched(kernel)
                    is_right &= self._verdicts[headers] is True
                elif not files:
                    place.is_expected_to_work = False
        return is_right

    def other_kernel(self, kernel: str, built: Built) -> str | None:
        """A kernel that the build compiled for, though it was meant for this one."""
        kernel = kernel or self.target
        headers = headers_for(kernel)
        if headers is None:
            return None
        others = built.releases - {headers.release, headers.stated_release()}
        # A plain command picks its own kernel, and any of the series that was asked for will do.
        if isinstance(self.how, str) and kernel != headers.release:
            others = frozenset(it for it in others if series_of(it) != series_of(headers.release))
        return min(others, default=None)

    def _builds_untouched(self, kernel: str) -> bool | None:
        built = self.untouched(kernel)
        return None if built is None or self.other_kernel(kernel, built) else built.status == 0

    def _verdict(self, kernel: str, headers: Headers) -> bool | None:
        tried = {it: place.untouched for it, place in self._workplaces.items() if it}
        if self._foresight is None or tried.get(headers):
            return self._builds_untouched(kernel)
        working = [it for it, works in self._verdicts.items() if works]
        failures = {it: built.issues for it, built in tried.items() if built and built.status}
        foreseen = self._foresight.verdict(headers, working, failures)
        if foreseen is False:
            return False
        with explaining_full_disk():
            place = self._workplace(kernel or self.target)
        if foreseen and place and place.command:
            place.is_expected_to_work = True
            return True
        return self._builds_untouched(kernel)

    def _headers(self, kernel: str) -> Headers | None:
        return None if isinstance(self.how, str) else headers_for(kernel)

    def _attempt(self, kernel: str, files: Mapping[str, bytes]) -> Built | None:
        with explaining_full_disk():
            place = self._workplace(kernel)
            if place is None or place.command is None:
                return None
            place.copy.set_changes(files)
            if place.untouched and not files:
                return place.untouched
            if place.files != files:
                if place.untouched and place.untouched is place.built:
                    place.untouched = _with_modules_kept(place.untouched, place.copy.root)
                place.files = None
                place.built = self._run(place, place.command, kernel)
                place.files = dict(files)
                place.untouched = place.untouched or (None if files else place.built)
            return place.built

    def _workplace(self, kernel: str) -> _Workplace | None:
        headers = self._headers(kernel)
        if not (kernel == self.target if isinstance(self.how, str) else headers):
            return None
        if headers not in self._workplaces:
            copy = ScratchCopy(self._source, Path(tempfile.mkdtemp(dir=self._scratch)))
            if isinstance(self.how, str):
                command: Command | None = Command(self.how)
            else:
                command = self.how.command(copy.folder, headers) if headers else None
            environment = toolchain.kbuild_settings(headers) if headers else {}
            # What the user has set wins.
            environment = {name: os.environ.get(name, value) for name, value in environment.items()}
            if headers and command and command.hides_running_kernel:
                environment["PATH"] = _path_with_uname(copy.root, headers.release)
            self._workplaces[headers] = _Workplace(kernel, copy, command, environment)
        return self._workplaces[headers]

    def _run(self, place: _Workplace, command: Command, kernel: str) -> Built:
        copy = place.copy

        def progress(stage: str, done: int, total: int) -> None:
            if self._progress:
                self._progress(f"{stage} for {kernel}" if kernel else stage, done, total)

        def run(shell: str) -> tuple[int, bytes]:
            return run_build(
                copy.redirected(shell), copy.folder, copy.root, place.environment, progress
            )

        is_first = place.built is None
        prepared = run(command.preparation)[1] if command.preparation and is_first else b""
        # Some commands end with status 0 whatever happens, so only a new module shows success.
        for name in command.products:
            copy.remove(name)
        status, log = run(command.shell)
        while status != 0 and copy.fetch_files_named_in(log):
            status, log = run(command.shell)
        missing = [name for name in command.products if not (copy.folder / name).exists()]
        if (status or missing) and (NO_SPACE.search(prepared + log) or is_nearly_full(copy.root)):
            raise full_disk()
        if status == 0 and missing:
            status = 1
            log += os.fsencode(f"The build did not make {missing[0]}, which dkms.conf names.\n")
        log = naming_originals(log, copy.made(".c"), copy.own(".c"))
        built = examine(status, log, copy.folder, copy.made(".ko"))
        # If nothing got as far as the compiler, the preparation's words tell why.
        return replace(built, log=prepared + log) if status and not built.compiled else built


def _with_modules_kept(built: Built, root: Path) -> Built:
    """The next build would replace them."""
    kept = [Path(shutil.copy(module, tempfile.mkdtemp(dir=root))) for module in built.modules]
    return replace(built, modules=kept) if kept else built


def _path_with_uname(root: Path, release: str) -> str:
    script = root / "bin" / "uname"
    script.parent.mkdir()
    real = shutil.which("uname") or "/bin/uname"
    script.write_text(UNAME.format(shlex.quote(release), shlex.quote(real)))
    script.chmod(0o755)
    return f"{script.parent}:{os.environ.get('PATH', os.defpath)}"
