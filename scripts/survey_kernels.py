"""Writes the table of facts in fix/facts from the headers of consecutive releases of Linux.

Only the releases after the first kernel are written. What was added to a fact by hand is kept, and
so is a whole fact that has evidence of its own. Rebuild before and after a run.
"""

import argparse
import json
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from prequel._library.facts import Step, release_before, table
from prequel._library.installed import series_numbers, series_of
from prequel._native import facts as native
from prequel.models.facts import Fact

FIX = Path(__file__).parents[1] / "fix"
# With fewer users among the kernel's own C files, an API is unlikely to be in a module.
USERS_OF_A_BREAK = 4
# A file counts if it has the two names anywhere, so members seem to have more users than they do.
USERS_OF_A_MEMBER = 10
USERS_OF_AN_ARRIVAL = 20
# The uses of a header cannot be counted.
COMMON_HEADER = re.compile(r"<(asm|drm|linux|media|net|scsi)/[^/]+>")
OLDEST_BREAK = (5, 11)


class File(NamedTuple):
    release: str
    or_earlier: bool


def surveyed(kernels: Sequence[str]) -> Iterator[tuple[File, str, dict[str, Fact]]]:
    versions = [str(native.forms(kernel, [])[0]) for kernel in kernels]
    for (older, was), (newer, now) in pairwise(zip(kernels, versions, strict=True)):
        (major, minor), following = series_numbers(was), series_numbers(now)
        is_next = following in ((major, minor + 1), (major + 1, 0))
        evidence = f"The headers of Linux {was} and {now}."
        yield File(series_of(now), not is_next), evidence, native.survey(older, newer)


def already_there(kernel: str, names: Sequence[str]) -> tuple[File, str, dict[str, Fact]]:
    version, forms = native.forms(kernel, names)
    added = Fact(change="added", now=None, replacement=None, commit=None, evidence=None)
    facts = {name: added for name, form in zip(names, forms, strict=True) if form}
    return File(series_of(str(version)), True), f"The headers of Linux {version}.", facts


def recipes() -> list[dict[str, Any]]:
    files = (tomllib.loads(file.read_text()) for file in (FIX / "recipes").glob("*.toml"))
    return [migration for file in files for migration in file["migration"]]


def replacements() -> set[str]:
    names = [step.fact["replacement"] for steps in table().values() for step in steps]
    names += [way.get("replacement") for recipe in recipes() for way in recipe.get("way", [])]
    return {f"<{name}>" if name.endswith(".h") else name for name in filter(None, names)}


def much_used(found: Mapping[File, Mapping[str, Fact]], sources: Sequence[str]) -> set[str]:
    needed: dict[str, int] = {}
    for file, facts in found.items():
        if series_numbers(file.release) >= OLDEST_BREAK:
            for api, fact in facts.items():
                is_member = "." in api
                if api.startswith("<"):
                    needed |= {api: 0} if COMMON_HEADER.fullmatch(api) else {}
                elif fact["change"] != "added":
                    needed[api] = USERS_OF_A_MEMBER if is_member else USERS_OF_A_BREAK
                elif not is_member:
                    needed.setdefault(api, USERS_OF_AN_ARRIVAL)
    counts = zip(*(native.users(source, list(needed)) for source in sources), strict=True)
    return {api for api, own in zip(needed, counts, strict=True) if max(own) >= needed[api]}


def with_handwork(
    found: Mapping[File, Mapping[str, Fact]], chosen: set[str]
) -> dict[File, dict[str, Fact]]:
    files = {
        file: {api: fact for api, fact in facts.items() if api in chosen}
        for file, facts in found.items()
    }
    for step in (step for steps in table().values() for step in steps):
        file = File(step.release, step.or_earlier)
        if own := files.get(file, {}).get(step.api):
            files[file][step.api] = step.fact | {"change": own["change"], "now": own["now"]}
        elif step.fact["evidence"]:
            _drop_surveyed(files, step)
            files.setdefault(file, {})[step.api] = step.fact
    return files


def _drop_surveyed(files: Mapping[File, dict[str, Fact]], step: Step) -> None:
    """The kernels showed the same change vaguely, or early in a stable update."""
    before = release_before(step.series)
    for file, facts in files.items():
        gap = (file.release, release_before(series_numbers(file.release)))
        is_near = step.release in gap if file.or_earlier else file.release == before
        if is_near and step.api in facts and facts[step.api]["change"] == step.fact["change"]:
            del facts[step.api]


def inline(value: Any) -> str:
    if not isinstance(value, Mapping):
        return json.dumps(value, ensure_ascii=False)
    return f"{{ {', '.join(f'{key} = {inline(it)}' for key, it in value.items() if it)} }}"


def write(file: File, evidence: str, facts: Mapping[str, Fact]) -> None:
    lines = [f'release = "{file.release}"', *["or_earlier = true"] * file.or_earlier]
    lines += [f"evidence = {inline(evidence)}", "", "[facts]"]
    lines += [f"{inline(api)} = {inline(facts[api])}" for api in sorted(facts)]
    name = f"{file.release}-or-earlier" if file.or_earlier else file.release
    (FIX / "facts" / f"{name}.toml").write_text("\n".join(lines) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", nargs="+", help="trees, archives or headers, oldest first")
    parser.add_argument("--users", action="append", required=True, help="sources to count uses in")
    parser.add_argument("--api", action="append", default=[], help="take it in, used or not")
    arguments = parser.parse_args()
    successors = replacements()
    surveys = list(surveyed(arguments.kernels))
    base = already_there(arguments.kernels[0], list(successors))
    first, last = (series_numbers(file.release) for file, _, _ in (base, surveys[-1]))
    if all(step.series >= first for steps in table().values() for step in steps):
        surveys.insert(0, base)
    found = {file: facts for file, _, facts in surveys}
    evidence = {file: text for file, text, _ in surveys}
    chosen = {*table(), *successors, *(recipe["api"] for recipe in recipes())}
    chosen |= {*arguments.api, *much_used(found, arguments.users)}
    for path in (FIX / "facts").glob("*.toml"):
        if first < series_numbers(path.name) <= last:
            path.unlink()
    for file, facts in with_handwork(found, chosen).items():
        if file in found or first < series_numbers(file.release) <= last:
            write(file, evidence.get(file, "Each fact names its own."), facts)


if __name__ == "__main__":
    main()
