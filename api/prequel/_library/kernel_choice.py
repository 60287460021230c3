"""Settles the kernels of a port where the user left them out, from those that are installed."""

import re
from collections.abc import Callable, Container, Sequence
from pathlib import Path

from prequel._errors import PrequelError
from prequel._library.installed import (
    MODULES,
    headers_for,
    installed_kernels,
    release_order,
    series_of,
)
from prequel._library.progress import Progress

Verdict = Callable[[str], bool | None]
"""Whether the driver, as it is, builds on a release. None if that cannot be tried."""

NUMBERS = re.compile(r"v?(\d+\.\d+(\.\d+)?)")
INSTALL_HEADERS = "on Debian or Ubuntu, `apt install linux-headers-RELEASE`"


def without_clone(
    version: str, may_download: bool = False, progress: Progress | None = None
) -> str:
    """A --from or --to as the engine takes it with no repository: a path, or a whole release."""
    if Path(version).exists():
        return version
    if headers := headers_for(version):
        return headers.release
    is_numbered = NUMBERS.match(version)
    if may_download and is_numbered:
        return downloaded(upstream_version(version), progress)
    if (MODULES / version).is_dir():
        raise PrequelError(
            f"kernel {version} is installed without usable headers; install them "
            f"(on Debian or Ubuntu, `apt install linux-headers-{version}`)"
        )
    releases = ", ".join(headers.release for headers in installed_kernels()) or "none"
    raise PrequelError(
        f"{version} is neither a path nor a kernel with installed headers (those are: {releases}); "
        "give a headers folder, a source tree or an archive, or --repo with a clone that has it"
        + ("; `prequel port --download` gets it from kernel.org" if is_numbered else "")
    )


def downloaded(version: str, progress: Progress | None) -> str:
    """The path of a release's archive."""
    # The libraries for HTTP would slow the start of every other port.
    from prequel._library.download import download

    return str(download(version, progress))


def upstream_version(release: str) -> str:
    """What kernel.org calls the release behind a kernel: 6.8 for 6.8.0-45-generic or 6.8-rc2."""
    numbers = NUMBERS.match(release)
    return numbers[1].removesuffix(".0") if numbers and numbers[2] else series_of(release)


def installed_releases() -> list[str]:
    """Newest first."""
    releases = [headers.release for headers in reversed(installed_kernels())]
    if not releases:
        raise PrequelError(
            f"no kernel headers are installed under {MODULES}; install those of the new kernel "
            f"and of the last one that worked ({INSTALL_HEADERS}), or give --from and --to"
        )
    return releases


def broken_kernels(builds: Verdict, oldest: str | None) -> list[str]:
    """The installed kernels that the driver fails on, above `oldest` and any that works.

    One is given for each series, oldest first. If the newest kernel works, it is given alone.
    """
    floor = headers_for(oldest) if oldest else None
    broken: dict[str, str] = {}
    for release in installed_releases():
        if floor and release_order(release) <= release_order(floor.release):
            break
        verdict = builds(release)
        if verdict:
            return list(reversed(broken.values())) or [release]
        if verdict is False:
            broken.setdefault(series_of(release), release)
    if not broken:
        which = f"newer than {oldest}" if floor else "one that the driver's dkms.conf allows"
        raise PrequelError(f"no installed kernel is {which}; give the kernel to port to as --to")
    # Nothing works, so the oldest is left to be the kernel that the driver comes from.
    return list(reversed(broken.values()))[0 if oldest or len(broken) == 1 else 1 :]


def nearest_first(targets: Sequence[str]) -> list[str]:
    """The other installed kernels, in the order in which the driver is likely to build there."""
    older, newer = _either_side(targets)
    return [*reversed(older), *newer]


def _either_side(targets: Sequence[str]) -> tuple[list[str], list[str]]:
    known = [headers.release for target in targets if (headers := headers_for(target))]
    others = [headers.release for headers in installed_kernels() if headers.release not in known]
    first = min(map(release_order, known or _numbers_in(targets)), default=None)
    older = [other for other in others if first is None or release_order(other) < first]
    return older, [other for other in others if other not in older]


def source_kernel(builds: Verdict, targets: Sequence[str]) -> tuple[str, str] | None:
    """The installed kernel that the driver was most likely written for, and why."""
    older, _ = _either_side(targets)
    untried = []
    for release in nearest_first(targets):
        verdict = builds(release)
        if verdict:
            return release, "it is the nearest installed kernel on which the driver builds"
        if verdict is None and release in older:
            untried.append(release)
    if untried:
        # Within a series the API seldom changes.
        series = {series_of(found.release) for found in map(headers_for, targets) if found}
        earlier = [release for release in untried if series_of(release) not in series]
        return (earlier or untried)[0], "it is the installed kernel before the target"
    if older:
        return older[0], "it is the oldest installed kernel, though the driver fails on it too"
    return None


def tag_for(release: str, tags: Container[str]) -> str | None:
    """The tag nearest to an installed kernel, if builds for that tag would use that kernel."""
    numbers = re.findall(r"\d+", release)
    for tag in (f"v{'.'.join(numbers[:count])}" for count in (3, 2)):
        if tag in tags and (headers := headers_for(tag)) and headers.release == release:
            return tag
    return None


def _numbers_in(targets: Sequence[str]) -> list[str]:
    """The versions in the names of trees and archives, such as linux-6.12.tar.xz."""
    return [found[0] for name in targets if (found := re.search(r"\d+\.\d+", Path(name).name))]
