"""Takes one-file drivers out of a kernel's tree, and compiles them as modules."""

import argparse
import json
import random
import shlex
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from prequel.models.port import PortReport


@dataclass(frozen=True)
class Compiler:
    """The command that Kbuild runs for a module's file, without the code generation."""

    headers: Path
    words: list[str]
    runs_in_module: bool

    @classmethod
    def of(cls, headers: Path) -> "Compiler":
        with tempfile.TemporaryDirectory() as folder:
            write_driver(Path(folder), b"#include <linux/module.h>\n")
            make = ["make", "-C", str(headers), f"M={folder}", "V=1", "driver.o"]
            log = subprocess.run(make, capture_output=True, text=True, check=True).stdout
        line = next(line for line in log.splitlines() if "-D__KERNEL__" in line and " -c " in line)
        words = shlex.split(line)
        kept = [word for word in words[: words.index("-c")] if not word.startswith("-Wp,-M")]
        return cls(headers, [*kept, "-fsyntax-only"], runs_in_module="driver.c" in words)

    def build_command(self) -> str:
        """A shell command for `prequel port --build`, which prints and leaves what Kbuild would."""
        home = '"$folder"' if self.runs_in_module else shlex.quote(str(self.headers))
        return (
            f'folder=$PWD; echo "  CC [M]  $folder/driver.o"; cd {home} && '
            f'LC_ALL=C {shlex.join(self.words)} "$folder/driver.c" && touch "$folder/driver.o"'
        )

    def compile(self, folder: Path) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(
            [*self.words, str(folder / "driver.c")],
            cwd=folder if self.runs_in_module else self.headers,
            capture_output=True,
            check=False,
        )


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--repo", type=Path, required=True, help="a clone of Linux")
    parser.add_argument("--tags", nargs=2, required=True, metavar=("OLD", "NEW"))
    parser.add_argument("--headers", nargs=2, type=Path, required=True, metavar=("OLD", "NEW"))
    parser.add_argument("--seed", type=int, default=1)
    return parser


def port_in_place(
    folder: Path, path: str, arguments: argparse.Namespace, target: Compiler, *options: str
) -> PortReport:
    """Port the driver that was at `path` in the tree, with its own later version hidden."""
    old, new = arguments.tags
    command = ["prequel", "port", "--source", str(folder), "--repo", str(arguments.repo)]
    command += ["--from", old, "--to", new, "--exclude", path, "--compat", "--apply", "--json"]
    command += ["--build", target.build_command(), *options]
    report: PortReport = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return report


def write_driver(folder: Path, text: bytes) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "driver.c").write_bytes(text)
    (folder / "Kbuild").write_text("obj-m := driver.o\n")


def candidates(repo: Path, old: str, new: str, seed: int) -> Iterator[tuple[str, bytes]]:
    def git(*arguments: str) -> bytes:
        return subprocess.check_output(["git", "-C", str(repo), *arguments])

    changed = git("diff", "--name-only", "--no-renames", "--diff-filter=M", old, new, "drivers/*.c")
    paths = changed.decode().split()
    random.Random(seed).shuffle(paths)
    # One process for all files, since starting one for each takes minutes.
    reader = ["git", "-C", str(repo), "cat-file", "--batch=%(objectsize)"]
    with subprocess.Popen(reader, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as files:
        assert files.stdin is not None
        assert files.stdout is not None
        for path in paths:
            files.stdin.write(f"{old}:{path}\n".encode())
            files.stdin.flush()
            text = files.stdout.read(int(files.stdout.readline()) + 1)[:-1]
            is_alone = b'#include "' not in text and b"EXPORT_SYMBOL" not in text
            if b"MODULE_LICENSE" in text and is_alone:
                yield path, text
