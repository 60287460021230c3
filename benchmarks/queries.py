"""Times `prequel query` against `git log -G` on the same range of a Linux history.

Usage: python benchmarks/queries.py LINUX_REPO [--range A..B] [--runs N] [--peer-runs N]
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from statistics import median

from measure import Cost, measure, median_run, percentile, print_table
from prequel._library.query import query_examples

# What `git log -G` is asked. Its time goes into diffing, and hardly depends on the word.
PEER_WORDS = ("mc_list", "kmalloc", "init_MUTEX")
# Beside the cookbook: the questions that a failed build raises, about changes of these years.
PORTING = {
    "lock_kernel removed": "@@ @@ - lock_kernel();",
    "set_irq_chip removed": "@@ @@ - set_irq_chip(...)",
    "SPIN_LOCK_UNLOCKED removed": "@@ @@ - SPIN_LOCK_UNLOCKED",
    "struct dev_mc_list removed": "@@ @@ - struct dev_mc_list",
    "smp_lock.h removed": "@@ @@ - #include <linux/smp_lock.h>",
    "sk_sleep member removed": "@@ struct sock *sk; @@ - sk->sk_sleep",
    "get_sb field removed": "@@ expression e; @@ (struct file_system_type){\n- .get_sb = e,\n}",
    "kfifo_alloc argument removed": "@@ expression e; @@ kfifo_alloc(...,\n- e\n, ...)",
}
COMMON = {
    "dev removed": "@@ @@ - dev",
    "dev member removed": "@@ expression e; @@ - e->dev",
    "dev member removed, typed": "@@ struct sk_buff *e; @@ - e->dev",
    "kmalloc removed": "@@ @@ - kmalloc(...)",
    "kmalloc argument changed": "@@ expression e; @@ kmalloc(...,\n- e\n, ...)",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", type=Path)
    parser.add_argument("--range", default="v2.6.32..v3.1")
    parser.add_argument("--runs", type=int, default=3, help="of each query")
    parser.add_argument("--peer-runs", type=int, default=1, choices=range(1, len(PEER_WORDS) + 1))
    arguments = parser.parse_args()
    place = ("--repo", arguments.repo, "--range", arguments.range)
    queries = {example["name"]: example["text"] for example in query_examples()} | PORTING | COMMON

    with tempfile.TemporaryDirectory() as scratch:
        measure("prequel", "index", *place)
        file = Path(scratch) / "query.pql"
        timed = {
            name: time_query(text, file, place, arguments.runs) for name, text in queries.items()
        }

    print("Running git log -G, which takes a minute or more.", file=sys.stderr)
    log = ("git", "-C", arguments.repo, "log", "--format=%H", arguments.range)
    peers = [measure(*log, f"-G{word}") for word in PEER_WORDS[: arguments.peer_runs]]
    report(timed, min(peers, key=lambda cost: cost.wall))


def time_query(text: str, file: Path, place: tuple[object, ...], runs: int) -> tuple[Cost, int]:
    """The cost of the ten best commits, and how many of those there are."""
    file.write_text(text)
    command = ("prequel", "query", file, *place, "--engine", "native", "--json")
    commits = json.loads(measure(*command, keep_output=True).output)["commits"]
    return median_run(runs, *command), len(commits)


def report(timed: dict[str, tuple[Cost, int]], peer: Cost) -> None:
    def row(name: str, wall: float, cpu: float) -> list[str]:
        return [
            name,
            f"{wall:.2f}",
            f"{cpu:.2f}",
            f"{peer.wall / wall:.0f}",
            f"{peer.cpu / cpu:.0f}",
        ]

    headings = ["Query", "Wall s", "CPU s", "Times faster, wall", "Times faster, CPU"]
    rows = [[*row(name, cost.wall, cost.cpu), found] for name, (cost, found) in timed.items()]
    print_table([*headings, "Commits"], rows)

    walls, cpus = zip(*((cost.wall, cost.cpu) for cost, _ in timed.values()), strict=True)
    common = max((timed[name][0] for name in COMMON), key=lambda cost: cost.wall)
    summary = [
        row("`git log -G`", peer.wall, peer.cpu),
        row(f"Median of {len(timed)} queries", median(walls), median(cpus)),
        row("95th percentile", percentile(walls, 0.95), percentile(cpus, 0.95)),
        row("Slowest query", max(walls), max(cpus)),
        row("Slowest on `dev` or `kmalloc`", common.wall, common.cpu),
    ]
    print_table(headings, summary)


if __name__ == "__main__":
    main()
