"""Decides who may talk to the server, and how much they may send, before any route runs."""

import hmac
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from prequel._server.errors import RequestError, refusal_response
from prequel._server.limits import LIMITS

API = "/api/v1"
_WITHOUT_TOKEN = {f"{API}/health", f"{API}/openapi.json"}
_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
_RESPONSE_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
]


@dataclass(frozen=True)
class Access:
    token: str | None = None
    host_names: frozenset[str] = frozenset()
    """Lower-case names that the server answers to, besides `localhost` and addresses."""


def access_for(address: str, host_names: Sequence[str], token: str | None) -> Access:
    """Makes a token if none is given and other machines can reach a server on `address`."""
    # A name of its own means a proxy in front, which makes even loopback reachable.
    if not token and (host_names or not ip_address(address).is_loopback):
        token = secrets.token_urlsafe(24)
    return Access(token, frozenset(name.lower() for name in host_names))


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def _host_name(authority: str) -> str:
    try:
        return urlsplit(f"//{authority}").hostname or ""
    except ValueError:
        return ""


def _check_host(access: Access, authority: str) -> None:
    # A hostile page can point a name of its own at this server, but not an address.
    name = _host_name(authority)
    if not (name == "localhost" or name in access.host_names or _is_address(name)):
        advice = "if that is a name of this server, start it with --allow-host"
        raise RequestError("forbidden", f"the host {name!r} is not served here; {advice}")


def _check_origin(headers: Headers) -> None:
    origin = headers.get("origin")
    foreign = origin is not None and origin.partition("://")[2] != headers.get("host")
    if foreign or headers.get("sec-fetch-site") in ("cross-site", "same-site"):
        raise RequestError("forbidden", "pages of other sites may not use this API")


def _check_token(expected: str, authorization: str) -> None:
    scheme, _, token = authorization.partition(" ")
    if scheme.lower() != "bearer" or not hmac.compare_digest(token.encode(), expected.encode()):
        advice = "send the server's token as 'Authorization: Bearer TOKEN'"
        raise RequestError("token-needed", f"the token is missing or wrong; {advice}")


def _body_limit(headers: Headers) -> int:
    is_upload = headers.get("content-type", "").startswith("multipart/form-data")
    return LIMITS["upload_bytes" if is_upload else "json_bytes"]


def _too_large(limit: int) -> str:
    return f"the request is over the limit of {limit >> 20} MiB; send less, or use the command line"


def _limited(receive: Receive, limit: int) -> Receive:
    """Counts what arrives, since a chunked body states no length."""
    received = 0

    async def receive_within_limit() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise HTTPException(413, _too_large(limit))
        return message

    return receive_within_limit


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_RESPONSE_HEADERS]
            await send(message)

        headers = Headers(scope=scope)
        app = self._app
        try:
            self._admit(scope["path"], headers)
        except RequestError as refusal:
            app = refusal_response(refusal.code, str(refusal))
        return await app(scope, _limited(receive, _body_limit(headers)), send_with_headers)

    def _admit(self, path: str, headers: Headers) -> None:
        _check_host(self._access, headers.get("host", ""))
        if not path.startswith("/api/"):
            return
        _check_origin(headers)
        if self._access.token and path not in _WITHOUT_TOKEN:
            _check_token(self._access.token, headers.get("authorization", ""))
        length, limit = headers.get("content-length", ""), _body_limit(headers)
        if length.isdecimal() and int(length) > limit:
            raise RequestError("too-large", _too_large(limit))
