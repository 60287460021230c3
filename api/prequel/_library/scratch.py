"""Temporary folders that do not outlast their use. What a killed run left, the next removes."""

import fcntl
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from prequel._errors import PrequelError
from prequel._library.output_files import DISK_FULL

_LOCK = "lock"
_ENOUGH_BYTES = 1 << 20


@contextmanager
def scratch_folder() -> Iterator[Path]:
    shared = Path(tempfile.gettempdir()).resolve()
    _remove_abandoned(shared)
    with (
        tempfile.TemporaryDirectory(prefix="prequel-", dir=shared) as folder,
        Path(folder, "new").open("w") as lock,
    ):
        # The lock gets its name once it is held, so no other run ever finds it free.
        fcntl.flock(lock, fcntl.LOCK_EX)
        Path(lock.name).rename(Path(folder, _LOCK))
        yield Path(folder)


def _remove_abandoned(shared: Path) -> None:
    """The system lets go of a lock however its process ends."""
    # The user's own folders may have such a name too, but not with an empty file of this name.
    for folder in shared.glob("prequel-" + "[a-z0-9_]" * 8):
        # Another user's folder cannot be opened, and a live run's cannot be locked.
        with suppress(OSError), (folder / _LOCK).open("r+") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if not lock.read(1):
                shutil.rmtree(folder)


def is_nearly_full(folder: Path) -> bool:
    return shutil.disk_usage(folder).free < _ENOUGH_BYTES


@contextmanager
def explaining_full_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in DISK_FULL:
            raise full_disk() from error
        raise


def full_disk() -> PrequelError:
    return PrequelError(
        f"the disk that holds {tempfile.gettempdir()} is full, and the driver is built there; "
        "free some space, or set TMPDIR to a folder on another disk"
    )
