"""The served repositories, and reading their commits and symbols."""

from typing import Annotated

from fastapi import APIRouter, Query

from prequel._errors import PrequelError
from prequel._library import commit, index, search
from prequel._library.symbol import symbol
from prequel._server.errors import RequestError
from prequel._server.routes.parameters import Line, Offset, PageSize
from prequel._server.service import TheRepository, TheService
from prequel.models.commit import CommitDetail, FileDiff
from prequel.models.history import Tag
from prequel.models.search import Completion
from prequel.models.service import Job, ServedRepository
from prequel.models.symbol import Timeline

router = APIRouter(prefix="/repositories", tags=["repositories"])


@router.get("")
def list_repositories(service: TheService) -> list[ServedRepository]:
    return [served.describe() for served in service.repositories.values()]


@router.post("/{repository}/index", status_code=202)
def update_index(served: TheRepository) -> Job:
    """Index what is new. The server does so unasked, but not again after a failure."""
    return served.index.refresh().snapshot()


@router.get("/{repository}/releases")
def list_releases(served: TheRepository) -> list[Tag]:
    """The tags that name releases, oldest first. This needs no index."""
    return index.releases(served.repository)


@router.get("/{repository}/commits/{revision}")
def get_commit(
    served: TheRepository,
    revision: Line,
    count_all: Annotated[bool, Query(description="Count the lines of a huge commit too.")] = False,
) -> CommitDetail:
    """`revision` is an id, perhaps abbreviated, or a tag. This needs no index."""
    return commit.commit(served.repository, _resolved(served, revision), count_all=count_all)


@router.get("/{repository}/commits/{revision}/diffs")
def list_diffs(
    served: TheRepository,
    revision: Line,
    offset: Offset = 0,
    limit: PageSize = 20,
    lines: Annotated[int, Query(ge=1, le=100_000, description="For each file, at most.")] = 2000,
) -> list[FileDiff]:
    """The diffs of the commit's `files`, from `offset` on."""
    found = _resolved(served, revision)
    return commit.file_diffs(served.repository, found, offset=offset, limit=limit, lines=lines)


@router.get("/{repository}/symbol")
def get_symbol(served: TheRepository, name: Line) -> Timeline:
    """`name` is what `prequel symbol` takes."""
    served.index.require()
    return symbol(served.repository, name)


@router.get("/{repository}/completions")
def complete_symbol(served: TheRepository, prefix: Line, limit: PageSize = 10) -> list[Completion]:
    """Identifiers that start with `prefix`, which needs three characters."""
    served.index.require()
    return search.complete(served.repository, prefix, limit=limit)


def _resolved(served: TheRepository, revision: str) -> str:
    try:
        return commit.resolve(served.repository, revision)
    except PrequelError as error:
        raise RequestError("not-found", str(error)) from None
