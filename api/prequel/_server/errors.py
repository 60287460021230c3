"""The one shape of an error response, and how exceptions become it."""

from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from prequel._errors import PrequelError
from prequel._library.audit import UnknownRule, UnknownScan
from prequel._library.search import SearchUnavailable
from prequel.models.service import ErrorCode, Refusal

_STATUS: dict[ErrorCode, int] = {
    "bad-input": 400,
    "token-needed": 401,
    "forbidden": 403,
    "not-found": 404,
    "index-not-ready": 409,
    "too-large": 413,
    "invalid-request": 422,
    "busy": 429,
    "internal": 500,
    "search-unavailable": 503,
}
_CODE = {status: code for code, status in _STATUS.items()}
INTERNAL_MESSAGE = "internal error; the server's log has the details"

REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Refusal, "description": "The cause and the next step."}
    for status in ("4XX", "5XX")
}


class RequestError(PrequelError):
    """An error with a code of its own. Any other `PrequelError` is bad input."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(message)
        self.code = code


def refusal_response(code: ErrorCode, message: str) -> JSONResponse:
    headers = {"WWW-Authenticate": "Bearer"} if code == "token-needed" else None
    return JSONResponse(Refusal(code=code, message=message), _STATUS[code], headers)


def _code_of(error: PrequelError) -> ErrorCode:
    if isinstance(error, RequestError):
        return error.code
    if isinstance(error, SearchUnavailable):
        return "search-unavailable"
    return "not-found" if isinstance(error, UnknownScan | UnknownRule) else "bad-input"


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(PrequelError)
    async def refused(request: Request, error: PrequelError) -> JSONResponse:
        return refusal_response(_code_of(error), request.app.state.service.redact(str(error)))

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        faults = (f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors()[:5])
        return refusal_response("invalid-request", "; ".join(faults))

    @app.exception_handler(HTTPException)
    async def unrouted(_: Request, error: HTTPException) -> JSONResponse:
        refusal = Refusal(code=_CODE.get(error.status_code, "bad-input"), message=error.detail)
        return JSONResponse(refusal, error.status_code, error.headers)

    @app.exception_handler(Exception)
    async def crashed(_: Request, __: Exception) -> JSONResponse:
        return refusal_response("internal", INTERNAL_MESSAGE)
