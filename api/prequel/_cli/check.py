"""`prequel check`: what a kernel will break, without compiling."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from prequel._cli import options
from prequel._cli.output import print_json, progress_bar, warn
from prequel._cli.parameters import Argument, Option
from prequel._errors import PrequelError
from prequel._library.check import check
from prequel._library.installed import headers_for, installed_kernels, release_order
from prequel._library.progress import Progress
from prequel._library.repository import Repository
from prequel._library.wording import issue_name

if TYPE_CHECKING:
    from prequel._library.guards import Guards
    from prequel.models.check import CheckReport, Outlook

EXIT_FINDINGS = 1

Format = Literal["text", "json", "sarif"]
FailLevel = Literal["break", "silent", "early"]
"""Each level also fails on all that those before it do."""


def command(
    # Lets `--to A B` name two kernels.
    more_targets: Annotated[list[str] | None, Argument()] = None,
    source: Annotated[
        Path, Option("--source", metavar="DIR", help="The driver's folder.")
    ] = Path(),
    from_revision: Annotated[
        str | None,
        Option(
            "--from", metavar="KERNEL", help="A kernel that it builds on; else the running one."
        ),
    ] = None,
    to_revisions: Annotated[
        list[str] | None,
        Option("--to", metavar="KERNEL...", help="The kernels to check; else the newer installed."),
    ] = None,
    repo: Annotated[
        Path | None, Option("--repo", metavar="DIR", help="The clone, for tags and commits.")
    ] = None,
    index: options.Index = None,
    release_range: Annotated[
        bool, Option("--range", help="Find the clone's releases that the driver builds on.")
    ] = False,
    floor: Annotated[
        str | None,
        Option(
            "--floor", metavar="VERSION", help="List the #if branches that are dead from it on."
        ),
    ] = None,
    patch: Annotated[
        Path | None, Option("--patch", metavar="FILE", help="Write the fixes as a diff, unbuilt.")
    ] = None,
    compat: Annotated[
        bool, Option("--compat", help="Keep the old code in the patch too, under version guards.")
    ] = False,
    no_compat: Annotated[
        bool,
        Option("--no-compat", help="Keep no old code in the patch, even for installed headers."),
    ] = False,
    output_format: Annotated[Format, Option("--format", help="How to print.")] = "text",
    as_json: options.Json = False,
    fail_on: Annotated[
        FailLevel | None, Option("--fail-on", help="Exit with 1 on findings this grave, or graver.")
    ] = None,
    verbose: Annotated[bool, Option("--verbose", "-v", help="Show every place.")] = False,
) -> None:
    """Tell what a kernel will break in a driver, without compiling."""
    if more_targets and not to_revisions:
        raise PrequelError(f"what is '{more_targets[0]}'? Give it after --source, --from or --to")
    if compat and no_compat:
        raise PrequelError("--compat and --no-compat exclude each other")
    if (compat or no_compat) and not patch:
        raise PrequelError("--compat and --no-compat shape a patch; give --patch FILE too")
    if patch:
        _check_patch_file(patch)
    repository = Repository(repo, index) if repo else None
    start = from_revision or _running_kernel()
    targets = [*(to_revisions or ()), *(more_targets or ())]
    if not targets and (patch or not (release_range or floor)):
        targets = _installed_after(start)
    with progress_bar() as progress:
        report = check(
            repository,
            source=source,
            from_revision=start,
            to_revisions=targets,
            release_range=release_range,
            floor=floor,
            progress=progress,
        )
        if patch:
            guards: Guards = "version" if compat else "none" if no_compat else None
            _write_patch(patch, repository, source, [start, *targets], guards, progress)
    _print(report, "json" if as_json else output_format, source, floor, verbose)
    if fail_on and any(_fails(outlook, fail_on) for outlook in report["kernels"]):
        raise SystemExit(EXIT_FINDINGS)


def _check_patch_file(file: Path) -> None:
    from prequel._library.output_files import check_output

    if file == Path("-"):
        raise PrequelError("the forecast takes standard output; give --patch a file")
    check_output("--patch", file)


def _write_patch(
    file: Path,
    repository: Repository | None,
    source: Path,
    kernels: list[str],
    guards: "Guards",
    progress: Progress,
) -> None:
    # Imported late, since a plain check should start fast.
    from prequel._library.output_files import write_output
    from prequel._library.porting import PortJob, port_once

    start, *targets = kernels
    job = PortJob(source, repository, None, start, targets, compat=guards)
    patched = port_once(job, progress=progress)
    write_output(file, patched.diff)
    issues = patched.report["issues"]
    left = [issue_name(issue) for issue in issues if issue["fix"]["status"] == "refused"]
    if left:
        warn(f"{file} has no fix for {', '.join(left)}; `prequel port` explains each")


def _running_kernel() -> str:
    release = os.uname().release
    if headers_for(release) is None:
        raise PrequelError(
            f"the headers of the running kernel {release} are not installed; "
            "give a kernel that the driver builds on as --from"
        )
    return release


def _installed_after(start: str) -> list[str]:
    known = headers_for(start)
    newer = [
        headers.release
        for headers in installed_kernels()
        if known and release_order(headers.release) > release_order(known.release)
    ]
    if not newer:
        raise PrequelError(f"no installed kernel is newer than {start}; give one to check as --to")
    return newer


def _print(
    report: "CheckReport", output_format: Format, source: Path, floor: str | None, verbose: bool
) -> None:
    if output_format == "json":
        print_json(report)
    elif output_format == "sarif":
        from prequel._cli.render.check_sarif import sarif

        print_json(sarif(report, source))
    else:
        from prequel._cli.render.check import print_report

        print_report(report, floor=floor, verbose=verbose)


def _fails(outlook: "Outlook", level: FailLevel) -> bool:
    # What could not be told must not pass for a driver that builds.
    is_silently_broken = bool(outlook["silent"] or outlook["issues"] or outlook["unsure"])
    return (
        outlook["builds"] is not True
        or (level != "break" and is_silently_broken)
        or (level == "early" and bool(outlook["early"]))
    )
