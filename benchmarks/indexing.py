"""Indexing against `git log -p`, and what it costs at two sizes of history.

python benchmarks/indexing.py speed LINUX --range v2.6.32..v3.1
python benchmarks/indexing.py scale LINUX
python benchmarks/indexing.py update LINUX
python benchmarks/indexing.py interrupt LINUX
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

from measure import Cost, measure, print_table

MAINLINE_COMMITS = 1_400_000
# Batches bound the rest of memory; only reading the commit graph grows with history.
GRAPH_BYTES_A_COMMIT = 150
UPDATE_SIZES = (100, 1_000, 10_000)
INTERRUPT_AFTER_SECONDS = (1, 3, 7, 13, 21)

MOST_OF_GIT_TIME = 0.75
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


def speed(repo: Path, commits: str, folder: Path) -> bool:
    git(repo, "rev-list", "--count", "--objects", commits)  # Neither side pays for a cold disk.
    peer = measure("git", "-C", repo, "log", "-p", commits)
    ours, status = index(repo, folder / "index.db", commits)
    print(f"{commits}: {status['commits']:,} commits, {status['bytes'] / 1e6:.0f} MB of index\n")
    print_table(
        ("Command", "Wall", "CPU", "Wall time against git"),
        [
            (name, f"{cost.wall:.1f} s", f"{cost.cpu:.1f} s", f"{cost.wall / peer.wall:.2f}")
            for name, cost in (("`git log -p`", peer), ("`prequel index`", ours))
        ],
    )
    return ours.wall <= MOST_OF_GIT_TIME * peer.wall


def scale(repo: Path, commits: str, folder: Path) -> bool:
    total = count(repo, commits)
    early = clone_ending_at(repo, ancestor_with(repo, total // 10), folder / "early.git")
    small, small_status = index(early, folder / "small.db", "HEAD")
    whole, status = index(repo, folder / "whole.db", commits)
    growth = MAINLINE_COMMITS / total
    memory = whole.memory + GRAPH_BYTES_A_COMMIT * (MAINLINE_COMMITS - total)
    projected = Cost(whole.wall * growth, whole.cpu * growth, memory, b"")
    print_table(
        ("Commits", "Wall", "CPU", "Memory", "Index", "A commit"),
        [
            scale_row(small, small_status["commits"], small_status["bytes"]),
            scale_row(whole, total, status["bytes"]),
            scale_row(projected, MAINLINE_COMMITS, round(status["bytes"] * growth), " (projected)"),
        ],
    )
    return whole.memory <= MOST_MEMORY and status["bytes"] <= MOST_BYTES_A_COMMIT * total


def scale_row(cost: Cost, commits: int, size: int, note: str = "") -> tuple[str, ...]:
    return (
        f"{commits:,}{note}",
        f"{cost.wall:,.0f} s",
        f"{cost.cpu:,.0f} s",
        f"{cost.memory / 1e6:,.0f} MB",
        f"{size / 1e6:,.0f} MB",
        f"{size / commits:,.0f} B",
    )


def update(repo: Path, commits: str, folder: Path) -> bool:
    """Indexes all but the newest commits, then adds those in steps of growing size."""
    file, reached = folder / "index.db", count(repo, commits) - 2 * sum(UPDATE_SIZES)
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
    benchmarks = {run.__name__: run for run in (speed, scale, update, interrupt)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("repo", type=Path)
    parser.add_argument("--range", default="HEAD", help="for speed and interrupt")
    arguments = parser.parse_args()
    commits = arguments.range if arguments.benchmark in ("speed", "interrupt") else "HEAD"
    with tempfile.TemporaryDirectory() as folder:
        if not benchmarks[arguments.benchmark](arguments.repo, commits, Path(folder)):
            sys.exit("the target is missed")


if __name__ == "__main__":
    main()
