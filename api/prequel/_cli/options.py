"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from prequel._cli.parameters import Option

Repo = Annotated[Path, Option("--repo", metavar="DIR", help="The git repository.")]
Index = Annotated[
    Path | None,
    Option("--index", metavar="FILE", help="The index file, if not the one in your cache folder."),
]
Range = Annotated[
    str | None, Option("--range", metavar="A..B", help="Only these commits, as git reads it.")
]
Exclude = Annotated[
    list[str] | None,
    Option("--exclude", metavar="PATH", help="Hide changes to the files of this git pathspec."),
]
Limit = Annotated[int, Option("--limit", min=0, metavar="N", help="How many results; 0 for all.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
