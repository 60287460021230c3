"""Indexing against `git log -p`, and what it costs at two sizes of history.

python benchmarks/indexing.py speed LINUX --range v2.6.32..v3.1
python benchmarks/indexing.py speed MODERN --most-of-git 0.5
python benchmarks/indexing.py scale LINUX --modern MODERN
python benchmarks/indexing.py update LINUX
python benchmarks/indexing.py interrupt LINUX

MODERN is a history of recent kernels, whose files are far larger than those of LINUX.
"""

import argparse
import json
import signal
import subprocess
import sys
import tempfile
import time
from bisect import bisect_left
from pathlib import Path
from typing import NamedTuple

from measure import Cost, measure, print_table

MAINLINE_COMMITS = 1_400_000
# Batches bound the rest of memory; only reading the commit graph grows with history.
GRAPH_BYTES_A_COMMIT = 150
UPDATE_SIZES = (100, 1_000, 10_000)
INTERRUPT_AFTER_SECONDS = (1, 3, 7, 13, 21)

MOST_OF_GIT_TIME = 0.45
MOST_BYTES_A_COMMIT = 1_500
MOST_MEMORY = 2e9
MOST_INTERRUPT_SECONDS = 1.0


def git(repo: Path, *arguments: object) -> str:
    return measure("git", "-C", repo, *arguments, keep_output=True).output.decode().strip()


def index_command(repo: Path, file: Path, commits: str) -> list[str]:
    return ["prequel", "index", f"--repo={repo}", f"--index={file}", f"--range={commits}", "--json"]


def index(repo: Path, file: Path, commits: str) -> tuple[Cost, dict[str, int]]:
    cost = measure(*index_command(repo, file, commits), keep_output=True)
    return cost, json.loads(cost.output)


def ancestor_with(repo: Path, commits: int) -> str:
    """The first commit on HEAD's main line whose history has at least so many commits."""
    line = git(repo, "rev-list", "--first-parent", "--reverse", "HEAD").split()
    return line[min(bisect_left(line, commits, key=lambda id: count(repo, id)), len(line) - 1)]


def count(repo: Path, commit: str) -> int:
    return int(git(repo, "rev-list", "--count", commit))


