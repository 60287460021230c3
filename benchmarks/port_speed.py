"""Times `prequel port` and `prequel check` on real modules, beside clean builds of each.

    python benchmarks/port_speed.py FOLDER:OLD:NEW... [--bare]

OLD and NEW are series such as 6.12, whose headers must be installed. The peer is the build that
Prequel works out, run with the kernel's own flags on the old kernel, since on a new one it stops
early. A port is allowed one for each kernel that its report names. The cache is warmed first.
"""

import argparse
import ctypes
import json
import os
import resource
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

from measure import measure, median_run, print_table
from prequel._library.build_choice import BuildChoice, Builders
from prequel._library.build_methods import LINES_ONLY, Method
from prequel._library.installed import headers_for

PR_SET_CHILD_SUBREAPER = 36


class Row(NamedTuple):
    kernels: int
    build_cpu: float
    port_cpu: float
    port_over_builds: float
    build_wall: float
    check_wall: float
    build_over_check: float


def clean_build(source: Path, old: str, new: str) -> tuple[float, float]:
    """Its wall and CPU seconds."""
    with Builders(source, None) as builders:
        how = BuildChoice(source, [new], [old], lambda _: None, builders).worked_out().how
    headers = headers_for(old)
    assert headers and isinstance(how, Method)
    environment = os.environ | {"MAKEFLAGS": f"-j{os.cpu_count()}"}
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(source, Path(scratch, "driver"), symlinks=True)
        command = how.command(copy, headers)
        assert command
        shell = f"({command.preparation or ':'}); {command.shell}".replace(LINES_ONLY, ":")
        started, used = time.perf_counter(), children_cpu()
        subprocess.run(
            ["sh", "-c", shell], cwd=copy, env=environment, capture_output=True, check=True
        )
        return time.perf_counter() - started, children_cpu() - used


def children_cpu() -> float:
    """Bubblewrap leaves its build an orphan, whose time counts only once it is waited for here."""
    with suppress(ChildProcessError):
        while True:
            os.wait()
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_case(case: str, *, is_bare: bool) -> Row:
    folder, old, new = case.rsplit(":", 2)
    subject = ("--source", folder, "--from", old, "--to", new, "--json")
    measure("prequel", "port", *subject, "--no-build", "--no-save")
    check = median_run(3, "prequel", "check", *subject).wall
    words = ("--source", folder, "--json") if is_bare else subject
    used = children_cpu()
    port = measure("prequel", "port", *words, "--no-save", keep_output=True)
    port_cpu = children_cpu() - used
    report = json.loads(port.output)
    kernels = len({it["name"] for it in [*report["kernels"], *report.get("kept_kernels", ())]})
    wall, cpu = clean_build(Path(folder), old, new)
    return Row(kernels, cpu, port_cpu, port_cpu / cpu / kernels, wall, check, wall / check)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="+")
    parser.add_argument("--bare", action="store_true", help="let the port choose its kernels")
    arguments = parser.parse_args()
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    rows: dict[str, tuple[float, ...]] = {
        Path(case).name: time_case(case, is_bare=arguments.bare) for case in arguments.cases
    }
    rows["Median"] = tuple(map(median, zip(*rows.values(), strict=True)))
    print_table(
        ("Module", *(name.replace("_", " ").capitalize() for name in Row._fields)),
        ([name, *(f"{value:.3g}" for value in values)] for name, values in rows.items()),
    )


if __name__ == "__main__":
    main()
