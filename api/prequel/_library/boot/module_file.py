"""What a built module says of itself."""

import gzip
import io
import lzma
import re
from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path

import zstandard
from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

from prequel._library.boot.host import CannotBoot

OPENERS = {".xz": lzma.open, ".gz": gzip.open, ".zst": zstandard.open}
DATA_SECTIONS = (".rodata", ".data", ".init.rodata", ".init.data")
C_STRING = re.compile(rb"([\t\n -~]+)\0")


@dataclass(frozen=True)
class ModuleFile:
    path: Path
    name: str
    needs: tuple[str, ...]
    strings: frozenset[str]
    """They tell the driver's own files and messages from those that the kernel adds."""
    aliases: frozenset[str] = frozenset()


def unpacked(path: Path) -> bytes:
    with OPENERS.get(path.suffix, open)(path, "rb") as file:  # type: ignore[operator]
        return bytes(file.read())


def name_of(path: Path) -> str:
    return _plain(path.name.partition(".")[0])


def read_module(path: Path) -> ModuleFile:
    try:
        sections = list(ELFFile(io.BytesIO(unpacked(path))).iter_sections("SHT_PROGBITS"))
    except ELFError as error:
        raise CannotBoot(f"{path.name} is not a kernel module ({error})") from error

    def strings(*names: str) -> list[str]:
        chosen = (section for section in sections if section.name.startswith(names))
        return [text.decode() for section in chosen for text in C_STRING.findall(section.data())]

    entries = [entry.split("=", 1) for entry in strings(".modinfo") if "=" in entry]
    facts = dict(entries)
    needs = re.findall(
        r"[\w-]+(?![\w:-])", f"{facts.get('depends', '')} {facts.get('softdep', '')}"
    )
    return ModuleFile(
        path,
        _plain(facts.get("name") or name_of(path)),
        tuple(map(_plain, needs)),
        frozenset(strings(*DATA_SECTIONS)),
        frozenset(_plain(value) for key, value in entries if key == "alias"),
    )


def in_loading_order(modules: Sequence[ModuleFile]) -> list[ModuleFile]:
    """Each comes after those that it needs, and otherwise by name, so that both guests agree."""
    by_name = {module.name: module for module in modules}
    order: TopologicalSorter[str] = TopologicalSorter()
    for name in sorted(by_name):
        order.add(name)
    for name in sorted(by_name):
        order.add(name, *(need for need in by_name[name].needs if need in by_name))
    return [by_name[name] for name in order.static_order()]


def with_asked_first(modules: Sequence[ModuleFile], asked: Sequence[str]) -> list[ModuleFile]:
    """Moves forward those with these names or aliases, and what they need. All are in order."""
    wanted = set(map(_plain, asked))
    for module in reversed(modules):
        if wanted & {module.name, *module.aliases}:
            wanted |= {module.name, *module.needs}
    return sorted(modules, key=lambda module: module.name not in wanted)


def _plain(name: str) -> str:
    return name.replace("-", "_")