def clone_ending_at(repo: Path, commit: str, clone: Path) -> Path:
    """A repository that borrows the objects of `repo`, and knows of nothing after `commit`."""
    measure("git", "init", "--quiet", "--bare", clone)
    objects = git(repo, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    (clone / "objects/info/alternates").write_text(objects + "\n")
    git(clone, "update-ref", "HEAD", commit)
    return clone


def speed(repo: Path, commits: str, folder: Path, most_of_git: float) -> bool:
    git(repo, "rev-list", "--count", "--objects", commits)  # Neither side pays for a cold disk.
    peer = measure("git", "-C", repo, "log", "-p", commits)
    ours, status = index(repo, folder / "index.db", commits)
    print(
        f"{commits}: {status['commits']:,} commits, {status['file_changes']:,} file changes, "
        f"{megabytes(status['bytes'])} of index\n"
    )
    print_table(
        ("Command", "Wall", "CPU", "Wall against git", "CPU against git", "Memory", "Resident"),
        [
            (
                name,
                f"{cost.wall:.1f} s",
                f"{cost.cpu:.1f} s",
                f"{cost.wall / peer.wall:.2f}",
                f"{cost.cpu / peer.cpu:.2f}",
                megabytes(cost.memory),
                megabytes(cost.resident),
            )
            for name, cost in (("`git log -p`", peer), ("`prequel index`", ours))
        ],
    )
    return ours.wall <= most_of_git * peer.wall


class Sample(NamedTuple):
    """What indexing one history cost, or would."""

    commits: int
    changes: int
    cpu: float
    memory: int
    size: int

    def projected(self, changes: int) -> "Sample":
        """Mainline, if it has so many file changes and each costs what one costs here."""
        growth = changes / self.changes
        memory = self.memory + GRAPH_BYTES_A_COMMIT * (MAINLINE_COMMITS - self.commits)
        return Sample(
            MAINLINE_COMMITS, changes, self.cpu * growth, memory, round(self.size * growth)
        )

    def cells(self) -> tuple[str, ...]:
        counts = (f"{self.commits:,}", f"{self.changes:,}", f"{self.cpu:,.0f} s")
        return (*counts, megabytes(self.memory), megabytes(self.size))


def sample(repo: Path, file: Path) -> Sample:
    cost, status = index(repo, file, "HEAD")
    return Sample(status["commits"], status["file_changes"], cost.cpu, cost.memory, status["bytes"])


def scale(repo: Path, modern: Path | None, folder: Path) -> bool:
    tenth = ancestor_with(repo, count(repo, "HEAD") // 10)
    early = sample(clone_ending_at(repo, tenth, folder / "early.git"), folder / "small.db")
    whole = sample(repo, folder / "whole.db")
    changes = round(whole.changes * MAINLINE_COMMITS / whole.commits)
    rows = {
        "First tenth": early,
        "Whole": whole,
        "Mainline, at that rate": whole.projected(changes),
    }
    if modern:
        recent = sample(modern, folder / "modern.db")
        rows |= {"Modern": recent, "Mainline, at the modern rate": recent.projected(changes)}
    print_table(
        ("History", "Commits", "File changes", "CPU", "Memory", "Index"),
        [(name, *row.cells()) for name, row in rows.items()],
    )
    fits_memory = all(row.memory <= MOST_MEMORY for row in rows.values())
    return fits_memory and whole.size <= MOST_BYTES_A_COMMIT * whole.commits


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"


def update(repo: Path, folder: Path) -> bool:
    """Indexes all but the newest commits, then adds those in steps of growing size."""
    file, reached = folder / "index.db", count(repo, "HEAD") - 2 * sum(UPDATE_SIZES)
    whole, status = index(repo, file, ancestor_with(repo, reached))
    rows = [(status["added"], whole)]
    for size in UPDATE_SIZES:
        cost, status = index(repo, file, ancestor_with(repo, status["commits"] + size))
        rows.append((status["added"], cost))
    print_table(
        ("New commits", "Wall", "CPU"),
        [(f"{added:,}", f"{cost.wall:.2f} s", f"{cost.cpu:.2f} s") for added, cost in rows],
    )
    return rows[1][1].cpu < whole.cpu / 10


def interrupt(repo: Path, commits: str, folder: Path) -> bool:
    # A background job ignores Ctrl-C, and its children would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    delays = []
    for seconds in INTERRUPT_AFTER_SECONDS:
        command = index_command(repo, folder / "index.db", commits)
        indexer = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        time.sleep(seconds)
        if indexer.poll() is not None:
            break
        pressed = time.perf_counter()
        indexer.send_signal(signal.SIGINT)
        indexer.wait()
        delays.append((seconds, time.perf_counter() - pressed))
    print_table(("Ctrl-C after", "Stops in"), [(f"{at} s", f"{took:.2f} s") for at, took in delays])
    return bool(delays) and all(took <= MOST_INTERRUPT_SECONDS for _, took in delays)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=("speed", "scale", "update", "interrupt"))
    parser.add_argument("repo", type=Path)
    parser.add_argument("--range", default="HEAD", help="for speed and interrupt")
    parser.add_argument("--most-of-git", type=float, default=MOST_OF_GIT_TIME, help="for speed")
    parser.add_argument("--modern", type=Path, help="for scale")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        repo, folder = arguments.repo, Path(scratch)
        benchmarks = {
            "speed": lambda: speed(repo, arguments.range, folder, arguments.most_of_git),
            "scale": lambda: scale(repo, arguments.modern, folder),
            "update": lambda: update(repo, folder),
            "interrupt": lambda: interrupt(repo, arguments.range, folder),
        }
        if not benchmarks[arguments.benchmark]():
            sys.exit("the target is missed")


if __name__ == "__main__":
    main()
