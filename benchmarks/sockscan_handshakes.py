"""Sets sockscan's verdicts on generated programs beside what real handshakes make of them.

Usage: python benchmarks/sockscan_handshakes.py SEED [COUNT]
"""

import importlib
import sys
import tempfile
from pathlib import Path
from typing import Any

from measure import print_table

COUNT = 2000


def row(name: str, results: list[Any]) -> tuple[str, int, int, str, str, int]:
    sound = [it for it in results if it.is_sound()]
    unsound = [it for it in results if it.is_unsound()]
    return (
        name,
        len(results),
        sum(it.is_falsely_checked() for it in results),
        f"{sum(it.is_checked() for it in sound)} of {len(sound)}",
        f"{sum(it.has_finding() for it in unsound)} of {len(unsound)}",
        sum(it.has_finding() for it in results if it.by_default == {"good"}),
    )


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    judge, programs = (
        importlib.import_module(f"support.handshakes.{name}") for name in ("judge", "programs")
    )
    generated = programs.generate(int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else COUNT)
    with tempfile.TemporaryDirectory() as scratch:
        results = judge.judge(generated, Path(scratch))
    libraries = sorted({it.program.library for it in results})
    rows = [row(name, [it for it in results if it.program.library == name]) for name in libraries]
    header = ("Library", "Programs", "Falsely checked", "Sound, and checked")
    print_table((*header, "Unsound, with a finding", "False alarms"), [*rows, row("All", results)])


if __name__ == "__main__":
    main()
