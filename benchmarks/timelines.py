"""Draws names that drivers use, and checks all that their timelines state against `git grep`.

A name is a function that is called, a struct's tag, a member, a constant or an included header. It
must be in drivers of at least two folders, among random ones from every release, which leaves out
most drivers' own names. Each such name is as likely as any other. Few of them were ever removed, so
`--hard` draws from those that no public header of the newest commit has.
"""

import argparse
import random
import re
from collections import Counter, defaultdict
from pathlib import Path

import prequel
from measure import print_table
from timeline.grep import History
from timeline.statements import judge

FILES_PER_RELEASE = 40
NOT_FUNCTIONS = {"if", "for", "while", "switch", "return", "sizeof", "defined", "int", "void"}
NAME = re.compile(
    r"< ([\w/.-]+\.h) >| ([A-Za-z_]\w*)(?= \( )"
    r"|(?:struct|- >|\.) ([A-Za-z_]\w*)| ([A-Z][A-Z\d_]{2,})\b"
)


def draw(history: History, count: int, seed: int, avoid: set[str]) -> dict[str, str]:
    """Names, each with a release in which a driver uses it."""
    chance = random.Random(seed)
    folders, releases = defaultdict(set), defaultdict(list)
    for release in history.releases:
        paths = history.git("ls-tree", "-r", "--name-only", release, "drivers").splitlines()
        sources = [path for path in paths if path.endswith(".c")]
        for path in chance.sample(sources, min(FILES_PER_RELEASE, len(sources))):
            for name in set(map("".join, NAME.findall(history.code(release, path)))):
                folders[name].add(path.split("/")[1])
                releases[name].append(release)
    shared = sorted(
        name for name in folders.keys() - NOT_FUNCTIONS - avoid if len(folders[name]) > 1
    )
    return {name: chance.choice(releases[name]) for name in chance.sample(shared, count)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", type=Path)
    parser.add_argument("--index", type=Path)
    parser.add_argument("--names", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--hard", action="store_true", help="only names in no public header now")
    options = parser.parse_args()

    history, repository = History(options.repo), prequel.Repository(options.repo, options.index)
    avoid = history.public_words() if options.hard else set()
    drawn = draw(history, options.names, options.seed, avoid)
    history.want(drawn)
    states, statements, names = Counter[str](), Counter[bool](), Counter[bool]()
    for name, release in drawn.items():
        timeline = prequel.symbol(repository, name)
        verdicts = list(judge(history, timeline, release))
        for told in (told for told, is_true in verdicts if not is_true):
            print(f"{name} (drawn from {release}): not borne out: {told}", flush=True)
        states[timeline["state"]] += 1
        statements.update(is_true for _, is_true in verdicts)
        names[all(is_true for _, is_true in verdicts)] += 1
    print()
    print_table(["State", "Names"], states.most_common())
    counts = {"Statements": statements, "Names, with all their statements": names}
    rows = [
        (what, f"{it[True]} of {it.total()}", f"{it[True] / it.total():.1%}")
        for what, it in counts.items()
    ]
    print_table(["", "True", "Share"], rows)


if __name__ == "__main__":
    main()
