"""Compares `prequel check` with the compiler, on a random sample of the kernel's own drivers.

A case is a one-file driver of the old release that compiles on the old headers, broken on the new
ones or not. The compiler's issues are those that gcc-reduce finds in its messages. It runs with
-fsyntax-only, so it misses only what optimisation finds, such as a failed BUILD_BUG_ON.

Two issues are the same if they have one symbol, or share a line. A missing header ends a
compilation, so in such a driver only that issue is judged. Exports are not judged, since nothing
is linked.
"""

import argparse
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import prequel
from kernel_drivers import (
    Compiler,
    argument_parser,
    candidates,
    folder_for,
    stops_build,
    write_driver,
)
from measure import print_table
from prequel.models.reduce import Issue


def cases(arguments: argparse.Namespace, keep: Path) -> Iterator[Path]:
    """The folders of the drivers that compile on the old kernel, each with its log on the new."""
    old, new = (Compiler.of(headers) for headers in arguments.headers)
    old_tag, new_tag = arguments.tags
    for path, text in candidates(arguments.repo, old_tag, new_tag, arguments.seed):
        folder = folder_for(path, keep)
        if not (folder / "verdict").exists():
            write_driver(folder, text)
            verdict = "no case"
            if old.compile(folder).returncode == 0:
                compiled = new.compile(folder)
                (folder / "log").write_bytes(compiled.stderr)
                verdict = "fails" if compiled.returncode else "builds"
            (folder / "verdict").write_text(verdict)
        if (folder / "log").exists():
            yield folder


def is_same(left: Issue, right: Issue) -> bool:
    lines = {place["line"] for place in left["locations"]}
    return left["symbol"] == right["symbol"] or any(
        it["line"] in lines for it in right["locations"]
    )


def judged(foreseen: list[Issue], real: list[Issue]) -> list[Issue]:
    headers = {issue["symbol"] for issue in real if issue["kind"] == "missing-header"}
    if headers:
        return [issue for issue in foreseen if issue["symbol"] in headers]
    return [issue for issue in foreseen if not issue["kind"].startswith("modpost-")]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--drivers", type=int, default=200)
    parser.add_argument("--keep", type=Path, help="keeps the compiler's logs for the next run")
    arguments = parser.parse_args()
    old, new = map(str, arguments.headers)
    tallies: dict[str, list[bool]] = {}

    def count(measure: str, holds: bool, folder: Path, issue: Issue | None = None) -> None:
        tallies.setdefault(measure, []).append(holds)
        if not holds:
            print(f"not so: {measure}: {folder.name}", issue["summary"] if issue else "")

    with tempfile.TemporaryDirectory() as scratch:
        keep = (arguments.keep or Path(scratch)).resolve()
        for folder in islice(cases(arguments, keep), arguments.drivers):
            log = (folder / "log").read_bytes()
            real = prequel.reduce_log(log, source=folder)["issues"] if log else []
            [outlook] = prequel.check(source=folder, from_revision=old, to_revisions=[new])[
                "kernels"
            ]
            foreseen = judged([*outlook["issues"], *outlook["unsure"]], real)
            is_broken = any(map(stops_build, foreseen))
            if (folder / "verdict").read_text() == "fails":
                count("Broken drivers foreseen", is_broken, folder)
            else:
                count("Sound drivers passed", not is_broken, folder)
            for issue in real:
                is_found = any(is_same(issue, it) for it in foreseen)
                count("Compiler's issues found", is_found, folder, issue)
                if is_found:
                    is_named = any(issue["symbol"] == it["symbol"] for it in foreseen)
                    count("Of those, under the same symbol", is_named, folder, issue)
            for issue in foreseen:
                is_real = any(is_same(issue, it) for it in real)
                count("Reported issues that are real", is_real, folder, issue)
    rows = [
        (name, sum(all_), len(all_), f"{sum(all_) / len(all_):.1%}")
        for name, all_ in tallies.items()
    ]
    print_table(("Measure", "Count", "Of", "Share"), sorted(rows))


if __name__ == "__main__":
    main()
