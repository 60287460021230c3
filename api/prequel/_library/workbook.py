"""Writes the folder of `gcc-reduce --out`: the queries, a makefile and a checklist."""

import re
from itertools import count
from pathlib import Path

from prequel._errors import PrequelError
from prequel._library.markdown import code_span, escaped
from prequel._library.wording import counted, issue_name, place_of
from prequel.models.reduce import Issue, Reduction

MARK = "# Written by gcc-reduce."
MAX_STEM = 80
RULES = """\
# The shell reads these from its environment, so any path is safe.
export REPO RANGE INDEX PREQUEL

.PHONY: all clean
.DELETE_ON_ERROR:

all: $(QUERIES:.pql=.txt)

%.txt: %.pql
\t@test -n "$$REPO" || { echo 'Name the repository: make REPO=DIR [RANGE=A..B]' >&2; exit 2; }
\t"$$PREQUEL" query $< --repo "$$REPO" $${RANGE:+--range "$$RANGE"} \\
\t\t$${INDEX:+--index "$$INDEX"} > $@

clean:
\trm -f $(QUERIES:.pql=.txt)
"""


def write_workbook(
    reduction: Reduction, folder: Path, *, repo: Path | None = None, index: Path | None = None
) -> None:
    """A file that would be replaced by something else is kept, with `~` after its name."""
    if folder.exists() and not folder.is_dir():
        raise PrequelError(f"{folder} is a file; give --out a folder")
    makefile = folder / "Makefile"
    if makefile.exists() and not makefile.read_bytes().startswith(MARK.encode()):
        raise PrequelError(f"{folder} has a Makefile of its own; give --out a new folder")
    issues = dict(zip(_stems(reduction["issues"]), reduction["issues"], strict=True))
    queries = {f"{stem}.pql": issue["query"] for stem, issue in issues.items() if issue["query"]}
    settings = {
        "REPO": str(repo.resolve()) if repo else "",
        "RANGE": reduction.get("range", ""),
        "INDEX": str(index.resolve()) if index else "",
        "PREQUEL": "prequel",
    }
    files = {
        **queries,
        "Makefile": _makefile(list(queries), settings),
        "CHECKLIST.md": _checklist(reduction, issues),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        _write(folder / name, text.encode(errors="surrogateescape"))


def _stems(issues: list[Issue]) -> list[str]:
    """Names that stay the same from run to run, and differ even where case is ignored."""
    stems: dict[str, str] = {}
    for issue in issues:
        words = re.findall(r"[A-Za-z0-9_]+", f"{issue['kind']} {issue_name(issue)}")
        base = "-".join(words)[:MAX_STEM]
        numbered = (base if number == 1 else f"{base}-{number}" for number in count(1))
        stem = next(stem for stem in numbered if stem.lower() not in stems)
        stems[stem.lower()] = stem
    return list(stems.values())


def _write(path: Path, content: bytes) -> None:
    if path.exists():
        if path.read_bytes() == content:
            return
        backups = (path.with_name(f"{path.name}.~{number}~") for number in count(1))
        path.rename(next(backup for backup in backups if not backup.exists()))
    path.write_bytes(content)


def _makefile(queries: list[str], settings: dict[str, str]) -> str:
    lines = [f"{MARK} `make` runs each query, and leaves its commits in a .txt file.", ""]
    lines += [f"{name} ?= {_make_value(value)}".rstrip() for name, value in settings.items()]
    lines += ["", " \\\n\t".join(["QUERIES =", *queries]), "", RULES]
    return "\n".join(lines)


def _make_value(text: str) -> str:
    if "\n" in text or "\\" in text:
        raise PrequelError(f"a makefile cannot hold {text!r}; use a link with a plainer name")
    return text.replace("$", "$$").replace("#", "\\#")


def _checklist(reduction: Reduction, issues: dict[str, Issue]) -> str:
    target = f" to {code_span(reduction['kernel'])}" if reduction["kernel"] else ""
    messages = counted(reduction["message_count"], "message")
    lines = [
        f"# Checklist for the port{target}",
        "",
        f"{counted(len(issues), 'issue')} in {messages}.",
    ]
    for stem, issue in issues.items():
        lines += ["", f"## {code_span(issue_name(issue))} ({issue['kind']})", ""]
        lines += [
            escaped(" ".join(filter(None, (issue["summary"], issue["details"]["advice"])))),
            "",
        ]
        if issue["query"]:
            lines += [f"Examples of the fix: `make {stem}.txt` runs [the query]({stem}.pql).", ""]
        for location in issue["locations"]:
            code = (location["text"] or "").strip()
            lines.append(
                f"- [ ] {code_span(place_of(location))} {code_span(code) if code else ''}".rstrip()
            )
        if not issue["locations"]:
            lines.append("- [ ] Done")
    return "\n".join(lines) + "\n"
