"""Ports real out-of-tree modules, and builds each patch on both kernels.

    python benchmarks/modules.py CASES.tsv MODULES [-- OPTIONS OF prequel port]

The table has the columns `module`, `suite`, `from` and `to`. A module's source is in
MODULES/SUITE/MODULE, and `from` and `to` are series such as 6.12, whose headers must be installed.
"""

import argparse
import csv
import json
import os
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from measure import print_table
from prequel._library.build import Builder
from prequel._library.build_methods import from_dkms_conf
from prequel._library.installed import headers_for

NUMBER = re.compile(rb"\$0x[0-9a-f]+")


@dataclass(frozen=True)
class Result:
    name: str
    summary: dict[str, int]
    builds_on_both: bool
    has_same_old_code: bool


def release_of(series: str) -> str:
    headers = headers_for(series)
    if headers is None:
        raise SystemExit(f"no headers of Linux {series} are installed")
    return headers.release


def machine_code(folder: Path) -> list[bytes]:
    """Constants are left out, since line numbers are among them."""
    listing = ["objdump", "--disassemble", "--no-show-raw-insn", "--no-addresses"]
    modules = sorted(folder.rglob("*.ko"))
    return [
        NUMBER.sub(b"", subprocess.check_output([*listing, m.name], cwd=m.parent)) for m in modules
    ]


def patched_files(source: Path, patch: Path, paths: list[str]) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as scratch:
        for path in filter(lambda path: (source / path).exists(), paths):
            Path(scratch, path).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, path).write_bytes((source / path).read_bytes())
        subprocess.run(["git", "apply", "--whitespace=nowarn", patch], cwd=scratch, check=True)
        return {path: Path(scratch, path).read_bytes() for path in paths}


def measure(case: dict[str, str], modules: Path, options: list[str], patch: Path) -> Result:
    source = modules / case["suite"] / case["module"]
    old, new = release_of(case["from"]), release_of(case["to"])
    command = ["prequel", "port", "--source", str(source), "--from", old, "--to", new, "--json"]
    run = subprocess.run([*command, "--compat", "--patch", patch, *options], capture_output=True)
    report = json.loads(run.stdout) if run.returncode == 0 else {}
    name = f"{case['module']} {case['from']} to {case['to']}"
    if not report or not all(kernel["builds"] for kernel in report["kernels"]):
        return Result(name, report.get("summary", {}), False, False)
    with Builder(source, from_dkms_conf()) as builder:
        clean = builder.build(old, {})
        assert clean is not None
        before = machine_code(clean.folder)
        builder.build(old, patched_files(source, patch, report["patch"]["files"]))
        is_same = machine_code(clean.folder) == before
    return Result(name, report["summary"], True, is_same)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("modules", type=Path)
    parser.add_argument("options", nargs="*")
    arguments = parser.parse_args()

    def port(case: dict[str, str]) -> Result:
        with tempfile.TemporaryDirectory() as scratch:
            return measure(case, arguments.modules, arguments.options, Path(scratch, "port.diff"))

    with arguments.cases.open() as table, ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(port, csv.DictReader(table, delimiter="\t")))
    built = [result for result in results if result.builds_on_both]
    print_table(
        [
            "Module",
            "Fixed",
            "To review",
            "Left",
            "Builds on both",
            "Same old code",
        ],
        [
            [
                result.name,
                *(str(result.summary.get(count, "")) for count in ("fixed", "review", "left")),
                *(
                    "yes" if flag else "no"
                    for flag in (result.builds_on_both, result.has_same_old_code)
                ),
            ]
            for result in results
        ],
    )
    same = sum(result.has_same_old_code for result in built)
    print(f"{len(built)} of {len(results)} build on both kernels; {same} with the same old code.")


if __name__ == "__main__":
    main()
