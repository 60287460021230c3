"""`prequel dkms`: finds the installed modules that fail, ports one, and hands DKMS the patch."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from prequel._cli import options, patching, port_options
from prequel._cli.deciding import parse_choices
from prequel._cli.output import print_json, printable, progress_bar, say, warn
from prequel._cli.parameters import Argument, Option
from prequel._cli.port_run import EXIT_FINDINGS, Presentation, exit_on, print_report, run_port
from prequel._cli.render.dkms import fails_somewhere, print_modules
from prequel._cli.signals import cleaning_up_when_ended
from prequel._errors import PrequelError
from prequel._library import confinement
from prequel._library.dkms import override
from prequel._library.dkms.sources import has_patches_for_some_kernels, prepared_source
from prequel._library.dkms.survey import survey
from prequel._library.dkms.tree import Module, find_module, registered_modules
from prequel._library.fix import Patched
from prequel._library.installed import Headers, headers_for, installed_kernels
from prequel._library.kernel_choice import installed_releases, without_clone
from prequel._library.porting import PortJob
from prequel._library.repository import Repository
from prequel._library.verdict import check_harmless

NOTHING_WRITTEN = "Nothing was written. --install hands the patch to DKMS; --patch FILE saves it."


def command(
    name: Annotated[
        str | None,
        Argument(metavar="[MODULE]", help="NAME or NAME/VERSION, to port. Without it, list all."),
    ] = None,
    install: Annotated[
        bool, Option("--install", help="Have DKMS apply the patch in its builds from now on.")
    ] = False,
    remove: Annotated[bool, Option("--remove", help="Take out what --install added.")] = False,
    patch: patching.PatchFile = None,
    from_revision: port_options.From = None,
    targets: Annotated[
        list[str] | None,
        Option(
            "--to",
            metavar="KERNEL",
            help="Only this kernel, which need not be installed yet; may be repeated.",
        ),
    ] = None,
    no_build: port_options.NoBuild = False,
    choose: port_options.Choose = None,
    skip: port_options.Skip = None,
    interactive: port_options.Interactive = False,
    repo: port_options.Repo = None,
    index: options.Index = None,
    learnt: port_options.Learnt = None,
    no_recipes: port_options.NoRecipes = False,
    no_sources: port_options.NoSources = False,
    tree: Annotated[
        Path | None,
        Option("--dkmstree", metavar="DIR", help="DKMS's tree, if not the one that it is set to."),
    ] = None,
    fail_on: port_options.FailOn = None,
    verbose: port_options.Verbose = False,
    as_json: options.Json = False,
) -> None:
    """List the DKMS modules that fail on a kernel, or port one and install its patch."""
    repository = Repository(repo, index) if repo else None
    targets = targets or []
    if name is None:
        if install or remove or patch or choose or skip or interactive:
            raise PrequelError("name the module to port; `prequel dkms` alone lists them")
        is_failing = _list(tree, targets, repository, from_revision, no_build, as_json)
        raise SystemExit(EXIT_FINDINGS if fail_on and is_failing else 0)

    left = override.left_behind(name) if remove else []
    module = left[0] if len(left) == 1 else find_module(name, tree)
    if remove and (install or patch):
        raise PrequelError("--remove makes no patch; run it by itself")
    if install and no_build:
        raise PrequelError("only a patch that was built is installed; drop --no-build")
    if install or remove:
        override.check_writable(module)
    if remove:
        _remove(module, as_json)
        return

    wanted = patching.Patching(patch)
    wanted.check(module.source, [index, module.override, *(learnt or ())])
    shown = Presentation("json" if as_json else "text", verbose, wanted)
    choices = parse_choices(choose or (), skip or ())
    headers = headers_for(targets[-1]) if targets else None
    headers = headers or _newest_kernel()
    with cleaning_up_when_ended(), prepared_source(module, headers) as prepared:
        job = PortJob(
            prepared.folder,
            repository,
            from_revision=from_revision,
            targets=targets,
            build=None if no_build else prepared.method,
            # DKMS goes on building for the kernels that work.
            compat="auto",
            learnt=learnt or (),
            use_recipes=not no_recipes,
            use_installed_sources=not no_sources,
        )
        patched = run_port(job, choices, shown, interactive=interactive).patched
    is_unwritten = patched.changes and not (patch or install)
    print_report(patched.report, shown, NOTHING_WRITTEN if is_unwritten else None)
    if install and patched.report["issues"]:
        _install(module, headers, patched)
    exit_on(fail_on, patched.report)


def _newest_kernel() -> Headers:
    newest = installed_releases()[0]
    return next(headers for headers in installed_kernels() if headers.release == newest)


def _list(
    tree: Path | None,
    targets: Sequence[str],
    repository: Repository | None,
    from_revision: str | None,
    no_build: bool,
    as_json: bool,
) -> bool:
    """Returns whether any module fails."""
    modules = registered_modules(tree)
    if not no_build and confinement.mechanism() is None:
        say(f"Not building, only reading the source: {confinement.UNAVAILABLE}.")
    installed = installed_releases()[::-1]
    if repository is None:
        targets = list(map(without_clone, targets))
        from_revision = from_revision and without_clone(from_revision)
    with cleaning_up_when_ended(), progress_bar() as progress:
        states = [
            survey(
                module,
                targets or installed,
                repository=repository,
                from_revision=from_revision,
                may_build=not no_build,
                progress=progress,
            )
            for module in modules
        ]
    if as_json:
        print_json({"modules": states})
    else:
        print_modules(states)
    return any(map(fails_somewhere, states))


def _install(module: Module, headers: Headers, patched: Patched) -> None:
    old, *targets = patched.report["kernels"]
    unproven = [kernel["name"] for kernel in targets if not kernel["builds"]]
    if unproven or old["builds"] is False:
        raise PrequelError(
            f"the patch was not installed, since {module} was not seen to build with it on "
            f"{', '.join(unproven) or old['name']}; --patch FILE saves it to finish by hand, "
            "and --to picks fewer kernels"
        )
    check_harmless(patched.report, "the patch was not installed")
    releases = [found.release for kernel in targets if (found := headers_for(kernel["name"]))]
    # The patch may not apply on top of the other patches that other kernels get.
    only_for = releases if has_patches_for_some_kernels(module, headers) else ()
    file = override.install(module, patched.diff, only_for)
    if patched.report["summary"]["review"]:
        warn("the patch has fixes to review; read them above before you load the module")
    say(f"Installed {file}, and named it in {module.override}. Now run:")
    for release in releases:
        say(f"  {shlex.join(['dkms', 'install', str(module), '-k', release])}")


def _remove(module: Module, as_json: bool) -> None:
    removed = [str(patch) for patch in override.remove(module)]
    if as_json:
        print_json({"removed": removed})
    elif removed:
        print(printable(f"Removed {', '.join(removed)}. Modules that were built with it stay."))
    else:
        print(printable(f"{module} has no patch from Prequel."))
