"""Prequel beside `mkid` and `lid`: on one tree, and on the postings of a range.

python benchmarks/idutils.py LINUX --range v3.0..v3.1
"""

import argparse
import tempfile
from pathlib import Path

from measure import Cost, measure, median_run, print_table

RUNS = 5


def row(work: str, command: str, cost: Cost, files: list[Path] | None = None) -> tuple[str, ...]:
    size = f"{sum(file.stat().st_size for file in files) / 1e6:.0f} MB" if files else ""
    return work, f"`{command}`", f"{cost.wall:.2f} s", f"{cost.cpu:.2f} s", size


def on_a_tree(repo: Path, revision: str, token: str, folder: Path) -> list[tuple[str, ...]]:
    archive, tree = folder / "tree.tar", folder / "tree"
    tree.mkdir()
    measure("git", "-C", repo, "archive", "--output", archive, revision, "*.c", "*.h")
    measure("tar", "--extract", "--file", archive, cwd=tree)
    made = measure("mkid", cwd=tree)
    theirs = median_run(RUNS, "lid", "--result=grep", token, cwd=tree)
    ours = median_run(RUNS, "prequel", "idutils", "--uses", token, cwd=tree)
    return [
        row(f"Index the tree of {revision}", "mkid", made, [tree / "ID"]),
        row(f"Uses of `{token}`", "lid --result=grep", theirs),
        row(f"Uses of `{token}`", "prequel idutils --uses", ours),
    ]


def on_a_range(repo: Path, commits: str, token: str, folder: Path) -> list[tuple[str, ...]]:
    index, out = folder / "index.db", folder / "exported"
    place = ("--repo", repo, "--index", index)
    built = measure("prequel", "index", *place, "--range", commits)
    exported = measure("prequel", "idutils", *place, "--range", commits, "--export", out)
    theirs = median_run(RUNS, "lid", "--file", "removed.id", token, cwd=out)
    query = folder / "removed.pql"
    query.write_text(f"@@\n@@\n- {token}\n")
    ours = median_run(RUNS, "prequel", "query", query, *place, "--range", commits, "--json")
    return [
        row(f"Index {commits}", "prequel index", built, [index]),
        row("Export its postings", "prequel idutils --export", exported, list(out.iterdir())),
        row(f"Changes that remove `{token}`", "lid", theirs),
        row("The best of those, matched and ranked", "prequel query", ours),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", type=Path)
    parser.add_argument("--range", required=True, metavar="A..B")
    parser.add_argument("--token", default="kmalloc")
    arguments = parser.parse_args()
    repo, tip = arguments.repo.resolve(), arguments.range.rpartition("..")[2] or "HEAD"
    with tempfile.TemporaryDirectory() as folder:
        rows = on_a_tree(repo, tip, arguments.token, Path(folder))
        rows += on_a_range(repo, arguments.range, arguments.token, Path(folder))
    print_table(("Work", "Command", "Wall", "CPU", "Size"), rows)


if __name__ == "__main__":
    main()
