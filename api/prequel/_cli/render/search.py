"""Search results in a terminal."""

import re
import time
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from shutil import get_terminal_size
from textwrap import wrap

from prequel._cli.styles import assembled, print_line
from prequel._library.wording import counted
from prequel.models.search import FacetValue, Fragment, SearchHit, SearchResults

_INDENT = "    "
_FACET_VALUES = 4
_FILES = 3


def print_results(results: SearchResults, text: str) -> None:
    if not results["total"]:
        print(_nothing_found(text))
        return
    for hit in results["commits"]:
        _print_hit(hit)
    print_line(_position(results), "bold")
    facets = results["facets"]
    if results["total"] > len(results["commits"]):
        for values in filter(None, (facets["release"], facets["path"], facets["author"])):
            print(_facet(values))


def _print_hit(hit: SearchHit) -> None:
    print(assembled((hit["id"][:12], "yellow"), " ", *_marked(hit["headline"], "bold")))
    day = time.strftime("%Y-%m-%d", time.gmtime(hit["date"]))
    _print_wrapped([(hit["release"] or "unreleased", "cyan"), (f"  {day}  {hit['author']}", "dim")])
    if any(fragment["highlighted"] for fragment in hit["excerpt"]):
        _print_wrapped(_marked(hit["excerpt"], ""))
    if files := hit["files"][:_FILES]:
        more = hit["file_count"] - len(files)
        _print_wrapped([(", ".join(files) + (f" and {more:,} more" if more else ""), "green")])
    print()


def _marked(fragments: Sequence[Fragment], style: str) -> list[tuple[str, str]]:
    return [(each["text"], "bold red" if each["highlighted"] else style) for each in fragments]


def _print_wrapped(parts: Sequence[tuple[str, str]]) -> None:
    """Lines are broken in the plain text, and then each character gets its style back."""
    letters = [(letter, style) for text, style in parts for letter in re.sub(r"\s", " ", text)]
    plain = "".join(letter for letter, _ in letters)
    end = 0
    width = max(get_terminal_size().columns - len(_INDENT), 20)
    for line in wrap(plain, width, break_on_hyphens=False):
        start = plain.index(line, end)
        end = start + len(line)
        runs = groupby(letters[start:end], itemgetter(1))
        pieces = (("".join(letter for letter, _ in run), style) for style, run in runs)
        print(assembled(_INDENT, *pieces))


def _position(results: SearchResults) -> str:
    total, first = results["total"], results["offset"]
    last = first + len(results["commits"])
    commits = counted(total, "commit")
    if last == first:
        return f"{commits}, all before --offset {first}."
    if (first, last) == (0, total):
        return f"{commits}."
    more = f" For the next, add --offset {last}." if last < total else ""
    return f"{first + 1:,} to {last:,} of {commits}.{more}"


def _facet(values: Sequence[FacetValue]) -> str:
    return "  ".join(
        assembled(value["term"], (f" ({value['count']:,})", "dim"))
        for value in values[:_FACET_VALUES]
    )


def _nothing_found(text: str) -> str:
    if re.fullmatch(r"[A-Za-z_]\w*", name := text.strip()):
        return f"No message has that word. To search changed code: removed:{name} or added:{name}"
    return "No commit matches every term. Drop one, or end a word with * to match its start."
