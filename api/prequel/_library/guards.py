"""Whether a patch keeps the old code, for every interface that makes one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from prequel._errors import PrequelError
from prequel._library.bug_report import StandIns
from prequel._library.installed import headers_for
from prequel._native import check as native
from prequel.models.fix import Compat

EngineGuards = Compat | Literal["auto"] | None
"""`auto` keeps the old code under whichever guards suit. None drops it."""

Guards = Compat | Literal["auto", "none"] | None
"""What a user asks for. None is the default."""


def engine_guards(
    wanted: Guards,
    start: str | None,
    targets: Sequence[str],
    *,
    is_start_chosen: bool,
    floor: str | None,
    stand_ins: StandIns | None,
) -> EngineGuards:
    """By default the old code stays if the patch must serve more kernels than one target."""
    if wanted == "none" and len(targets) > 1:
        raise PrequelError(
            f"one patch for {' and '.join(targets)} must keep the code for each; "
            "give one --to, or leave --no-compat out"
        )
    if wanted:
        return None if wanted == "none" else wanted
    if stand_ins:
        # Only a guard lets the patch serve a kernel that it is not made on.
        return "test" if stand_ins.is_for_vendor else "auto"
    # An old kernel that was chosen for the user is an installed one, even if a tag names it.
    is_start_installed = is_start_chosen or _is_headers(start)
    return "auto" if len(targets) > 1 or floor or is_start_installed else None


def _is_headers(kernel: str | None) -> bool:
    """A tag or an archive may stand for installed headers in a build, but is not that kernel."""
    if kernel is None or not native.names_kernel(kernel) or Path(kernel).is_file():
        return False
    return headers_for(kernel) is not None
