"""Ports the examples of the recipes, and boots each before and after. They must say the same.

tests/recipes/examples has a folder for each pair of kernels. Its files are ported as one driver and
share their boots. A file named `*.unrun.c` needs hardware, and is only ported and compiled.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from prequel.models.boot import Boot
from prequel.models.port import PortReport

ROOT = Path(__file__).resolve().parents[1]
RECIPES = ROOT / "fix/recipes"
PROVED = RECIPES / "proved.txt"
EXAMPLES = ROOT / "tests/recipes/examples"
PROVED_HEADING = (
    "# The ways that ran in an example, each after its API. No other recipe is `exact`.\n"
    "# Written by `python scripts/recipe_examples.py --record`.\n"
)
# An error path may warn on purpose, and does so on both kernels.
HARMLESS_NOTE = "The old kernel already reports"


class Way(NamedTuple):
    api: str
    id: str


@dataclass
class Result:
    ran: set[Way] = field(default_factory=set)
    compiled: set[Way] = field(default_factory=set)
    """Each has the recipes' ways that were used."""
    problems: list[str] = field(default_factory=list)


def recipe_apis() -> dict[str, str]:
    """Each API that has a recipe, with the name of that recipe's file."""
    files = {path.stem: tomllib.loads(path.read_text()) for path in RECIPES.glob("*.toml")}
    return {it["api"]: name for name, file in files.items() for it in file["migration"]}


def proved() -> set[Way]:
    lines = PROVED.read_text().splitlines()
    return {Way(*line.split("\t")) for line in lines if not line.startswith("#")}


def apis_of(ways: set[Way]) -> set[str]:
    return {way.api for way in ways}


def pairs() -> list[str]:
    return sorted(path.name for path in EXAMPLES.iterdir() if path.is_dir())


def run_pair(pair: str, only: str = "") -> Result:
    """`pair` names a folder of examples, and `only` is a pattern for their names."""
    files = sorted(path for path in (EXAMPLES / pair).glob("*.c") if re.search(only, path.name))
    running = [file for file in files if not _is_unrun(file)]
    result = Result()
    for driver in filter(None, [running, *([file] for file in files if _is_unrun(file))]):
        with tempfile.TemporaryDirectory() as scratch:
            lay_out(driver, Path(scratch))
            _port(pair, Path(scratch), driver is running, result)
    return result


def lay_out(files: Sequence[Path], folder: Path) -> None:
    """Make one driver of these examples."""
    shutil.copy(EXAMPLES / "example.h", folder)
    lines = []
    for file in files:
        for header in re.findall(r'#include "(.*)"', file.read_text()):
            shutil.copy(EXAMPLES / header, folder)
        name = "example_" + file.name.partition(".")[0].replace("-", "_")
        shutil.copy(file, folder / f"{name}.c")
        lines.append(f"obj-m += {name}.o\n")
        if flags := re.match(r"// flags: (.*)", file.read_text()):
            lines.append(f"CFLAGS_{name}.o += {flags[1]}\n")
        if file.with_suffix(".toml").exists():
            shutil.copy(file.with_suffix(".toml"), folder / "prequel.toml")
    (folder / "Kbuild").write_text("".join(lines))


def _is_unrun(file: Path) -> bool:
    return file.name.endswith(".unrun.c")


def _port(pair: str, folder: Path, boots: bool, result: Result) -> None:
    old, new = pair.split("-")
    command = [str(Path(sys.executable).with_name("prequel")), "port", "--from", old, "--to", new]
    command += ["--no-sources", "--no-compat", "--no-save", "--json"]
    command += ["--boot"] if boots else []
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        result.problems.append(done.stderr.strip())
        return
    report: PortReport = json.loads(done.stdout)
    problems = [
        *_porting_problems(report),
        *(_boot_problems(report["boots"][0], folder) if boots else ()),
    ]
    result.problems += problems
    used = (it["fix"] for it in report["issues"] if "recipe" in (it["fix"].get("basis") or ""))
    apis = {re.sub(r"^struct |^-W|[<>]", "", api): api for api in recipe_apis()}
    ids = ((fix["id"].removeprefix("unreported:"), fix["way"] or "") for fix in used)
    ways = {Way(apis[name], way) for name, way in ids if name in apis}
    if not problems:
        (result.ran if boots else result.compiled).update(ways)


def _porting_problems(report: PortReport) -> Iterator[str]:
    for issue in report["issues"]:
        if issue["fix"]["status"] == "refused":
            yield f"{issue['symbol']} is not fixed: {issue['fix']['reason']}"
    if not report["patch"]["builds"]:
        yield "the ported examples do not build"


def _boot_problems(boot: Boot, folder: Path) -> Iterator[str]:
    yield from boot["differences"]
    yield from filter(None, [boot["reason"]])
    yield from (note for note in boot["notes"] if not note.startswith(HARMLESS_NOTE))
    # The compatibility header also has paths for a lack of memory, which no example brings about.
    for place in (
        boot["coverage"]["not_run"] if boot["coverage"] and not boot["differences"] else ()
    ):
        file = folder / place["file"]
        if file.suffix == ".c" and "// unreached:" not in file.read_text():
            yield f"line {place['line']} of the ported {place['file']} never ran"


def _counts(result: Result) -> str:
    ran = apis_of(result.ran)
    return f"{len(ran)} ran, {len(apis_of(result.compiled) - ran)} only compiled"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", nargs="*", metavar="PAIR", help=f"of {', '.join(pairs())}")
    parser.add_argument("--only", default="", metavar="PATTERN", help="picks examples by name")
    parser.add_argument("--record", action="store_true", help=f"add what ran to {PROVED.name}")
    arguments = parser.parse_args()
    if unknown := set(arguments.pairs) - set(pairs()):
        parser.error(f"there are no examples for {min(unknown)}")
    total = Result()
    for pair in arguments.pairs or pairs():
        result = run_pair(pair, arguments.only)
        print(f"{pair}: {_counts(result)}")
        print("".join(f"  {problem}\n" for problem in result.problems), end="", flush=True)
        total.ran |= result.ran
        total.compiled |= result.compiled
        total.problems += result.problems
    is_whole = not (arguments.pairs or arguments.only or total.problems)
    if is_whole:
        unused = sorted(set(recipe_apis()) - apis_of(total.ran | total.compiled))
        print(f"In all: {_counts(total)}")
        print(f"Fixed in another way, or in no example: {', '.join(unused) or 'none'}")
    if arguments.record:
        kept = total.ran | (set() if is_whole else proved())
        PROVED.write_text(PROVED_HEADING + "".join(f"{it.api}\t{it.id}\n" for it in sorted(kept)))
    sys.exit(bool(total.problems))


if __name__ == "__main__":
    main()
