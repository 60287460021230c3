"""The options of `prequel port` that ask for a patch, and the writing of its files."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Annotated

from prequel._cli.output import warn
from prequel._cli.parameters import Option
from prequel._errors import PrequelError
from prequel._library.guards import Guards
from prequel._library.output_files import check_output, write_output

STANDARD_OUTPUT = Path("-")

PatchFile = Annotated[
    Path | None,
    Option("--patch", metavar="FILE", help="Write the fixes as a diff; - prints only the diff."),
]
Apply = Annotated[bool, Option("--apply", help="Make the fixes in the files of --source.")]
RulesFile = Annotated[
    Path | None, Option("--rules", metavar="FILE", help="Write the fixes as Coccinelle rules.")
]
CommitsFile = Annotated[
    Path | None,
    Option("--commits", metavar="FILE", help="Write one commit for each change, for `git am`."),
]
Floor = Annotated[
    str | None,
    Option("--floor", metavar="VERSION", help="The oldest Linux that the driver must build on."),
]
CompatVersion = Annotated[
    bool, Option("--compat", help="Keep the old code too, under LINUX_VERSION_CODE guards.")
]
CompatTest = Annotated[
    bool, Option("--compat-test", help="Keep the old code too, under Kbuild compile tests.")
]
NoCompat = Annotated[
    bool, Option("--no-compat", help="Keep no old code, even if --from is installed.")
]


@dataclass(frozen=True)
class Patching:
    """What the user asked for."""

    patch: Path | None
    apply: bool = False
    rules: Path | None = None
    compat: bool = False
    compat_test: bool = False
    no_compat: bool = False
    commits: Path | None = None

    @property
    def is_wanted(self) -> bool:
        return bool(self._files or self.apply or self.compat or self.compat_test)

    @property
    def _files(self) -> dict[str, Path]:
        options = {"--patch": self.patch, "--rules": self.rules, "--commits": self.commits}
        return {option: file for option, file in options.items() if file}

    @property
    def replaces_report(self) -> bool:
        """Whether standard output is taken by one of the files."""
        return STANDARD_OUTPUT in self._files.values()

    def check(self, source: Path | None, inputs: Sequence[Path | None]) -> None:
        """Refuse what cannot work, before any slow work is done."""
        if self.is_wanted and source is None:
            raise PrequelError("a patch needs the driver's files; give --source DIR")
        if self.compat + self.compat_test + self.no_compat > 1:
            raise PrequelError("--compat, --compat-test and --no-compat exclude each other")
        for (first, one), (second, other) in combinations(self._files.items(), 2):
            if one.resolve() == other.resolve():
                raise PrequelError(f"{first} and {second} name the same file; give two")
        for option, file in self._files.items():
            if file != STANDARD_OUTPUT:
                check_output(option, file, inputs)

    def write(self, *, diff: bytes, rules: str, series: bytes = b"") -> None:
        contents = ((self.patch, diff), (self.rules, rules.encode()), (self.commits, series))
        for file, content in contents:
            if file == STANDARD_OUTPUT:
                sys.stdout.buffer.write(content)
            elif file and not content and file.is_file() and file.stat().st_size:
                # After --apply, this file is the only record of what was changed.
                warn(f"there is nothing to write, so {file} still holds what it did before")
            elif file:
                write_output(file, content)

    def guards(self) -> Guards:
        if self.no_compat:
            return "none"
        return "version" if self.compat else "test" if self.compat_test else None
