"""Times sockscan against flawfinder, and watches its memory as the number of packages grows.

Usage: python benchmarks/sockscan_speed.py FOLDER    (each folder in FOLDER is one package)
"""

import sys
import tempfile
from pathlib import Path

from measure import measure, median_run, print_table

MEBIBYTE = 1 << 20
COPIES = (1, 2, 4)


def compare_speed(packages: list[Path]) -> None:
    # flawfinder sets nothing apart, so neither does sockscan here.
    ours = median_run(3, "sockscan", "--all-code", "--format", "json", *packages)
    peer = measure(
        "env", "PYTHONIOENCODING=utf-8", "flawfinder", "--quiet", "--dataonly", *packages
    )
    print_table(
        ("Seconds", "sockscan", "flawfinder", "Ratio"),
        (
            (name, f"{own:.2f}", f"{other:.2f}", f"{other / own:.1f}")
            for name, own, other in (("CPU", ours.cpu, peer.cpu), ("Wall", ours.wall, peer.wall))
        ),
    )


def watch_memory(packages: list[Path]) -> None:
    """The same packages again under other names, so that the largest stays the same."""
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        links = []
        for copy in range(max(COPIES)):
            for package in packages:
                links.append(Path(scratch, f"{package.name}.{copy}"))
                links[-1].symlink_to(package.resolve())
        for copies in COPIES:
            cost = measure("sockscan", "--format", "csv", *links[: copies * len(packages)])
            rows.append((copies * len(packages), round(cost.memory / MEBIBYTE)))
    print_table(("Packages", "Peak MiB"), rows)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    packages = sorted(path for path in Path(sys.argv[1]).iterdir() if path.is_dir())
    compare_speed(packages)
    watch_memory(packages)


if __name__ == "__main__":
    main()
