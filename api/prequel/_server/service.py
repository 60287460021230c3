"""Everything that one running server holds, and how a route gets at it."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request
from fastapi import Path as InPath

from prequel._audit.store import default_path
from prequel._errors import PrequelError
from prequel._library import audit
from prequel._library.progress import Progress
from prequel._library.repository import Repository
from prequel._library.search import Backend, open_backend, repository_name, searcher_of
from prequel._server.errors import RequestError
from prequel._server.jobs import Jobs
from prequel._server.kernels import Kernels
from prequel._server.redaction import Redactor
from prequel._server.reports import ReportStore
from prequel._server.upkeep import Upkeep
from prequel.models.service import ServedRepository


@dataclass(frozen=True)
class Settings:
    repositories: Sequence[tuple[str | None, Path]] = ()
    """Each with the name to serve it under, if not its folder's."""
    data: Path | None = None
    elasticsearch: Sequence[str] = ()
    kernels: Sequence[tuple[str | None, Path]] = ()
    """Named as the repositories are."""
    learnt: Sequence[Path] = ()


class Served:
    """A configured repository, whose index and search follow its HEAD."""

    def __init__(self, name: str, repository: Repository, jobs: Jobs, backend: Backend) -> None:
        self.name = name
        self.repository = repository
        self._backend = backend
        self._searcher = searcher_of(repository)
        stamp = self._searcher.stamp
        self.index = Upkeep(jobs, "index", f"the index of {name}", stamp, self._index)
        self.search = Upkeep(
            jobs, "load", f"the search index of {name}", stamp, self._load, after=self.index
        )

    def describe(self) -> ServedRepository:
        index = self.index.readiness()
        ready = index["state"] == "ready"
        return ServedRepository(
            name=self.name,
            commits=self._searcher.commit_count() if ready else None,
            index=index,
            search=self.search.readiness() if ready else index,
        )

    def _index(self, progress: Progress) -> None:
        self._searcher.prepare(progress)
        self.search.refresh()

    def _load(self, progress: Progress) -> None:
        # HEAD may have moved again since it was indexed.
        self._searcher.prepare(progress)
        self._backend.load_commits(self.repository, progress=progress)


class Service:
    def __init__(self, settings: Settings) -> None:
        self.scans = settings.data / default_path().name if settings.data else default_path()
        self.reports = ReportStore(self.scans.with_name("reports.sqlite"))
        self.backend = open_backend(settings.elasticsearch)
        self.searching = ThreadPoolExecutor(self.backend.concurrency, "search")
        self.redact = Redactor()
        self.redact.hide(self.scans.parent, "DATA")
        self.kernels = Kernels(settings.kernels)
        for kernel, path in self.kernels.paths.items():
            self.redact.hide(path, kernel)
        self.learnt = [file.resolve() for file in settings.learnt]
        for file in self.learnt:
            if not file.is_file():
                raise PrequelError(f"--learnt {file} is not a file; `prequel learn` writes one")
            self.redact.hide(file, file.name)
        self.jobs = Jobs(self.redact)
        self.findings = Upkeep(
            self.jobs,
            "load",
            "the search index of findings",
            # A new status leaves the list as it is.
            lambda: (
                audit.list_scans(store=self.scans),
                self.scans.exists() and self.scans.stat().st_mtime_ns,
            ),
            lambda progress: self.backend.load_findings(self.scans, progress=progress),
        )
        self.repositories: dict[str, Served] = {}
        for name, path in settings.repositories:
            self._serve(name, Repository(path))

    def start(self) -> None:
        for served in self.repositories.values():
            served.index.refresh()

    def close(self) -> None:
        self.jobs.close()
        self.searching.shutdown()

    def served(self, name: str) -> Served:
        if name not in self.repositories:
            known = ", ".join(self.repositories) or "none; start the server with --repo"
            raise RequestError("not-found", f"no repository is named {name!r}; served: {known}")
        return self.repositories[name]

    def repository(self, name: str | None) -> Repository | None:
        """For work that kernels alone can do."""
        return self.served(name).repository if name else None

    def _serve(self, chosen_name: str | None, repository: Repository) -> None:
        name = chosen_name or repository_name(repository)
        location = searcher_of(repository).location()
        if name in self.repositories:
            raise PrequelError(f"two repositories are named {name}; name one with --repo NAME=DIR")
        if any(
            searcher_of(s.repository).location() == location for s in self.repositories.values()
        ):
            raise PrequelError(f"{location} is given twice; leave one --repo out")
        self.redact.hide(location, name)
        self.repositories[name] = Served(name, repository, self.jobs, self.backend)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


TheService = Annotated[Service, Depends(_service)]


async def _served(
    service: TheService, repository: Annotated[str, InPath(description="A served name.")]
) -> Served:
    return service.served(repository)


TheRepository = Annotated[Served, Depends(_served)]
