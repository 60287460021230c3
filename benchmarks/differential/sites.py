"""Lists where each engine matches a pattern in a set of C files."""

import re
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from measure import measure
from prequel._library.query import query
from prequel._library.repository import Repository

COMPARED_CHARACTERS = 60
# spatch shows the bindings that a later rule uses. That rule is never run.
READER = """
@reader depends on {name} && !{name}@
identifier nothing;
position {inherited};
@@
* nothing@{attached}
"""
PLACE = r"{name}\.{position} -->\s*poss\[\(([^,]+),.*?\((\d+),(\d+)\),\((\d+),(\d+)\)\)[\];]"
PARSE_ERROR = re.compile(
    r"^ = ?File .*, line (\d+).*\n(?:.*\n)*?((?:bad:.*\n)*)BAD:.*\n((?:bad:.*\n)*)",
    re.M,
)


class Site(NamedTuple):
    file: str
    line: int
    column: int
    bound: str
    """The code of the metavariable X, without layout."""


@dataclass(frozen=True)
class Pattern:
    name: str
    declarations: str
    body: str


@dataclass(frozen=True)
class Search:
    sites: set[Site]
    cpu: float


def read_patterns() -> list[Pattern]:
    text = Path(__file__).with_name("patterns.cocci").read_text()
    rules = re.findall(r"^@(\w+)@\n(.*?)^@@\n(.*?)(?=\n\n|\Z)", text, re.M | re.S)
    return [Pattern(*parts) for parts in rules]


def without_layout(code: str) -> str:
    return re.sub(r"/\*.*?\*/|//[^\n]*|[\s\\]", "", code, flags=re.S)[:COMPARED_CHARACTERS]


class Sample:
    """Copies of the files in a repository whose last commit adds an empty line to each.

    A rule with no marks then lists every site of every file.
    """

    def __init__(self, files: Sequence[Path], scratch: Path) -> None:
        self._scratch = scratch
        self._folder = scratch / "files"
        self._folder.mkdir()
        self.origins = {f"{number}.c": file for number, file in enumerate(files)}
        self.lines = {name: file.read_bytes().split(b"\n") for name, file in self.origins.items()}
        self._git("init", "--quiet")
        for ending in (b"", b"\n"):
            for name, lines in self.lines.items():
                (self._folder / name).write_bytes(b"\n".join(lines) + ending)
            self._git("add", "--all")
            self._git("commit", "--quiet", "--message", "Sample")
        self._repository = Repository(self._folder)

    def _git(self, *arguments: str) -> None:
        settings = ["user.name=Benchmark", "user.email=benchmark@example.invalid"]
        settings += ["commit.gpgsign=false", "core.autocrlf=false"]
        options = [word for setting in settings for word in ("-c", setting)]
        subprocess.run(["git", *options, *arguments], cwd=self._folder, check=True)

    def native(self, pattern: Pattern) -> Search:
        body = re.sub(r"@(start|x)\b", "", pattern.body).replace("\n", "\n ")
        text = f"@depends on after@\n{pattern.declarations}@@\n {body}"
        started = time.process_time()
        results = query(
            self._repository, text, range="HEAD~..HEAD", limit=0, engine="native", use_index=False
        )
        cpu = time.process_time() - started
        sites = {
            Site(file["path"], place["line"], place["column"], without_layout(bound))
            for commit in results["commits"]
            for file in commit["matches"]
            for site in file["sites"]
            # spatch drops an expression of unknown type; PQL keeps it and ranks it lower.
            if site["types_known"] and (place := site["after"])
            for bound in [site["bindings"].get("X", "")]
        }
        return Search(sites, cpu)

    def spatch(self, pattern: Pattern) -> Search:
        name = pattern.name
        positions = ["start", "x"] if "@x" in pattern.body else ["start"]
        declarations = f"{pattern.declarations}position {', '.join(positions)};\n"
        inherited = ", ".join(f"{name}.{position}" for position in positions)
        rules = f"@{name} exists@\n{declarations}@@\n {pattern.body}\n"
        rules += READER.format(name=name, inherited=inherited, attached="@".join(positions))
        command = [*self._command(rules), "--show-bindings", "--dir", "."]
        cost = measure(*command, keep_output=True, cwd=self._folder)
        bindings = cost.output.decode(errors="replace").split("binding out = ")[1:]
        return Search({self._site(name, text.partition("\n---")[0]) for text in bindings}, cost.cpu)

    def _command(self, rules: str) -> list[str]:
        rules_file, isomorphisms = self._scratch / "rules.cocci", self._scratch / "none.iso"
        rules_file.write_text(rules)
        isomorphisms.touch()
        options = ["--no-includes", "--no-show-diff", "--iso-file", str(isomorphisms)]
        return ["spatch", *options, "--sp-file", str(rules_file)]

    def _site(self, name: str, bindings: str) -> Site:
        start, bound = (
            re.search(PLACE.format(name=name, position=position), bindings, re.S)
            for position in ("start", "x")
        )
        assert start, bindings
        file = Path(start[1]).name
        code = self._between(file, *map(int, bound.groups()[1:])) if bound else ""
        return Site(file, int(start[2]), int(start[3]) + 1, without_layout(code))

    def _between(self, file: str, line: int, column: int, end_line: int, end_column: int) -> str:
        lines = self.lines[file][line - 1 : end_line]
        lines[-1] = lines[-1][:end_column]
        return b"\n".join(lines)[column:].decode(errors="replace")

    def lines_that_spatch_cannot_parse(self, file: str) -> set[int]:
        command = self._command('@@\nidentifier nothing =~ "^$";\n@@\n* nothing();\n')
        messages = subprocess.check_output(
            [*command, "--verbose-parsing", file], cwd=self._folder, stderr=subprocess.STDOUT
        )
        unparsed: set[int] = set()
        for line, before, after in PARSE_ERROR.findall(messages.decode(errors="replace")):
            # The first line quoted is the last one of the item before.
            first = int(line) - before.count("\n") + 1
            unparsed.update(range(first, int(line) + after.count("\n") + 1))
        return unparsed
