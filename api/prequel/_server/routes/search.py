"""Searching commits and findings."""

from collections.abc import Callable, Sequence
from typing import Annotated, TypeVar

from fastapi import APIRouter, Query

from prequel._errors import PrequelError
from prequel._library import search
from prequel._server.routes.parameters import Offset, PageSize
from prequel._server.service import TheService
from prequel._server.upkeep import Upkeep
from prequel.models.search import FindingResults, SearchOrder, SearchResults

router = APIRouter(prefix="/search", tags=["search"])

Results = TypeVar("Results")


@router.get("/commits")
def search_commits(
    service: TheService,
    q: Annotated[str, Query(description="Words, added:, removed:, path:, author:, release:.")] = "",
    repository: Annotated[list[str] | None, Query(description="All of them by default.")] = None,
    order: SearchOrder = "relevance",
    offset: Offset = 0,
    limit: PageSize = 20,
) -> SearchResults:
    chosen = [service.served(name) for name in repository or service.repositories]
    if not chosen:
        raise PrequelError("there is no repository to search; start the server with --repo")
    for served in chosen:
        served.index.require()
    named = {served.name: served.repository for served in chosen}
    return _when_loaded(
        [served.search for served in chosen],
        lambda: search.search_loaded(
            service.backend, named, q, order=order, offset=offset, limit=limit
        ),
    )


@router.get("/findings")
def search_findings(
    service: TheService,
    q: Annotated[str, Query(description="Words, rule:, severity:, package:, path:, scan:.")] = "",
    offset: Offset = 0,
    limit: PageSize = 20,
) -> FindingResults:
    """Search the findings of every stored scan."""
    return _when_loaded(
        [service.findings],
        lambda: search.search_findings(
            service.backend, service.scans, q, offset=offset, limit=limit
        ),
    )


def _when_loaded(loads: Sequence[Upkeep], find: Callable[[], Results]) -> Results:
    for load in loads:
        load.require()
    try:
        return find()
    except search.NotLoaded:
        for load in loads:
            load.forget()
            load.require()
        return find()
