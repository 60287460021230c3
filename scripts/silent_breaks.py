"""Lists the entries that nearly all of the kernel's own tables gained between releases.

    python scripts/silent_breaks.py linux-6.1.tar.xz linux-6.12.tar.xz [LATER...]

A table without such an entry still compiles, so each row is a break that no compiler reports,
until the kernel's code shows otherwise. Those that are real become `unreported` recipes.
"""

import argparse
import re
import tarfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

FOLDERS = ("drivers/", "fs/", "net/", "sound/", "crypto/", "security/", "block/")
TABLE = re.compile(rb"struct (\w+) (\w+)(?: \w+)? = \{\n(.*?)\n\};", re.DOTALL)
ENTRY = re.compile(rb"^\t\.(\w+)\s*=\s*([^,\n]*)", re.MULTILINE)
FEWEST_FILES = 5
NEARLY_ALL = 0.8


class Table(NamedTuple):
    struct: str
    path: str
    name: str


Tables = dict[Table, dict[str, str]]


def tables_in(archive: Path) -> Tables:
    found: Tables = {}
    with tarfile.open(archive, "r|*") as files:
        for member in files:
            path = member.name.partition("/")[2]
            is_wanted = member.isfile() and path.endswith(".c") and path.startswith(FOLDERS)
            if is_wanted and (file := files.extractfile(member)):
                for struct, name, body in TABLE.findall(file.read()):
                    entries = {
                        key.decode(): it.decode("latin-1") for key, it in ENTRY.findall(body)
                    }
                    found[Table(struct.decode(), path, name.decode())] = entries
    return found


def gains(old: Tables, new: Tables) -> Iterator[str]:
    """For each member, the widest group of tables in which nearly all that lacked it gained it."""
    in_use = {(table.struct, member) for table, entries in new.items() for member in entries}
    groups: dict[tuple[str, str], list[Table]] = defaultdict(list)
    for table in old.keys() & new.keys():
        # A table that lost a member altogether no longer compiles, and so is no silent break.
        if all((table.struct, member) in in_use for member in old[table]):
            traits = ["any", *(f".{member}" for member in old[table])]
            for trait in [*traits, *(f".{key} = {value}" for key, value in old[table].items())]:
                groups[table.struct, trait].append(table)
    seen = set()
    for (struct, trait), tables in sorted(groups.items(), key=lambda group: -len(group[1])):
        if len(tables) < FEWEST_FILES:
            break
        gained = Counter(member for it in tables for member in new[it].keys() - old[it].keys())
        for member, count in gained.items():
            lacking = [table for table in tables if member not in old[table]]
            is_common = len({table.path for table in lacking}) >= FEWEST_FILES
            if is_common and count >= NEARLY_ALL * len(lacking) and (struct, member) not in seen:
                seen.add((struct, member))
                [(value, _)] = Counter(new[it].get(member) for it in lacking).most_common(1)
                yield f"{count} of {len(lacking)} {struct} with {trait}: .{member} = {value}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archives", type=Path, nargs="+")
    archives = parser.parse_args().archives
    for (first, old), (second, new) in pairwise((path, tables_in(path)) for path in archives):
        print(f"{first.name} to {second.name}", *gains(old, new), sep="\n  ", flush=True)


if __name__ == "__main__":
    main()
