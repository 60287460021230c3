"""Reads Debian source packages, from a .dsc file or through apt."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from prequel._audit.sources.archive import check_limits
from prequel._audit.sources.contents import Contents, Unreadable, is_packed
from prequel._audit.sources.folder import read_folder
from prequel._audit.sources.programs import output_of
from prequel._audit.text import read_text
from prequel._errors import PrequelError

_PACKAGE = re.compile(r"[a-z0-9][a-z0-9+.-]+([=/][\w.+:~-]+)?")
_PART = re.compile(r"^ [0-9a-f]{32} \d+ ([^/\s]+)\s*$", re.MULTILINE)


def parts_of(description: Path) -> list[Path]:
    """The files that a .dsc file lists."""
    return [description.parent / name for name in _PART.findall(read_text(description))]


def read_dsc(path: Path) -> Contents:
    """dpkg-source checks the sums and applies the patches, in a scratch folder."""
    description = read_text(path)
    for part in parts_of(path):
        if not part.is_file():
            raise Unreadable(f"{part.name} is missing; put it beside the .dsc file")
        if is_packed(part.name):
            check_limits(part)
    with TemporaryDirectory(prefix="sockscan-") as scratch:
        tree = Path(scratch, "tree")
        output_of("dpkg-source", "--no-copy", "--extract", path.resolve(), tree, cwd=tree.parent)
        contents = read_folder(tree)
    contents.name = field(description, "Source") or path.stem
    contents.version = field(description, "Version")
    return contents


def download(package: str, apt: Sequence[str] = ()) -> Contents:
    """`apt` has options that point apt at other lists than the machine's."""
    if not _PACKAGE.fullmatch(package):
        raise Unreadable("not the name of a Debian package")
    with TemporaryDirectory(prefix="sockscan-") as scratch:
        # Without --only-source, the name of a binary package wins, and gives another source.
        options = ("--only-source", "--download-only", "--quiet")
        output_of("apt-get", *apt, "source", *options, package, cwd=Path(scratch))
        for description in Path(scratch).glob("*.dsc"):
            return read_dsc(description)
    raise Unreadable("apt-get downloaded no .dsc file")


def stanzas(*wanted: str, apt: Sequence[str] = ()) -> Iterator[str]:
    """The entries of the source lists that `apt-get update` left, and that fit `wanted`."""
    fields = ("--format", "$(FILENAME)", "Created-By: Sources", *wanted)
    for file in output_of("apt-get", *apt, "indextargets", *fields).decode().splitlines():
        text = output_of("/usr/lib/apt/apt-helper", "cat-file", file).decode(errors="replace")
        yield from text.split("\n\n")


def packages_in(section: str) -> list[str]:
    sections: dict[str, set[str]] = {}
    for stanza in stanzas():
        name, found = field(stanza, "Package"), field(stanza, "Section")
        if name and found:
            sections.setdefault(found.rpartition("/")[2], set()).add(name)
    if not sections:
        raise PrequelError("apt knows no source packages; add a deb-src line, then apt-get update")
    if section not in sections:
        raise PrequelError(f"apt has no section {section}; it has {', '.join(sorted(sections))}")
    return sorted(sections[section])


def field(stanza: str, name: str) -> str | None:
    values: list[str] = re.findall(rf"^{name}: *(\S+)\s*$", stanza, re.MULTILINE)
    return values[0] if values else None
