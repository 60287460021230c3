"""Shows how time and memory grow with a driver, on made-up drivers and on any that are given.

    python benchmarks/growth.py [FOLDER...]

Each made-up driver is ported from 6.1 to 6.12 without a build, at one size and at ten times that.
The headers of both must be installed. Memory is the peak that the kernel counts.
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import Cost, measure, print_table

Files = dict[str, str]

HEAD = "#include <linux/module.h>\n#include <linux/pci.h>\n#include <linux/string.h>\n"
USE = "\tstrlcpy(to, from, {});\n"


def function(name: str, uses: int) -> str:
    body = "".join(USE.format(number + 1) for number in range(uses))
    return f"static void {name}(char *to, const char *from)\n{{\n{body}}}\n"


def many_uses(count: int) -> Files:
    return {"a.c": HEAD + function("copy", count)}


def many_files(count: int) -> Files:
    return {f"f{it}.c": HEAD + function(f"copy{it}", int(it == 0)) for it in range(count)}


def firmware(kilobytes: int) -> Files:
    row = "\t" + "".join(f"0x{byte * 21:02x}, " for byte in range(12)) + "\n"
    array = f"static const u8 image[] = {{\n{row * (kilobytes * 1000 // len(row))}}};\n"
    return {"a.c": HEAD + array + function("copy", 1)}


SHAPES: dict[str, tuple[Callable[[int], Files], int]] = {
    "uses in one function": (many_uses, 200),
    "small files": (many_files, 50),
    "KB of firmware array": (firmware, 1000),
}


def costs(source: Path) -> list[Cost]:
    subject = ("--source", source, "--from", "6.1", "--to", "6.12", "--json")
    port = ("port", "--no-build", "--no-sources", "--no-save")
    return [measure("prequel", *command, *subject) for command in (["check"], port)]


def made_up(files: Files) -> list[Cost]:
    objects = " ".join(name.replace(".c", ".o") for name in files)
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in (files | {"Kbuild": f"obj-m := m.o\nm-y := {objects}\n"}).items():
            Path(scratch, name).write_text(text)
        return costs(Path(scratch))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    folders = parser.parse_args().folders
    # This fills the cache.
    made_up(many_uses(1))
    rows = {
        f"{size:,} {name}": made_up(shape(size))
        for name, (shape, small) in SHAPES.items()
        for size in (small, 10 * small)
    }
    rows |= {folder.name: costs(folder) for folder in folders}
    print_table(
        ("Driver", "`check` CPU s", "`check` MB", "`port` CPU s", "`port` MB"),
        (
            [name, *(it for cost in both for it in (f"{cost.cpu:.2f}", cost.resident // 10**6))]
            for name, both in rows.items()
        ),
    )


if __name__ == "__main__":
    main()
