"""Ranks the changes between two kernels by how many of the kernel's own modules stay broken.

Each module that `check` finds broken is ported without a build, and with its own later version
among the examples, so a change may be harder than it looks here. The top of the list is where a
recipe is needed most.
"""

import json
import subprocess
from collections import Counter, defaultdict
from itertools import chain, islice
from pathlib import Path

import prequel
from kernel_drivers import (
    Compiler,
    argument_parser,
    candidates,
    folder_for,
    stops_build,
    whole_folders,
    write_module,
)
from measure import print_table
from prequel.models.port import PortIssue


def ported(folder: Path, old: Path, new: Path) -> list[PortIssue]:
    forecast = prequel.check(source=folder, from_revision=str(old), to_revisions=[str(new)])
    if not any(map(stops_build, forecast["kernels"][0]["issues"])):
        return []
    command = ["prequel", "port", "--from", str(old), "--to", str(new), "--no-build", "--json"]
    report = subprocess.check_output(command, cwd=folder, stderr=subprocess.DEVNULL)
    (folder / "report.json").write_bytes(report)
    issues: list[PortIssue] = json.loads(report)["issues"]
    return issues


def change_of(issue: PortIssue) -> str:
    return ".".join(filter(None, (issue["container"], issue["symbol"])))


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--drivers", type=int, default=1000, help="one-file drivers to read")
    parser.add_argument("--folders", type=int, default=200, help="modules of several files to read")
    parser.add_argument("--keep", type=Path, required=True, help="a folder for modules and reports")
    arguments = parser.parse_args()
    old_tag, new_tag = arguments.tags
    old = Compiler.of(arguments.headers[0])
    single = candidates(arguments.repo, old_tag, new_tag, arguments.seed)
    broken: Counter[str] = Counter()
    left = defaultdict(list)
    for path, files in chain(
        ((path, {"driver.c": text}) for path, text in islice(single, arguments.drivers)),
        islice(whole_folders(arguments.repo, old_tag, arguments.seed), arguments.folders),
    ):
        folder = folder_for(path, arguments.keep)
        write_module(folder, files)
        issues = ported(folder, *arguments.headers)
        refused = {change_of(it) for it in issues if it["fix"]["status"] == "refused"}
        # Many are for another architecture. Asking the compiler is slow, so it is done last.
        if refused and old.compile(folder).returncode:
            (folder / "report.json").unlink()
            continue
        broken.update(set(map(change_of, issues)))
        for change in refused:
            left[change].append(path)
    rows = [(len(paths), broken[change], change, paths[0]) for change, paths in left.items()]
    print_table(("Stay broken", "Of", "Change", "Such as"), sorted(rows, reverse=True))


if __name__ == "__main__":
    main()
