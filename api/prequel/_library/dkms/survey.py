"""Finds out on which kernels a DKMS module fails: by building it, or else by reading it."""

from collections.abc import Sequence
from contextlib import suppress

from prequel._errors import PrequelError
from prequel._library import confinement
from prequel._library.build import Builder, Built
from prequel._library.check import check
from prequel._library.dkms.override import installed_patches
from prequel._library.dkms.sources import PatchFailure, prepared_source, settings
from prequel._library.dkms.tree import Module
from prequel._library.installed import Headers, headers_for, installed_kernels
from prequel._library.logs import reduce_log
from prequel._library.progress import Progress
from prequel._library.repository import Repository
from prequel._library.wording import issue_name
from prequel.models.dkms import Basis, KernelState, ModuleState


def survey(
    module: Module,
    kernels: Sequence[str],
    *,
    repository: Repository | None,
    from_revision: str | None,
    may_build: bool,
    progress: Progress | None,
) -> ModuleState:
    """A kernel with no headers here is forecast, from `from_revision` or one that works."""
    states: list[KernelState] = []
    may_build = may_build and confinement.mechanism() is not None
    for kernel in kernels:
        headers = headers_for(kernel)
        basis: Basis = "build" if headers and may_build else "forecast"
        builds: bool | None
        causes: list[str]
        # One broken module must not hide the others.
        try:
            if headers and module.is_built_for(headers.release):
                basis, builds, causes = "dkms", True, []
            elif headers and settings(module, headers).excludes_kernel:
                basis, builds, causes = "excluded", None, []
            elif headers and may_build:
                builds, causes = _build(module, headers, progress)
            else:
                builds, causes = _forecast(module, kernel, repository, from_revision, progress)
        except PrequelError as error:
            builds, causes = (False if isinstance(error, PatchFailure) else None), [str(error)]
        states.append({"name": kernel, "builds": builds, "basis": basis, "causes": causes})
    return {
        "name": module.name,
        "version": module.version,
        "source": str(module.source),
        "patches": [str(patch) for patch in installed_patches(module)],
        "kernels": states,
    }


def _build(
    module: Module, headers: Headers, progress: Progress | None
) -> tuple[bool | None, list[str]]:
    with (
        prepared_source(module, headers) as prepared,
        Builder(prepared.folder, prepared.method, progress=progress) as builder,
    ):
        built = builder.untouched(str(headers.folder))
        if built is None:
            return None, []
        if other := builder.other_kernel(str(headers.folder), built):
            return False, [f"its dkms.conf compiles it for {other}"]
        return (True, []) if built.status == 0 else (False, _causes(built))


def _causes(built: Built) -> list[str]:
    with suppress(PrequelError):
        if issues := reduce_log(built.log, source=built.folder)["issues"]:
            return list(map(issue_name, issues))
    return built.log.decode(errors="replace").strip().splitlines()[-1:]


def _forecast(
    module: Module,
    kernel: str,
    repository: Repository | None,
    from_revision: str | None,
    progress: Progress | None,
) -> tuple[bool | None, list[str]]:
    working = [each for each in installed_kernels() if module.is_built_for(each.release)]
    if not working and not from_revision:
        raise PrequelError("DKMS has built it for no installed kernel; give one as --from")
    start = from_revision or working[-1].release
    # Which patches DKMS will apply is judged by the nearest kernel that is here.
    nearest = headers_for(kernel) or headers_for(start) or installed_kernels()[-1]
    with prepared_source(module, nearest) as prepared:
        report = check(
            repository,
            source=prepared.folder,
            from_revision=start,
            to_revisions=[kernel],
            progress=progress,
        )
    [result] = report["kernels"]
    return result["builds"], list(map(issue_name, result["issues"]))
