"""Times the commands on next to no work, beside a bare interpreter.

python benchmarks/start_up.py
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from measure import measure, print_table

GIT = ("git", "-c", "user.name=A", "-c", "user.email=a@example.org")


def prepare(folder: Path) -> None:
    """A history of two commits, which also serves as a pair of kernels, and a driver."""
    files = {
        "kernel/include/linux/lamp.h": "int lamp_on(void);\n",
        "driver/a.c": "#include <linux/lamp.h>\nint f(void) { return lamp_on(); }\n",
        "query.pql": "@@ @@ - lamp_on\n",
        "build.log": "a.c:2:22: error: implicit declaration of function 'lamp_on'\n",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    for tag in ("v1.0", "v2.0"):
        for step in ("init -q", "add .", f"commit -qm {tag}", f"tag {tag}"):
            subprocess.run([*GIT, *step.split()], cwd=folder / "kernel", check=True)
        (folder / "kernel/include/linux/lamp.h").write_text("int lamp_light(void);\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=21)
    runs = parser.parse_args().runs
    history = ("--repo", "kernel", "--index", "index")
    check = ("check", "--source", "driver", "--from", "v1.0", "--to", "v2.0")
    commands = {
        "`python -c pass`": (sys.executable, "-c", "pass"),
        "`prequel query --json`": ("prequel", "query", "query.pql", *history, "--json"),
        "`prequel query`": ("prequel", "query", "query.pql", *history),
        "`prequel check --json`": ("prequel", *check, *history, "--json"),
        "`prequel check`": ("prequel", *check, *history),
        "`prequel symbol`": ("prequel", "symbol", "lamp_on", *history),
        "`gcc-reduce`": ("gcc-reduce", "build.log"),
    }
    with tempfile.TemporaryDirectory() as scratch:
        prepare(Path(scratch))
        # The commands take turns, so that a busy moment slows them all alike.
        rounds = [
            [measure(*command, cwd=Path(scratch)) for command in commands.values()]
            for _ in range(runs)
        ]
    times = [
        (1000 * median(it.wall for it in costs), 1000 * median(it.cpu for it in costs))
        for costs in zip(*rounds, strict=True)
    ]
    bare_wall, bare_cpu = times[0]
    print_table(
        ("Command", "Wall ms", "CPU ms", "Wall ms over Python", "CPU ms over Python"),
        (
            [name, *(f"{it:.0f}" for it in (wall, cpu, wall - bare_wall, cpu - bare_cpu))]
            for name, (wall, cpu) in zip(commands, times, strict=True)
        ),
    )


if __name__ == "__main__":
    main()
