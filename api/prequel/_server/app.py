"""Puts the routes, the guard and the UI together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI
from starlette.concurrency import run_in_threadpool
from starlette.middleware.gzip import GZipMiddleware

from prequel._server.errors import REFUSALS, handle_errors
from prequel._server.guard import API, Access, Guard
from prequel._server.limits import LIMITS
from prequel._server.routes import (
    about,
    checks,
    jobs,
    queries,
    reports,
    repositories,
    scans,
    search,
)
from prequel._server.service import Service
from prequel._server.ui import BUILT_UI, serve_ui

# Smaller responses, such as a page of search results, arrive sooner as they are.
_COMPRESSED_FROM_BYTES = 64 << 10


def new_api() -> FastAPI:
    """The routes alone, which is enough for the OpenAPI document."""
    app = FastAPI(
        title="Prequel",
        version="1",
        openapi_url=f"{API}/openapi.json",
        # These two pages load their scripts from another site.
        docs_url=None,
        redoc_url=None,
        lifespan=_lifespan,
        responses=REFUSALS,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        form_limits={"max_files": LIMITS["upload_files"] + 1},
    )
    for area in (search, repositories, queries, reports, checks, scans, jobs, about):
        app.include_router(area.router, prefix=API)
    return app


def new_app(service: Service, access: Access, ui: Path = BUILT_UI) -> FastAPI:
    app = new_api()
    app.state.service = service
    handle_errors(app)
    serve_ui(app, ui)
    app.add_middleware(GZipMiddleware, minimum_size=_COMPRESSED_FROM_BYTES, compresslevel=3)
    app.add_middleware(Guard, access=access)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    service: Service = app.state.service
    service.start()
    yield
    await run_in_threadpool(service.close)
