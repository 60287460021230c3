"""Compares the native matcher with Coccinelle's spatch: their sites, and their CPU time."""

import argparse
import random
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from differential.causes import Causes
from differential.sites import Sample, Search, read_patterns
from measure import print_table


@dataclass(frozen=True)
class Disagreement:
    engine: str
    """The one that has the site."""
    cause: str
    pattern: str
    place: str


@dataclass(frozen=True)
class Comparison:
    searches: dict[str, tuple[Search, Search]]
    """For each pattern, the native search and spatch's."""
    disagreements: list[Disagreement]


def compare(files: Sequence[Path]) -> Comparison:
    comparison = Comparison({}, [])
    with tempfile.TemporaryDirectory() as scratch:
        sample = Sample(files, Path(scratch))
        causes = Causes(sample)
        for pattern in read_patterns():
            native, spatch = sample.native(pattern), sample.spatch(pattern)
            comparison.searches[pattern.name] = native, spatch
            for site in sorted(native.sites ^ spatch.sites):
                if site in native.sites:
                    engine, cause = "native", causes.of_native_site(pattern, site)
                else:
                    engine, cause = "spatch", causes.of_spatch_site(pattern, site)
                place = f"{sample.origins[site.file]}:{site.line}:{site.column}"
                comparison.disagreements.append(Disagreement(engine, cause, pattern.name, place))
    return comparison


def summary(label: str, pairs: Sequence[tuple[Search, Search]]) -> list[str]:
    shared = sum(len(native.sites & spatch.sites) for native, spatch in pairs)
    every = sum(len(native.sites | spatch.sites) for native, spatch in pairs)
    native_cpu, spatch_cpu = (sum(pair[engine].cpu for pair in pairs) for engine in (0, 1))
    agreement = f"{shared / every:.2%}" if every else "-"
    times = [f"{native_cpu:.2f}", f"{spatch_cpu:.2f}", f"{spatch_cpu / native_cpu:.0f}"]
    return [label, f"{every:,}", agreement, *times]


def report(comparison: Comparison) -> None:
    rows = [summary(name, [pair]) for name, pair in comparison.searches.items()]
    rows.append(summary("all", list(comparison.searches.values())))
    print_table(["Pattern", "Sites", "Agreement", "Native CPU s", "spatch CPU s", "Ratio"], rows)
    counts = Counter((found.engine, found.cause) for found in comparison.disagreements)
    print_table(["Only in", "Cause", "Sites"], [(*key, n) for key, n in counts.most_common()])
    for found in comparison.disagreements:
        print(f"{found.place}: {found.pattern}: only {found.engine}: {found.cause}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a tree of C files, such as Linux's drivers/")
    parser.add_argument("--files", type=int, default=100, help="how many .c files to draw")
    parser.add_argument("--seed", type=int, default=0, help="for the draw")
    options = parser.parse_args()
    files = sorted(options.folder.rglob("*.c"))
    if not files:
        parser.error(f"{options.folder} holds no .c file")
    files = random.Random(options.seed).sample(files, min(options.files, len(files)))
    print(f"{len(files)} files, {sum(file.stat().st_size for file in files):,} bytes\n")
    report(compare(files))


if __name__ == "__main__":
    main()
