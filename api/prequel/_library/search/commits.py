"""Searches commits. A back end finds them, and the repository describes them."""

from collections.abc import Mapping, Sequence

from prequel._errors import PrequelError
from prequel._library.progress import Progress
from prequel._library.repository import Repository
from prequel._library.search.backend import Backend, Page, open_backend
from prequel._library.search.searcher import repository_name, searcher_of
from prequel._native import search as native
from prequel.models.search import CommitFacets, Completion, SearchHit, SearchOrder, SearchResults


def search(
    repository: Repository,
    text: str,
    *,
    order: SearchOrder = "relevance",
    offset: int = 0,
    limit: int = 20,
    elasticsearch: Sequence[str] = (),
    reload: bool = False,
    progress: Progress | None = None,
) -> SearchResults:
    """Search the history of HEAD, first indexing what is new in it."""
    # An argument that is not UTF-8 arrives with surrogates, which native code cannot take.
    text = text.encode(errors="replace").decode()
    # Refuse bad input now, and not after minutes of indexing.
    native.Terms(text)
    Page(offset, limit)
    if reload and not elasticsearch:
        raise PrequelError("--reload needs --elasticsearch; for SQLite, `prequel index --rebuild`")
    backend = open_backend(elasticsearch)
    searcher_of(repository).prepare(progress)
    backend.load_commits(repository, rebuild=reload, progress=progress)
    named = {repository_name(repository): repository}
    return search_loaded(backend, named, text, order=order, offset=offset, limit=limit)


def search_loaded(
    backend: Backend,
    repositories: Mapping[str, Repository],
    text: str,
    *,
    order: SearchOrder,
    offset: int,
    limit: int,
) -> SearchResults:
    """Search repositories that `backend` has caught up with, as one history."""
    terms = native.Terms(text)
    searchers = [searcher_of(repository) for repository in repositories.values()]
    _check_releases(terms, searchers)
    found = backend.find_commits(list(repositories.values()), terms, order, Page(offset, limit))
    described: dict[tuple[int, str], SearchHit] = {}
    for position, (name, searcher) in enumerate(zip(repositories, searchers, strict=True)):
        for hit in searcher.describe(terms, [id for at, id in found.hits if at == position]):
            hit["repository"] = name
            described[position, hit["id"]] = hit
    return SearchResults(
        total=found.total,
        offset=offset,
        commits=[described[hit] for hit in found.hits if hit in described],
        facets=CommitFacets(
            release=found.facet("release"), author=found.facet("author"), path=found.facet("path")
        ),
        warnings=[warning for searcher in searchers for warning in searcher.warnings()],
    )


def complete(repository: Repository, prefix: str, *, limit: int = 10) -> list[Completion]:
    """Identifiers that start with `prefix`, the most often changed first."""
    return searcher_of(repository).complete(prefix, limit)


def _check_releases(terms: native.Terms, searchers: Sequence[native.Searcher]) -> None:
    """A mistyped release would otherwise look like one without matches."""
    for term in terms.to_list():
        for value in term["values"] if term["field"] == "release" else ():
            if all(searcher.release_names(value) is None for searcher in searchers):
                names = [name for each in searchers for name, _ in each.version()["releases"]]
                known = f"they go from {names[0]} to {names[-1]}" if names else "there are none"
                raise PrequelError(f"{value!r} is not a release or a range of releases; {known}")
