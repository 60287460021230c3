"""Replays each recipe on the kernel's own drivers that its change broke.

A case is a one-file driver that mentions the recipe's API, compiles on the old headers, and has an
issue about that API on the new ones. It is ported with --compat, with its own later version hidden.
The compiler runs with -fsyntax-only.
"""

import argparse
import re
import tempfile
import tomllib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import prequel
from kernel_drivers import Compiler, argument_parser, candidates, port_in_place, write_driver
from measure import print_table

RECIPES = Path(__file__).parents[1] / "fix" / "recipes"


def recipe_apis() -> Iterator[str]:
    for file in sorted(RECIPES.glob("*.toml")):
        for migration in tomllib.loads(file.read_text())["migration"]:
            yield migration["api"].removeprefix("struct ")


class Replay:
    def __init__(self, arguments: argparse.Namespace, scratch: Path) -> None:
        self.arguments, self.scratch = arguments, scratch
        self.old, self.new = (Compiler.of(headers) for headers in arguments.headers)
        old_tag, new_tag = arguments.tags
        self.drivers = dict(candidates(arguments.repo, old_tag, new_tag, arguments.seed))

    def broken_by(self, api: str, paths: list[str]) -> list[str]:
        """Those of the drivers that the API breaks. A forecast is far quicker than compiling."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        for number, path in enumerate(paths):
            (folder / f"{number}.c").write_bytes(self.drivers[path])
        (folder / "Kbuild").write_text("".join(f"obj-m += {it}.o\n" for it in range(len(paths))))
        old, new = map(str, self.arguments.headers)
        [outlook] = prequel.check(source=folder, from_revision=old, to_revisions=[new])["kernels"]
        files = {
            place["file"]
            for issue in outlook["issues"]
            if ".".join(filter(None, (issue["container"], issue["symbol"]))) == api
            for place in issue["locations"]
        }
        return [path for number, path in enumerate(paths) if f"{number}.c" in files]

    def outcome(self, api: str, path: str) -> tuple[bool, bool, bool] | None:
        """Whether the API's issue is fixed, by the recipe, and the driver builds on both."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        write_driver(folder, self.drivers[path])
        if self.old.compile(folder).returncode:
            return None
        report = port_in_place(folder, path, self.arguments, self.new)
        fixes = [issue["fix"] for issue in report["issues"] if issue["fix"]]
        own = next((fix for fix in fixes if fix["id"] == api), None)
        if own is None:
            return None
        builds = all(it.compile(folder).returncode == 0 for it in (self.old, self.new))
        for fix in fixes:
            if fix["reason"]:
                print(f"{api}: {path}: {fix['id']}: {fix['reason']}", flush=True)
        return own["reason"] is None, "recipe" in (own["basis"] or ""), builds

    def row(self, api: str) -> tuple[object, ...]:
        tag, _, name = api.rpartition(".")
        pattern = re.compile(((r"[.>]" if tag else r"\b") + name + r"\b").encode())
        users = [
            it
            for it, text in self.drivers.items()
            if name.encode() in text and pattern.search(text)
        ]
        # A member's name may be common, so the drivers that also name its struct come first.
        users.sort(key=lambda path: tag.encode() not in self.drivers[path])
        broken = self.broken_by(api, users[: 3 * self.arguments.drivers]) if users else []
        outcomes = (self.outcome(api, path) for path in broken)
        found = list(islice(filter(None, outcomes), self.arguments.drivers))
        return (api, len(found), *map(sum, zip(*found, strict=True)))


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--drivers", type=int, default=5, help="the most for one recipe")
    parser.add_argument("--only", default="", help="a regular expression for the APIs")
    arguments = parser.parse_args()
    apis = [api for api in recipe_apis() if re.search(arguments.only, api)]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        rows = [row for row in pool.map(Replay(arguments, Path(scratch)).row, apis) if row[1]]
    print_table(("API", "Drivers", "Fixed", "By the recipe", "Build on both"), rows)


if __name__ == "__main__":
    main()
