"""`prequel port`: from a driver that fails to build to a patch, and the reasons for it."""

import sys
from pathlib import Path
from typing import Annotated

from prequel._cli import options, patching, port_options
from prequel._cli.deciding import parse_choices
from prequel._cli.output import progress_bar, say
from prequel._cli.parameters import Argument, Option
from prequel._cli.port_run import Presentation, exit_on, print_report, run_port
from prequel._cli.signals import cleaning_up_when_ended
from prequel._errors import PrequelError
from prequel._library import driver_files
from prequel._library.boot.trial import DEFAULT_PATIENCE, Trial
from prequel._library.bug_report import kernels_for
from prequel._library.build_files import holds_driver
from prequel._library.choices import with_choices
from prequel._library.clone_choice import repository_for
from prequel._library.installed import headers_for
from prequel._library.port import DEFAULT_LIMIT, port
from prequel._library.porting import AUTO, PortJob
from prequel._library.scratch_copy import is_kernel_tree
from prequel._library.verdict import check_harmless

NOTHING_WRITTEN = (
    "The driver was not changed. --patch FILE saves the patch, and --apply makes the changes."
)


def command(
    log: Annotated[
        str | None,
        Argument(
            metavar="[LOG]",
            help="A failed build's log, or - for standard input. Without it, a copy is built.",
        ),
    ] = None,
    source: Annotated[
        Path | None,
        Option("--source", metavar="DIR", help="The driver's folder, if not the current one."),
    ] = None,
    from_revision: port_options.From = None,
    targets: port_options.Targets = None,
    build: Annotated[
        str | None,
        Option(
            "--build",
            metavar="COMMAND",
            help="Builds the driver in the current folder, for the {kernel} or {headers} that it "
            f"may name. `{AUTO}` works it out, as is done when there is no LOG.",
        ),
    ] = None,
    no_build: port_options.NoBuild = False,
    download: port_options.Download = False,
    boot: port_options.Boot = False,
    run: port_options.Run = None,
    boot_timeout: port_options.BootTimeout = DEFAULT_PATIENCE,
    patch: patching.PatchFile = None,
    apply: patching.Apply = False,
    commits: patching.CommitsFile = None,
    rules: patching.RulesFile = None,
    compat: patching.CompatVersion = False,
    compat_test: patching.CompatTest = False,
    no_compat: patching.NoCompat = False,
    floor: patching.Floor = None,
    choose: port_options.Choose = None,
    skip: port_options.Skip = None,
    interactive: port_options.Interactive = False,
    no_save: Annotated[
        bool, Option("--no-save", help="Do not keep this run's choices in prequel.toml.")
    ] = False,
    repo: port_options.Repo = None,
    index: options.Index = None,
    exclude: options.Exclude = None,
    limit: options.Limit = DEFAULT_LIMIT,
    learnt: port_options.Learnt = None,
    no_recipes: port_options.NoRecipes = False,
    no_sources: port_options.NoSources = False,
    fail_on: port_options.FailOn = None,
    output_format: port_options.Format = "text",
    verbose: port_options.Verbose = False,
    as_json: options.Json = False,
) -> None:
    """Port a driver to other kernels: find each root cause, explain it and fix it."""
    if build is not None and no_build:
        raise PrequelError("--build and --no-build contradict each other; give only one")
    trial = Trial(run, boot_timeout) if boot or run else None
    if trial and no_build:
        raise PrequelError("--boot runs what a build makes; leave --no-build out")
    if trial and build is None:
        build = AUTO
    targets, learnt = targets or [], learnt or []
    repository = repository_for(repo, index, [from_revision, *targets])
    choices = parse_choices(choose or (), skip or ())
    wanted = patching.Patching(patch, apply, rules, compat, compat_test, no_compat, commits)
    if floor and no_compat:
        raise PrequelError(
            "--floor keeps old kernels' code, which --no-compat drops; give only one"
        )
    shown = Presentation("json" if as_json else output_format, verbose, wanted)
    if log and targets and not Path(log).is_file() and headers_for(log):
        raise PrequelError(f"{log} is a kernel, not a log; write --to before each target")
    if source is None and build not in (None, AUTO):
        source = Path()
    elif source is None and (log is None or build or (not repository and holds_driver(Path()))):
        source = _current_driver()
    versions = [Path(version) for version in (from_revision, *targets) if version]
    wanted.check(source, [Path(log) if log else None, index, *learnt, *versions])
    # A pipe can be read only once, and the log may be needed again.
    text: str | bytes | None = log
    if log == "-":
        text = sys.stdin.buffer.read()
    elif log and Path(log).is_fifo():
        text = Path(log).read_bytes()

    asks_for_fixes = wanted.is_wanted or build or choices or interactive or fail_on or learnt
    only_explains = (repository or source is None) and not asks_for_fixes and len(targets) < 2
    if text is not None and only_explains:
        with progress_bar() as progress:
            answer = None
            if repository is None:
                from_revision, targets, answer = kernels_for(
                    text, source, from_revision, targets, download, progress
                )
            explained = port(
                repository,
                text,
                source=source,
                from_revision=from_revision,
                to_revision=targets[0] if targets else None,
                exclude=exclude or (),
                limit=limit,
                progress=progress,
            )
        if answer:
            answer.annotate(explained)
        print_report(explained, shown)
        return

    job = PortJob(
        source or _current_driver(),
        repository,
        text,
        from_revision,
        targets,
        build=AUTO if build is None and log is None and not no_build else build,
        compat=wanted.guards(),
        floor=floor,
        wants_series=commits is not None,
        exclude=exclude or (),
        limit=limit,
        learnt=learnt,
        use_recipes=not no_recipes,
        use_installed_sources=not no_sources,
        coccinelle=rules is not None,
        may_download=download,
        boot=trial,
    )
    with cleaning_up_when_ended():
        patched, decided = run_port(job, choices, shown, interactive=interactive)
        if apply:
            check_harmless(patched.report, "the driver was not changed")
        saved = [with_choices(job.folder, decided)] if decided and not no_save else []
        if apply or saved:
            driver_files.apply(job.folder, [*(patched.changes if apply else ()), *saved])
        for change in saved:
            say(f"Kept your choices in {job.folder / change.path} for the next run.")
    is_unwritten = patched.changes and not (patch or apply or commits)
    print_report(patched.report, shown, NOTHING_WRITTEN if is_unwritten else None)
    exit_on(fail_on, patched.report)


def _current_driver() -> Path:
    here = Path()
    if is_kernel_tree(here):
        raise PrequelError("this folder is a kernel; give the driver's folder as --source")
    if not holds_driver(here):
        raise PrequelError(
            f"there is no driver in {here.resolve()}; run this in the driver's folder or give "
            "--source DIR, a build log or --build, or run `prequel dkms` for the installed modules"
        )
    return here
