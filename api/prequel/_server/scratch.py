"""The folder for all of a server's temporary files."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from prequel._library.scratch import scratch_folder


@contextmanager
def own_scratch() -> Iterator[None]:
    """Until the end, this process makes its temporary files in one folder."""
    with scratch_folder() as folder:
        tempfile.tempdir = str(folder)
        try:
            yield
        finally:
            tempfile.tempdir = None
