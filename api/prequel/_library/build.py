"""Builds a driver for each kernel, always in a copy of the user's folder."""

import os
import re
import shlex
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from prequel._errors import PrequelError
from prequel._library.build_methods import Command, Method
from prequel._library.build_process import Built, run_build
from prequel._library.installed import Headers, headers_for
from prequel._library.output_files import DISK_FULL
from prequel._library.progress import Progress
from prequel._library.scratch_copy import ScratchCopy

__all__ = ["Builder", "Built"]

PLAIN_NAME = re.compile(r"\w[\w.+-]*", re.ASCII)
NO_SPACE = re.compile(rb"No space left on device|Disk quota exceeded")


@dataclass
class _Workplace:
    """One kernel's copy of the driver, and its last build."""

    copy: ScratchCopy
    command: Command | None
    files: Mapping[str, bytes] | None = None
    built: Built | None = None


class Builder:
    """A context manager that keeps one copy for each kernel, so that builds are incremental.

    `how` is a `Method`, which builds for any kernel whose headers are here, or a shell command,
    which builds only for `target`.
    """

    def __init__(
        self, source: Path, how: Method | str, target: str = "", progress: Progress | None = None
    ) -> None:
        if not source.is_dir():
            raise PrequelError(f"{source} is not a folder; give the driver's folder as --source")
        self.how = how
        self.target = target
        self._source = source.resolve()
        self._spellings = {str(self._source), str(source.absolute())}
        self._progress = progress
        self._workplaces: dict[Headers | None, _Workplace] = {}

    def __enter__(self) -> Self:
        with _explaining_full_disk():
            self._scratch = tempfile.TemporaryDirectory(prefix="prequel-build-")
        return self

    def __exit__(self, *_: object) -> None:
        self._scratch.cleanup()

    def build(self, kernel: str, files: Mapping[str, bytes]) -> Built | None:
        """Build with `files` in place of the user's. None if that kernel cannot be built for.

        `kernel` is a --from or --to as given, or "" for a target that was left out.
        """
        with _explaining_full_disk():
            place = self._workplace(kernel or self.target)
            if place is None or place.command is None:
                return None
            if place.files != files:
                place.files = None
                place.copy.set_changes(files)
                place.built = self._run(place.command, place.copy, kernel or self.target)
                place.files = dict(files)
            return place.built

    def _workplace(self, kernel: str) -> _Workplace | None:
        headers = None if isinstance(self.how, str) else headers_for(kernel)
        if not (kernel == self.target if isinstance(self.how, str) else headers):
            return None
        if headers not in self._workplaces:
            scratch = Path(self._scratch.name).resolve()
            # Some makefiles go by the folder's name, but Kbuild cannot take spaces in it.
            name = self._source.name if PLAIN_NAME.fullmatch(self._source.name) else "driver"
            folder = Path(tempfile.mkdtemp(dir=scratch)) / name
            copy = ScratchCopy(self._source, folder, scratch)
            if isinstance(self.how, str):
                command: Command | None = Command(self.how)
            else:
                command = self.how.command(folder, headers) if headers else None
            self._workplaces[headers] = _Workplace(copy, command)
        return self._workplaces[headers]

    def _run(self, command: Command, copy: ScratchCopy, kernel: str) -> Built:
        def progress(stage: str, done: int, total: int) -> None:
            if self._progress:
                self._progress(f"{stage} for {kernel}" if kernel else stage, done, total)

        # Some commands end with status 0 whatever happens, so only a new module shows success.
        for name in command.products:
            copy.remove(name)
        shell = self._redirected(command.shell, copy.folder)
        built = run_build(shell, copy.folder, progress)
        while built.status != 0 and copy.fetch_files_named_in(built.log):
            built = run_build(shell, copy.folder, progress)
        if built.status != 0 and NO_SPACE.search(built.log):
            raise _full_disk()
        self._check_stayed_in_copy(built)
        missing = [name for name in command.products if not (copy.folder / name).exists()]
        if built.status == 0 and missing:
            complaint = f"The build did not make {missing[0]}, which dkms.conf names.\n"
            return replace(built, status=1, log=built.log + os.fsencode(complaint))
        return built

    def _redirected(self, command: str, copy: Path) -> str:
        """Where the command names the user's folder, name the copy."""
        spellings = set(self._spellings)
        if self._source.is_relative_to(home := Path.home()) and self._source != home:
            inner = self._source.relative_to(home)
            spellings |= {f"{start}/{inner}" for start in ("~", "$HOME", "${HOME}")}
        spellings |= {spelling.replace(" ", r"\ ") for spelling in spellings}
        # The copy may itself be inside the user's folder, and is matched first to leave it be.
        names = "|".join(map(re.escape, [str(copy), *sorted(spellings, key=len, reverse=True)]))
        whole_path = rf"""(?:(?<![\w./-])|(?<=\s-[CI]))(?:{names})(?=$|[\s/'";&|):])"""
        if shlex.quote(str(copy)) != str(copy) and re.search(whole_path, command):
            raise PrequelError(
                f"the build cannot run in {copy}; set TMPDIR to a folder with a plainer name"
            )
        return re.sub(whole_path, lambda _: str(copy), command)

    def _check_stayed_in_copy(self, built: Built) -> None:
        """A script or a makefile may hold the folder's path too, and only the log shows that."""
        log = os.fsdecode(built.log).replace(str(built.folder), "")
        source = re.escape(str(self._source))
        signs = rf"Entering directory .{source}'|\bM={source}[/\s]|(?<![\w./-]){source}/\S+\.c\b"
        if re.search(signs, log):
            raise PrequelError(
                f"the build went back to {self._source}, but fixes are tried on a copy of that "
                "folder; make the build use the current folder, as M=$PWD does"
            )


@contextmanager
def _explaining_full_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in DISK_FULL:
            raise _full_disk() from error
        raise


def _full_disk() -> PrequelError:
    return PrequelError(
        f"the disk that holds {tempfile.gettempdir()} is full, and the driver is built there; "
        "free some space, or set TMPDIR to a folder on another disk"
    )
