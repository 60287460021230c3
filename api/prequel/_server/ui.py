"""Serves the built web UI. Its pages are routed in the browser, so they share one file."""

from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.responses import FileResponse, PlainTextResponse
from starlette.exceptions import HTTPException

from prequel._server.errors import refusal_response

BUILT_UI = Path(__file__).parent.parent / "_ui"
_NOT_BUILT = "This installation has no web UI; `make ui` builds it. The API is under /api/v1.\n"


def serve_ui(app: FastAPI, folder: Path) -> None:
    """Answer from `folder` whatever no route matches."""
    # A request only picks from this list, so it cannot name another file.
    files = {f"/{file.relative_to(folder).as_posix()}": file for file in folder.rglob("*.*")}

    @app.exception_handler(404)
    async def page(request: Request, _: HTTPException) -> Response:
        path = request.scope["path"]
        if request.method in ("GET", "HEAD") and not path.startswith("/api/"):
            is_asset = path.startswith("/assets/")
            if file := files.get(path if is_asset or path in files else "/index.html"):
                # An asset's name holds a hash of its content.
                caching = "max-age=31536000, immutable" if is_asset else "no-cache"
                return FileResponse(file, headers={"Cache-Control": caching})
            if not files:
                return PlainTextResponse(_NOT_BUILT, 404)
        return refusal_response("not-found", "no such route; /api/v1/openapi.json lists them")
