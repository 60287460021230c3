"""Times commands and prints tables, for all the benchmarks."""

import compileall
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import prequel

MEMORY_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Cost:
    """What one run of a command took, start-up included."""

    wall: float
    cpu: float
    """User and system seconds, of the command and the children that it waited for."""
    memory: int
    """Peak bytes of the command's own process, mapped files aside; 0 if too brief to sample."""
    resident: int
    """Peak bytes with the mapped files that were read, as the kernel counts them."""
    output: bytes


def measure(*command: object, keep_output: bool = False, cwd: Path | None = None) -> Cost:
    """Run a command, and stop the benchmark if it fails."""
    _compile_prequel()
    words = [str(word) for word in command]
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        stdout = output if keep_output else subprocess.DEVNULL
        process = subprocess.Popen(words, stdout=stdout, stderr=errors, cwd=cwd)
        memory = _PeakMemory(process.pid)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        peak = memory.stop()
        if process.returncode:
            errors.seek(0)
            sys.exit(f"{' '.join(words)} failed:\n{errors.read().decode(errors='replace')}")
        output.seek(0)
        cpu = usage.ru_utime + usage.ru_stime
        return Cost(wall, cpu, peak, usage.ru_maxrss * 1024, output.read())


@cache
def _compile_prequel() -> None:
    """An installed package has its bytecode; a checkout may not."""
    compileall.compile_dir(Path(prequel.__file__).parent, quiet=1)


def median_run(runs: int, *command: object, cwd: Path | None = None) -> Cost:
    """Of several runs, the one with the median wall time."""
    costs = [measure(*command, cwd=cwd) for _ in range(runs)]
    return sorted(costs, key=lambda cost: cost.wall)[runs // 2]


def percentile(values: Iterable[float], share: float) -> float:
    """The value that `share` (from 0 to 1) of the values do not exceed."""
    ordered = sorted(values)
    return ordered[min(int(share * len(ordered)), len(ordered) - 1)]


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, ready for the docs."""
    for row in (headings, ["---"] * len(headings), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()


class _PeakMemory:
    """Samples anonymous memory, since the kernel's own peak counts mapped pack files too."""

    def __init__(self, pid: int) -> None:
        self._status = Path(f"/proc/{pid}/status")
        self._peak = 0
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._sample, daemon=True)
        self._thread.start()

    def stop(self) -> int:
        self._stopped.set()
        self._thread.join()
        return self._peak

    def _sample(self) -> None:
        while not self._stopped.wait(MEMORY_POLL_SECONDS):
            try:
                lines = self._status.read_text().splitlines()
            except OSError:
                return
            sizes = (int(line.split()[1]) for line in lines if line.startswith("RssAnon:"))
            self._peak = max(self._peak, next(sizes, 0) * 1024)
