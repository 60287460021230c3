"""Searching commits and findings."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic_core import to_json

from prequel._errors import PrequelError
from prequel._library import search
from prequel._library.search import findings
from prequel._server.routes.parameters import Offset, PageSize
from prequel._server.service import Service, TheService
from prequel._server.upkeep import Upkeep
from prequel.models.search import FindingResults, SearchOrder, SearchResults

router = APIRouter(prefix="/search", tags=["search"])


@router.get("/commits", response_model=SearchResults)
async def search_commits(
    service: TheService,
    q: Annotated[str, Query(description="Words, and filters such as added: and path:.")] = "",
    repository: Annotated[list[str] | None, Query(description="All of them by default.")] = None,
    order: SearchOrder = "relevance",
    offset: Offset = 0,
    limit: PageSize = 20,
) -> Response:
    chosen = [service.served(name) for name in repository or service.repositories]
    if not chosen:
        raise PrequelError("there is no repository to search; start the server with --repo")
    named = {served.name: served.repository for served in chosen}
    return await _answer(
        service,
        [served.search for served in chosen],
        lambda: search.search_loaded(
            service.backend, named, q, order=order, offset=offset, limit=limit
        ),
    )


@router.get("/findings", response_model=FindingResults)
async def search_findings(
    service: TheService,
    q: Annotated[str, Query(description="Words, rule:, severity:, package:, path:, scan:.")] = "",
    offset: Offset = 0,
    limit: PageSize = 20,
) -> Response:
    """Search the findings of every stored scan."""
    return await _answer(
        service,
        [service.findings],
        lambda: findings.search_findings(
            service.backend, service.scans, q, offset=offset, limit=limit
        ),
    )


async def _answer(
    service: Service, loads: Sequence[Upkeep], find: Callable[[], object]
) -> Response:
    """A plain route changes threads twice and validates, which costs as much as the search."""
    loop = asyncio.get_running_loop()
    results = await loop.run_in_executor(service.searching, _when_loaded, loads, find)
    return Response(to_json(results), media_type="application/json")


def _when_loaded(loads: Sequence[Upkeep], find: Callable[[], object]) -> object:
    for load in loads:
        load.require()
    try:
        return find()
    except search.NotLoaded:
        for load in loads:
            load.forget()
            load.require()
        return find()
