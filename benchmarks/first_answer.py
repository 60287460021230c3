"""Times a port from an empty cache, beside the same port with --no-sources.

    python benchmarks/first_answer.py FOLDER:OLD:NEW...

OLD and NEW are series such as 6.12, whose headers and source archives must be installed. Nothing
is built, which would add the same to both sides.
"""

import argparse
import json
import os
import tempfile
from pathlib import Path

from measure import Cost, measure, print_table


def cold_port(case: str, *options: str) -> tuple[Cost, int]:
    """Its cost, and the bytes that it left in the cache."""
    folder, old, new = case.rsplit(":", 2)
    port = ("prequel", "port", "--source", folder, "--from", old, "--to", new, "--json")
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        cost = measure(*port, "--no-build", "--no-save", *options, keep_output=True)
        return cost, sum(file.stat().st_size for file in Path(cache).rglob("*"))


def row(case: str) -> list[object]:
    (peer, _), (cost, cached) = cold_port(case, "--no-sources"), cold_port(case)
    without, report = json.loads(peer.output), json.loads(cost.output)
    figures = (peer.wall, cost.wall, cost.wall / peer.wall, cost.cpu / peer.cpu)
    is_same = report["patch"]["diff"] == without["patch"]["diff"]
    return [
        Path(case).name,
        *(f"{it:.2f}" for it in figures),
        cached // 10**6,
        report["evidence"]["level"],
        "yes" if is_same else "no",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="+")
    times = ("`--no-sources` s", "Default s", "Ratio, wall", "Ratio, CPU")
    headings = ("Driver", *times, "Cache MB", "Evidence", "Same patch")
    print_table(headings, map(row, parser.parse_args().cases))


if __name__ == "__main__":
    main()
