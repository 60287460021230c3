"""`prequel search`: commits by their words, identifiers, paths, authors and releases."""

from pathlib import Path
from typing import Annotated

from prequel._cli import options
from prequel._cli.output import print_json, progress_bar, warn
from prequel._cli.parameters import Argument, Option
from prequel._library.repository import Repository
from prequel._library.search import MAX_RESULTS, search
from prequel.models.search import SearchOrder

Elasticsearch = Annotated[
    list[str] | None,
    Option(
        "--elasticsearch",
        metavar="URL",
        envvar="PREQUEL_ELASTICSEARCH",
        help="Search through this Elasticsearch node; may be repeated.",
    ),
]


def command(
    text: Annotated[
        list[str],
        Argument(metavar="TEXT", help="Words, and added:, removed:, path:, author:, release:."),
    ],
    repo: options.Repo = Path(),
    index: options.Index = None,
    order: Annotated[SearchOrder, Option("--order", help="The order of results.")] = "relevance",
    limit: options.Limit = 10,
    offset: Annotated[int, Option("--offset", min=0, metavar="N", help="Skip N results.")] = 0,
    elasticsearch: Elasticsearch = None,
    reload: Annotated[
        bool, Option("--reload", help="Load Elasticsearch afresh, then switch over.")
    ] = False,
    json: options.Json = False,
) -> None:
    """Search commit messages and changed code."""
    with progress_bar() as progress:
        results = search(
            Repository(repo, index),
            " ".join(text),
            order=order,
            offset=offset,
            limit=limit or max(MAX_RESULTS - offset, 1),
            elasticsearch=elasticsearch or (),
            reload=reload,
            progress=progress,
        )
    for warning in results["warnings"]:
        warn(warning)
    if not limit and results["total"] > MAX_RESULTS:
        warn(f"only the first {MAX_RESULTS:,} are listed; narrow the search with release: or path:")
    if json:
        print_json(results)
    else:
        from prequel._cli.render.search import print_results

        print_results(results, " ".join(text))
