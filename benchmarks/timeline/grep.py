"""What git says of a history. Nothing here uses Prequel's reader of C or its index."""

import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path

_NOT_CODE = re.compile(r'/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])+\'|\\\n', re.S)
_TOKEN = re.compile(r"(?<=<)[\w/.-]+\.h(?=>)|\w+|\S")
_PUBLIC_PATHS = ("include/*.h", "arch/x86/include/*.h")
_PUBLIC = re.compile(r"arch/x86/include/|include/(?!asm-(?!generic/|x86|i386/))")


def tokens_of(text: str) -> str:
    """The code without comments and literals, with one space round every token."""
    return f" {' '.join(_TOKEN.findall(_NOT_CODE.sub(' ', text)))} "


def is_public(path: str) -> bool:
    """Whether a driver for x86 can include it."""
    return _PUBLIC.match(path) is not None


class History:
    def __init__(self, repo: Path) -> None:
        self._git = ["git", "-C", str(repo)]
        tags = self.git("tag", "--merged", "HEAD", "--sort=version:refname").split()
        self.releases = [tag for tag in tags if re.fullmatch(r"v[\d.]+", tag)]
        self._wanted: list[str] = []
        self._hits: dict[tuple[str, bool], dict[str, set[str]]] = {}
        self.text = lru_cache(256)(self._text)
        self.code = lru_cache(256)(lambda at, path: tokens_of(self.text(at, path) or ""))

    def git(self, *words: str) -> str:
        done = subprocess.run([*self._git, *words], capture_output=True, check=False)
        # `git grep` gives 1 when it finds nothing.
        if done.returncode > 1:
            raise RuntimeError(done.stderr.decode(errors="replace"))
        return done.stdout.decode("latin-1")

    @cached_property
    def first_release(self) -> dict[str, str]:
        """By commit."""
        ranges = [(self.releases[0],) * 2, *((f"{a}..{b}", b) for a, b in pairwise(self.releases))]
        return {id: name for span, name in ranges for id in self.git("rev-list", span).split()}

    def before(self, release: str) -> str | None:
        position = self.releases.index(release)
        return self.releases[position - 1] if position else None

    def want(self, names: Iterable[str]) -> None:
        """One `git grep` of a release takes seconds, so it looks for all these names at once."""
        self._wanted = sorted(set(names), key=len, reverse=True)

    def users(self, name: str, at: str, public: bool = False) -> list[str]:
        """The files, or only the public headers, that have the name in their code."""
        if (at, public) not in self._hits:
            paths = _PUBLIC_PATHS if public else ("*.c", "*.h")
            pattern = rf"\b(?:{'|'.join(map(re.escape, self._wanted))})\b"
            hits = self._hits[at, public] = defaultdict(set)
            for line in self.git("grep", "-IoP", pattern, at, "--", *paths).splitlines():
                _, path, word = line.split(":")
                hits[word].add(path)
        found = (path for path in self._hits[at, public][name] if is_public(path) or not public)
        return sorted(path for path in found if f" {name} " in self.code(at, path))

    def public_words(self) -> set[str]:
        """Every word of the newest public headers, comments too, and each name to include."""
        lines = self.git("grep", "-I", "", "HEAD", "--", *_PUBLIC_PATHS).split("\n")
        words = set()
        for _, path, text in (line.split(":", 2) for line in lines if line):
            if is_public(path):
                words.update([path.partition("include/")[2], *re.findall(r"\w+", text)])
        return words

    def _text(self, at: str, path: str) -> str | None:
        try:
            return self.git("cat-file", "blob", f"{at}:{path}")
        except RuntimeError:
            return None
