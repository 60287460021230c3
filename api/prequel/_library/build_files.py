"""What a project's makefiles say about where its modules are, and how they are built."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

KBUILD_FILES = ("Kbuild", "Makefile", "makefile", "GNUmakefile", "Kbuild.in", "Makefile.in")
MODULE_GOAL = re.compile(r"^\s*obj-(?:m|\$[({](\w+)[)}])\s*[:+?]?=", re.MULTILINE)
KBUILD_CALL = re.compile(r"^\t.*\b(?:M|SUBDIRS)=.*", re.MULTILINE)
RULE = re.compile(r"^([\w .-]+):(?!=)", re.MULTILINE)
NO_BUILD = re.compile(r"clean|install|load|remove|debug|check|test|sign|help|clang")
# These settings on Kbuild's command line change which code is compiled.
COMPILE_SETTING = re.compile(r"\b(CONFIG_\w+|\w*FLAGS\w*|ccflags-y)\+?=")
MOST_LEVELS = 8
MOST_FOLDERS = 20_000


def module_folders(source: Path) -> list[Path]:
    """The folders to give Kbuild as `M=`, relative to `source`, the likeliest first."""
    if MODULE_GOAL.search(kbuild_text(source)):
        return [Path()]
    found: list[Path] = []
    for folder in _folders(source):
        goals = MODULE_GOAL.findall(kbuild_text(source / folder))
        # A makefile that was taken from the kernel's tree names drivers that are not here.
        has_code = "" in goals or (goals and any((source / folder).glob("*.c")))
        if has_code and not any(_descends_to(source, outer, folder) for outer in found):
            found.append(folder)
    return sorted(found, key=lambda it: (not any((source / it).glob("dkms.conf*")), len(it.parts)))


def holds_driver(folder: Path) -> bool:
    has_own_files = (folder / "dkms.conf").is_file() or any(folder.glob("*.c"))
    # The modules somewhere below a home folder are no single project.
    is_project = any((folder / name).exists() for name in (".git", "configure", *KBUILD_FILES))
    depth = MOST_LEVELS if is_project else 0 if folder.resolve() == Path.home() else 3
    return has_own_files or any(len(it.parts) <= depth for it in module_folders(folder))


def unset_options(folder: Path) -> list[str]:
    """The options without which Kbuild would build nothing there, as in the kernel's own tree."""
    text = kbuild_text(folder)
    names = dict.fromkeys(MODULE_GOAL.findall(text))
    return [
        name
        for name in ([] if "" in names else names)
        if name.startswith("CONFIG_") and not re.search(rf"^{name}\s*[:?]?=", text, re.MULTILINE)
    ]


def make_calls(folder: Path) -> list[list[str]]:
    """The arguments with which the project's own `make` may build a module, likeliest first."""
    calls: list[list[str]] = [[]] if makefile_text(folder) else []
    for file in [folder / "Makefile", *sorted(folder.glob("*.mk"))]:
        option = [] if file.name == "Makefile" else ["-f", file.name]
        calls += [[*option, goal] for goal, _ in _kbuild_calls(_text(file))[:1]]
    first = RULE.search(makefile_text(folder))
    return [call for call in calls if not (first and call == first[1].split()[:1])]


def calls_kbuild(folder: Path) -> bool:
    files = [*(folder / name for name in KBUILD_FILES), *folder.glob("*.mk")]
    return any(KBUILD_CALL.search(_text(file)) for file in files)


def passes_settings(folder: Path) -> bool:
    """Whether Kbuild alone would compile other code than the project's own `make` does."""
    calls = _kbuild_calls(makefile_text(folder))
    return any(COMPILE_SETTING.search(line) for _, line in calls[:1])


def kbuild_text(folder: Path) -> str:
    """The file that Kbuild reads there, with the files beside it that it includes."""
    text = next(filter(None, (_text(folder / name) for name in KBUILD_FILES)), "")
    included = re.findall(r"^-?include\s+(?:\$[({]\w+[)}]/)?([\w./-]+)\s*$", text, re.MULTILINE)
    return "\n".join([text, *(_text(folder / name) for name in included)])


def makefile_text(folder: Path) -> str:
    """The file that `make` reads there."""
    names = (name for name in KBUILD_FILES if not name.startswith("Kbuild"))
    return next(filter(None, (_text(folder / name) for name in names)), "")


def configure_text(folder: Path) -> str:
    return _text(folder / "configure.ac") or _text(folder / "configure")


def _kbuild_calls(text: str) -> list[tuple[str, str]]:
    """Each goal that builds with Kbuild, and its line that does so."""
    parts = RULE.split(text.replace("\\\n", " "))
    return [
        (goal, call[0])
        for goals, recipe in zip(parts[1::2], parts[2::2], strict=True)
        for goal in [goal for goal in goals.split() if not NO_BUILD.search(goal)][:1]
        if (call := KBUILD_CALL.search(recipe))
    ]


def _descends_to(source: Path, outer: Path, inner: Path) -> bool:
    if not inner.is_relative_to(outer):
        return False
    return f"{inner.relative_to(outer).parts[0]}/" in kbuild_text(source / outer)


def _folders(source: Path) -> Iterator[Path]:
    """Each folder comes before those inside it."""
    for _, (parent, children, _) in zip(range(MOST_FOLDERS), os.walk(source), strict=False):
        folder = Path(parent).relative_to(source)
        visible = sorted(name for name in children if not name.startswith("."))
        children[:] = visible if len(folder.parts) < MOST_LEVELS else []
        yield folder


def _text(file: Path) -> str:
    is_readable = os.access(file, os.R_OK) and file.is_file()
    return file.read_text("utf-8-sig", errors="replace") if is_readable else ""
