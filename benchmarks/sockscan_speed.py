"""Times sockscan against flawfinder, and watches its memory as the number of packages grows.

Usage: python benchmarks/sockscan_speed.py FOLDER    (each folder in FOLDER is one package)
"""

import sys
import tempfile
from pathlib import Path

from measure import measure, median_run, print_table

MEBIBYTE = 1 << 20
COPIES = (1, 2, 4)
SUFFIXES = (".c", ".h", ".cc", ".cpp", ".cxx", ".hpp")


def stage(packages: list[Path], folder: Path) -> list[Path]:
    """Copy the files that both tools read, as UTF-8, since flawfinder stops at anything else."""
    size = 0
    for package in packages:
        (folder / package.name).mkdir()
        for file in package.rglob("*"):
            path = file.relative_to(package.parent)
            hidden = any(part.startswith(".") for part in path.parts)
            if file.suffix in SUFFIXES and file.is_file() and not hidden:
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                text = file.read_bytes().decode(errors="replace")
                size += (folder / path).write_bytes(text.encode())
    print(f"{len(packages)} packages, {size / MEBIBYTE:.0f} MiB of C and C++\n")
    return [folder / package.name for package in packages]


def compare_speed(packages: list[Path]) -> None:
    # flawfinder sets nothing apart, so neither does sockscan here.
    ours = median_run(3, "sockscan", "--all-code", "--format", "json", *packages)
    peer = measure("flawfinder", "--quiet", "--dataonly", *packages)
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
    with tempfile.TemporaryDirectory() as scratch:
        compare_speed(stage(packages, Path(scratch)))
    watch_memory(packages)


if __name__ == "__main__":
    main()
