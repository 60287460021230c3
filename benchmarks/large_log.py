"""Reduces logs of 100 MB, and compares the cost with that of a search for errors by `grep | sort`.

    python benchmarks/large_log.py LOG [--megabytes N]

LOG is any real log of a failed build. It is repeated to make two large ones: in the first all the
copies are the same, as when many objects include one header, and in the second each copy names
files of its own, so that no message repeats.
"""

import argparse
import re
import tempfile
from collections.abc import Callable
from itertools import count
from pathlib import Path

from measure import measure, print_table

PEER = 'grep -E "error:|warning:" "$0" | sort -u'
C_FILE = re.compile(rb"\w\.c\b")


def same(sample: bytes, number: int) -> bytes:
    return sample


def distinct(sample: bytes, number: int) -> bytes:
    return C_FILE.sub(b"_%d.c" % number, sample)


def write_log(path: Path, sample: bytes, size: int, copy: Callable[[bytes, int], bytes]) -> None:
    with path.open("wb") as log:
        for number in count():
            if log.tell() >= size:
                return
            log.write(copy(sample, number))


def main() -> None:
    parser = argparse.ArgumentParser(description="Time gcc-reduce on large logs.")
    parser.add_argument("log", type=Path)
    parser.add_argument("--megabytes", type=int, default=100)
    arguments = parser.parse_args()
    sample = arguments.log.read_bytes()
    if not sample:
        parser.error(f"{arguments.log} is empty")
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.log")
        for copy in (same, distinct):
            for megabytes in (arguments.megabytes, 3 * arguments.megabytes):
                write_log(path, sample, megabytes * 10**6, copy)
                ours, peer = measure("gcc-reduce", path, "--json"), measure("sh", "-c", PEER, path)
                ratio = f"{ours.cpu / peer.cpu:.1f}"
                rows.append((copy.__name__, megabytes, f"{ours.cpu:.1f}", ratio, ours.memory >> 20))
    print_table(("Copies", "MB of log", "CPU seconds", "Times grep and sort", "Peak MB"), rows)


if __name__ == "__main__":
    main()
