"""Whether a patch keeps the old code, for every interface that makes one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from prequel._errors import PrequelError
from prequel._library.installed import headers_for
from prequel._native import check as native
from prequel.models.fix import Compat

Guards = Compat | Literal["auto", "none"] | None
"""`auto` keeps the old code under whichever guards suit. None is the default."""


def engine_guards(wanted: Guards, start: str | None, targets: Sequence[str]) -> str | None:
    """By default the old code stays if several kernels need it, or if `start` is built for here."""
    if wanted == "none" and len(targets) > 1:
        raise PrequelError(
            f"one patch for {' and '.join(targets)} must keep the code for each; "
            "give one --to, or leave --no-compat out"
        )
    if wanted is None:
        return "auto" if len(targets) > 1 or _is_headers(start) else None
    return None if wanted == "none" else wanted


def _is_headers(kernel: str | None) -> bool:
    """A tag or an archive may stand for installed headers in a build, but is not that kernel."""
    if kernel is None or not native.names_kernel(kernel) or Path(kernel).is_file():
        return False
    return headers_for(kernel) is not None
