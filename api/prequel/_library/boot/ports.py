"""From a port's builds to a verdict for each of its targets."""

import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from prequel._library.boot.comparison import Bench, Subject, not_run
from prequel._library.boot.host import CannotBoot
from prequel._library.boot.trial import Trial
from prequel._library.build import Builder
from prequel._library.driver_files import Change
from prequel._library.installed import headers_for
from prequel._library.progress import Progress
from prequel._library.scratch import scratch_folder
from prequel.models.boot import Boot


def boot_port(
    builder: Builder | None,
    source: str,
    targets: Sequence[str],
    changes: Sequence[Change],
    trial: Trial,
    progress: Progress | None = None,
) -> list[Boot]:
    """Compare the driver on `source` with the changed driver on each of `targets`."""
    with scratch_folder() as scratch:
        try:
            bench = Bench(_built(builder, source, {}, scratch), trial, progress)
        except CannotBoot as error:
            return [not_run(target, str(error)) for target in targets]
        files, boots = {change.path: change.new for change in changes}, []
        for target in targets:
            try:
                ported = _built(builder, target, files, scratch)
                boots.append(bench.compare(target, ported, changes))
            except CannotBoot as error:
                boots.append(not_run(target, str(error)))
        return boots


def _built(
    builder: Builder | None, kernel: str, files: Mapping[str, bytes], scratch: Path
) -> Subject:
    headers = headers_for(kernel)
    if headers is None:
        raise CannotBoot(f"no headers are installed for {kernel}; install them and its image")
    built = builder.build(kernel, files) if builder else None
    if built is None:
        raise CannotBoot(
            f"the driver was not built for {kernel}; write {{kernel}} or {{headers}} in --build, "
            "so that it serves both kernels"
        )
    if built.status != 0:
        raise CannotBoot(f"the {'patched ' if files else ''}driver does not build on {kernel}")
    if not built.modules:
        raise CannotBoot(f"the build for {kernel} made no module")
    # A later build may replace these files.
    folder = tempfile.mkdtemp(dir=scratch)
    return Subject(headers, [Path(shutil.copy(module, folder)) for module in built.modules])
