"""The rules in which one release of DKMS differs from another."""

import os
import re
import shutil
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Dialect(NamedTuple):
    """The defaults are those of DKMS 3.2."""

    has_kernel_bounds: bool = True
    has_config_exclusions: bool = True
    excludes_obsolete: bool = True
    """Whether OBSOLETE_BY stops the build, and not only the installing."""
    has_overrides_for_any_version: bool = True
    drops_carriage_returns: bool = True
    stops_at_failed_pre_build: bool = True
    exports_kernel_compiler: bool = True


NEWEST = Dialect()


@cache
def installed_dialect() -> Dialect:
    """Distributions patch DKMS, so its script is asked and not its version number."""
    program = shutil.which("dkms", path=f"{os.environ.get('PATH', '')}:/usr/sbin:/sbin")
    return dialect_of(Path(program).read_text(errors="replace")) if program else NEWEST


def dialect_of(script: str) -> Dialect:
    def has(pattern: str) -> bool:
        return bool(re.search(pattern, script))

    return Dialect(
        has_kernel_bounds=has("BUILD_EXCLUSIVE_KERNEL_MAX"),
        has_config_exclusions=has("BUILD_EXCLUSIVE_CONFIG"),
        excludes_obsolete=has(r'BUILD_EXCLUSIVE_KERNEL_MAX="?\$obsolete_by'),
        has_overrides_for_any_version=has(r"/etc/dkms/\$module--"),
        drops_carriage_returns=has(r"%\$CR"),
        stops_at_failed_pre_build=has(r"run_build_script pre_build .*build_log"),
        exports_kernel_compiler=has("KERNEL_CC"),
    )
