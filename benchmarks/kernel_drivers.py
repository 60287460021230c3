"""Takes drivers out of a kernel's tree, and compiles them as modules."""

import argparse
import json
import random
import shlex
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from prequel.models.port import PortReport
from prequel.models.reduce import Issue

Files = dict[str, bytes]
SUBSYSTEMS = ("drivers", "fs", "net", "sound")
FILES_IN_A_FOLDER = range(2, 9)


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
            f'folder=$PWD; status=0; cd {home}; for file in "$folder"/*.c; do '
            f'echo "  CC [M]  ${{file%c}}o"; LC_ALL=C {shlex.join(self.words)} -I"$folder" "$file" '
            '&& touch "${file%c}o" || status=1; done; exit $status'
        )

    def compile(self, folder: Path) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(
            [*self.words, f"-I{folder}", *map(str, sorted(folder.glob("*.c")))],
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


def stops_build(issue: Issue) -> bool:
    return any(message["severity"] == "error" for message in issue["messages"])


def folder_for(path: str, keep: Path) -> Path:
    return keep.resolve() / path.removesuffix(".c").replace("/", "-")


def write_driver(folder: Path, text: bytes) -> None:
    write_module(folder, {"driver.c": text})


def write_module(folder: Path, files: Files) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_bytes(text)
    objects = " ".join(name.removesuffix("c") + "o" for name in files if name.endswith(".c"))
    (folder / "Kbuild").write_text(f"obj-m := {objects}\n")


def whole_folders(repo: Path, tag: str, seed: int) -> Iterator[tuple[str, Files]]:
    """The folders that hold one module of several C files, and no other folder."""

    def git(*arguments: str) -> bytes:
        return subprocess.check_output(["git", "-C", str(repo), *arguments])

    names = defaultdict(list)
    for path in git("ls-tree", "-r", "--name-only", tag, *SUBSYSTEMS).decode().splitlines():
        folder, _, name = path.rpartition("/")
        names[folder].append(name)
    parents = {folder.rpartition("/")[0] for folder in names}
    folders = sorted(names.keys() - parents)
    random.Random(seed).shuffle(folders)
    for folder in folders:
        if sum(name.endswith(".c") for name in names[folder]) in FILES_IN_A_FOLDER:
            code = (name for name in names[folder] if name.endswith((".c", ".h")))
            files = {name: git("show", f"{tag}:{folder}/{name}") for name in code}
            if sum(b"MODULE_LICENSE" in text for text in files.values()) == 1:
                yield folder, files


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
