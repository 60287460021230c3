"""Search results in a terminal."""

import re
import time
from collections.abc import Sequence

from rich.text import Text

from prequel._cli.output import console, printable
from prequel._library.wording import counted
from prequel.models.search import FacetValue, Fragment, SearchHit, SearchResults

_INDENT = "    "
_FACET_VALUES = 4
_FILES = 3


def print_results(results: SearchResults, text: str) -> None:
    if not results["total"]:
        console().print(_nothing_found(text))
        return
    for hit in results["commits"]:
        _print_hit(hit)
    console().print(_position(results), style="bold")
    facets = results["facets"]
    if results["total"] > len(results["commits"]):
        for values in filter(None, (facets["release"], facets["path"], facets["author"])):
            console().print(_facet(values))


def _print_hit(hit: SearchHit) -> None:
    console().print(
        Text.assemble((hit["id"][:12], "yellow"), " ", _marked(hit["headline"], "bold"))
    )
    day = time.strftime("%Y-%m-%d", time.gmtime(hit["date"]))
    release = (printable(hit["release"] or "unreleased"), "cyan")
    lines = [Text.assemble(release, (f"  {day}  {printable(hit['author'])}", "dim"))]
    if any(fragment["highlighted"] for fragment in hit["excerpt"]):
        lines.append(_marked(hit["excerpt"], ""))
    if files := hit["files"][:_FILES]:
        more = hit["file_count"] - len(files)
        listed = ", ".join(files) + (f" and {more:,} more" if more else "")
        lines.append(Text(printable(listed), "green"))
    for line in Text("\n").join(lines).wrap(console(), console().width - len(_INDENT)):
        line.rstrip()
        console().print(Text(_INDENT) + line)
    console().print()


def _marked(fragments: Sequence[Fragment], style: str) -> Text:
    parts = ((each["text"], "bold red" if each["highlighted"] else style) for each in fragments)
    return Text.assemble(*((printable(text), style) for text, style in parts))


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


def _facet(values: Sequence[FacetValue]) -> Text:
    return Text("  ").join(
        Text.assemble(printable(value["term"]), (f" ({value['count']:,})", "dim"))
        for value in values[:_FACET_VALUES]
    )


def _nothing_found(text: str) -> str:
    if re.fullmatch(r"[A-Za-z_]\w*", name := text.strip()):
        return f"No message has that word. To search changed code: removed:{name} or added:{name}"
    return "No commit matches every term. Drop one, or end a word with * to match its start."
