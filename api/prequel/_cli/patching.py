"""The options of `prequel port` that ask for a patch, and the writing of its files."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from prequel._cli.output import warn
from prequel._errors import PrequelError
from prequel._library import driver_files
from prequel._library.build import Builder
from prequel._library.fix import make_patch
from prequel._library.output_files import check_output, write_output
from prequel._library.progress import Progress
from prequel._library.repository import Repository
from prequel.models.fix import Compat
from prequel.models.port import PortReport

STANDARD_OUTPUT = Path("-")

PatchFile = Annotated[
    Path | None,
    Option("--patch", metavar="FILE", help="Write the fixes as a diff; - prints only the diff."),
]
Apply = Annotated[bool, Option("--apply", help="Make the fixes in the files of --source.")]
RulesFile = Annotated[
    Path | None, Option("--rules", metavar="FILE", help="Write the fixes as Coccinelle rules.")
]
CompatVersion = Annotated[
    bool, Option("--compat", help="Keep the old code too, under LINUX_VERSION_CODE guards.")
]
CompatTest = Annotated[
    bool, Option("--compat-test", help="Keep the old code too, under Kbuild compile tests.")
]


@dataclass(frozen=True)
class Patching:
    """What the user asked for."""

    patch: Path | None
    apply: bool
    rules: Path | None
    compat: bool
    compat_test: bool

    @property
    def is_wanted(self) -> bool:
        return bool(self.patch or self.apply or self.rules or self.compat or self.compat_test)

    @property
    def replaces_report(self) -> bool:
        """Whether standard output is taken by the diff or the rules."""
        return STANDARD_OUTPUT in (self.patch, self.rules)

    def check(self, source: Path | None, inputs: Sequence[Path | None]) -> None:
        """Refuse what cannot work, before any slow work is done."""
        if self.is_wanted and source is None:
            raise PrequelError("a patch needs the driver's files; give --source DIR")
        if self.compat and self.compat_test:
            raise PrequelError("--compat and --compat-test exclude each other; give one")
        if self.patch and self.rules and self.patch.resolve() == self.rules.resolve():
            raise PrequelError("--patch and --rules name the same file; give two")
        for option, file in (("--patch", self.patch), ("--rules", self.rules)):
            if file and file != STANDARD_OUTPUT:
                check_output(option, file, inputs)

    def write(self, *, diff: bytes, rules: str) -> None:
        for file, content in ((self.patch, diff), (self.rules, rules.encode())):
            if file == STANDARD_OUTPUT:
                sys.stdout.buffer.write(content)
            elif file and not content and file.is_file() and file.stat().st_size:
                # After --apply, this file is the only record of what was changed.
                warn(f"there is nothing to write, so {file} still holds what it did before")
            elif file:
                write_output(file, content)

    def guards(self) -> Compat | None:
        return "version" if self.compat else "test" if self.compat_test else None


def port_with_fixes(
    patching: Patching,
    builder: Builder | None,
    repository: Repository,
    log: str | bytes,
    *,
    source: Path,
    from_revision: str | None,
    to_revision: str | None,
    exclude: Sequence[str],
    limit: int,
    progress: Progress,
) -> PortReport:
    """Make the report with its fixes, and write whatever was asked for."""
    patched = make_patch(
        repository,
        log,
        source=source,
        from_revision=from_revision,
        to_revision=to_revision,
        exclude=exclude,
        limit=limit,
        builder=builder,
        compat=patching.guards(),
        coccinelle=True,
        progress=progress,
    )
    report = patched.report
    patching.write(diff=patched.diff, rules=report["patch"]["rules"])
    if patching.apply:
        driver_files.apply(source, patched.changes)
    if not patched.changes and report["issues"]:
        report["warnings"].append("no issue could be fixed, so the patch is empty")
    return report
