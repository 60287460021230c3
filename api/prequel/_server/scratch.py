"""The folder for all of a server's temporary files. What a killed server left, the next removes."""

import fcntl
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX = "prequel-serve-"
_LOCK = "lock"


@contextmanager
def own_scratch() -> Iterator[None]:
    """Until the end, this process makes its temporary files in one locked folder."""
    shared = Path(tempfile.gettempdir()).resolve()
    _remove_abandoned(shared)
    with (
        tempfile.TemporaryDirectory(prefix=_PREFIX, dir=shared) as folder,
        Path(folder, "new").open("w") as lock,
    ):
        # The lock gets its name once it is held, so no other server ever finds it free.
        fcntl.flock(lock, fcntl.LOCK_EX)
        Path(lock.name).rename(Path(folder, _LOCK))
        tempfile.tempdir = folder
        try:
            yield
        finally:
            tempfile.tempdir = None


def _remove_abandoned(shared: Path) -> None:
    """The system lets go of a lock however its process ends."""
    for folder in shared.glob(f"{_PREFIX}*"):
        # Another user's folder cannot be opened, and a live server's cannot be locked.
        with suppress(OSError), (folder / _LOCK).open("r+") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(folder)
