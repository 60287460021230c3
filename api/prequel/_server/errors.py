"""The one shape of an error response, and how exceptions become it."""

from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from prequel._errors import PrequelError
from prequel._library.audit import UnknownFinding, UnknownRule, UnknownScan
from prequel._library.search import SearchUnavailable
from prequel.models.service import ErrorCode, Refusal

_STATUS: dict[ErrorCode, int] = {
    "bad-input": 400,
    "token-needed": 401,
    "forbidden": 403,
    "not-found": 404,
    "index-not-ready": 409,
    "outdated": 412,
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

# By pydantic's type of fault. Its own messages speak of patterns, inputs and Python's types.
_FAULTS = {
    "missing": "this is needed",
    "extra_forbidden": "there is no such option",
    "int_parsing": "give a whole number",
    "int_type": "give a whole number",
    "bool_parsing": "give true or false",
    "greater_than_equal": "give {ge:,} or more",
    "less_than_equal": "give {le:,} or less",
    "literal_error": "give {expected}",
    "string_too_long": "give at most {max_length:,} characters",
    "string_pattern_mismatch": "it has a character that cannot be used",
    "too_long": "give at most {max_length:,}",
    "too_short": "give at least {min_length:,}",
    "json_invalid": "this is not JSON",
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
    is_unknown = isinstance(error, UnknownScan | UnknownFinding | UnknownRule)
    return "not-found" if is_unknown else "bad-input"


def _in_plain_words(fault: Mapping[str, Any]) -> str:
    name = next(part for part in reversed(fault["loc"]) if isinstance(part, str))
    advice = _FAULTS.get(fault["type"], "this is not of the right kind")
    return f"{name}: {advice.format_map(fault.get('ctx', {}))}"


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(PrequelError)
    async def refused(request: Request, error: PrequelError) -> JSONResponse:
        return refusal_response(_code_of(error), request.app.state.service.redact(str(error)))

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        faults = map(_in_plain_words, error.errors()[:5])
        return refusal_response("invalid-request", "; ".join(faults))

    @app.exception_handler(HTTPException)
    async def unrouted(_: Request, error: HTTPException) -> JSONResponse:
        refusal = Refusal(code=_CODE.get(error.status_code, "bad-input"), message=error.detail)
        return JSONResponse(refusal, error.status_code, error.headers)

    @app.exception_handler(Exception)
    async def crashed(_: Request, __: Exception) -> JSONResponse:
        return refusal_response("internal", INTERNAL_MESSAGE)
