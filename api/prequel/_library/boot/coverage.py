"""Tells which of a patch's lines ran, from the addresses of the code that QEMU translated.

The guest is not instrumented, so measuring cannot change what the driver does.
"""

import os
import re
import subprocess
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from prequel._library.boot.guest import Transcript
from prequel._library.boot.host import program
from prequel._library.boot.module_file import ModuleFile
from prequel._library.driver_files import Change
from prequel.models.boot import PatchCoverage

SECTION = re.compile(r"Disassembly of section (.+):")
SOURCE = re.compile(r"(inlined by )?(/.*?|\S+):(\d+)(?: \(.*\))?")
INSTRUCTION = re.compile(r" *([0-9a-f]+):\t")
# A QEMU without a disassembler prints a block's bytes after its first address.
TRANSLATED = re.compile(r"^0x([0-9a-f]+):\s*(?:^OBJD-T: ([0-9a-f]+))?", re.MULTILINE)


class Line(NamedTuple):
    file: str
    number: int


class Instruction(NamedTuple):
    section: str
    offset: int
    lines: Sequence[Line]
    """Its own, and those of the calls through which it was inlined."""


def coverage(
    modules: Sequence[ModuleFile], changes: Sequence[Change], transcript: Transcript
) -> PatchCoverage | None:
    """None if the modules have no line numbers, or QEMU did not say what it ran."""
    changed = {change.path: _changed_lines(change) for change in changes}
    stages = [_addresses(stage) for stage in transcript.translated]
    layouts = {name: _layout(text) for kind, name, text in transcript.sections if kind == "layout"}
    compiled: set[Line] = set()
    ran: set[Line] = set()
    has_lines = False
    for stage, module in enumerate(modules, 1):
        layout = layouts.get(module.name, {})
        # Code for loading is freed at once, and the next module may get its addresses.
        loading, later = set().union(*stages[stage : stage + 1]), set().union(*stages[stage:])
        for section, offset, sources in _instructions(module):
            has_lines |= bool(sources)
            lines = {Line(_file_of(path, changed), number) for path, number in sources}
            lines = {line for line in lines if line.number in changed.get(line.file, ())}
            compiled |= lines
            reached = loading if section.startswith(".init") else later
            if section in layout and layout[section] + offset in reached:
                ran |= lines
    if not has_lines or not any(stages):
        return None
    return {
        "lines": len(compiled),
        "ran": len(ran),
        "not_run": [{"file": file, "line": number} for file, number in sorted(compiled - ran)],
    }


def _addresses(log: str) -> set[int]:
    blocks = ((int(start, 16), len(code) // 2 or 1) for start, code in TRANSLATED.findall(log))
    return {address for start, size in blocks for address in range(start, start + size)}


def _layout(text: str) -> dict[str, int]:
    return {name: int(start, 16) for name, start in re.findall(r"([^/\n]+):(0x\w+)", text)}


def _changed_lines(change: Change) -> set[int]:
    matcher = SequenceMatcher(None, (change.old or b"").split(b"\n"), change.new.split(b"\n"))
    written = (range(start, end) for tag, *_, start, end in matcher.get_opcodes() if tag != "equal")
    return {index + 1 for lines in written for index in lines}


def _file_of(compiled: str, changed: Collection[str]) -> str:
    """The changed file with the longest path that ends the compiler's name for a file."""
    whole = f"/{os.path.normpath(compiled)}"
    return max((path for path in changed if whole.endswith(f"/{path}")), key=len, default="")


def _instructions(module: ModuleFile) -> Iterator[Instruction]:
    options = ["--disassemble", "--line-numbers", "--inlines", "--no-show-raw-insn"]
    listing = subprocess.run(
        [program("objdump"), *options, module.path],
        capture_output=True,
        check=False,
        env={**os.environ, "LC_ALL": "C"},
    ).stdout
    section = ""
    own: list[Line] = []
    callers: list[Line] = []
    for row in os.fsdecode(listing).splitlines():
        if found := INSTRUCTION.match(row):
            yield Instruction(section, int(found[1], 16), own + callers)
            callers = []
        elif found := SECTION.fullmatch(row):
            section, own = found[1], []
        elif (found := SOURCE.fullmatch(row)) and found[1]:
            callers.append(Line(found[2], int(found[3])))
        elif found:
            own = [Line(found[2], int(found[3]))]
