"""Checking and running PQL queries."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from prequel._library.query import DEFAULT_LIMIT, check_query, query, query_examples
from prequel._server.jobs import Task
from prequel._server.routes.parameters import Line
from prequel._server.service import TheRepository, TheService
from prequel.models.query import QueryExample, Rank
from prequel.models.service import Job, JobResult, QueryCheck

router = APIRouter(tags=["query"])

Pathspecs = Annotated[list[Line], Field(max_length=100)]


class QueryText(BaseModel):
    model_config = ConfigDict(extra="forbid")

    query: str


class QueryRequest(QueryText):
    range: Line | None = None
    paths: Pathspecs = []
    exclude: Pathspecs = []
    limit: int = Field(DEFAULT_LIMIT, ge=1, le=1000)
    rank: Rank = "example"


@router.post("/repositories/{repository}/queries", status_code=202)
def start_query(service: TheService, served: TheRepository, request: QueryRequest) -> Job:
    def work(task: Task) -> JobResult:
        results = query(
            served.repository,
            request.query,
            range=request.range or None,
            paths=request.paths,
            exclude=request.exclude,
            limit=request.limit,
            rank=request.rank,
            # Coccinelle runs scripts, so it is never given a client's text.
            engine="native",
            progress=task.progress,
        )
        return JobResult(query=results)

    return service.jobs.start("query", work).snapshot()


@router.post("/queries/check")
def check(request: QueryText) -> QueryCheck:
    """The first thing wrong with a query, if anything is."""
    return QueryCheck(error=check_query(request.query))


@router.get("/queries/examples")
def list_query_examples() -> list[QueryExample]:
    return query_examples()
