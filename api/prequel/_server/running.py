"""Listens on a socket, and serves until interrupted."""

import logging
import signal
import socket
from contextlib import suppress

import uvicorn

from prequel._errors import PrequelError
from prequel._server.app import new_app
from prequel._server.guard import Access
from prequel._server.service import Service

_GRACE_SECONDS = 5


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address[:2], family=family, backlog=1024)
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or error
        advice = "give another --host or --port"
        raise PrequelError(f"cannot listen on {host} port {port}: {reason}; {advice}") from None
    # Connections inherit this. Without it each response waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve(listener: socket.socket, service: Service, access: Access) -> None:
    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            # A stream of events ends only with its job, and would hold up the exit.
            service.jobs.stop()
            await super().shutdown(sockets)

    logging.basicConfig(format="%(levelname)s: %(message)s")
    config = uvicorn.Config(
        new_app(service, access),
        log_config=None,
        access_log=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    # After its shutdown Uvicorn raises the signal again, which must not end the process unswept.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
    with suppress(KeyboardInterrupt):
        Server(config).run([listener])
