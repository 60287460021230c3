"""Starts `prequel serve` and talks to it, for the benchmarks that time HTTP."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any


class Client:
    def __init__(self, address: str) -> None:
        self._connection = HTTPConnection(address, timeout=120)

    def request(self, method: str, path: str, body: object = None) -> bytes:
        content = None if body is None else json.dumps(body)
        headers = {"Content-Type": "application/json"}
        self._connection.request(method, f"/api/v1{path}", content, headers)
        response = self._connection.getresponse()
        answer = response.read()
        if response.status >= 400:
            raise HTTPException(f"{path}: {answer.decode()}")
        return answer

    def close(self) -> None:
        self._connection.close()


def call(address: str, method: str, path: str, body: object = None) -> Any:
    with closing(Client(address)) as client:
        return json.loads(client.request(method, path, body))


@contextmanager
def serving(repository: Path, options: Sequence[str]) -> Iterator[tuple[str, int]]:
    """The server's address and process id."""
    with tempfile.TemporaryDirectory() as data:
        command = ["prequel", "serve", "--port=0", f"--repo=r={repository}", f"--data={data}"]
        with subprocess.Popen([*command, *options], stderr=subprocess.PIPE, text=True) as server:
            try:
                assert server.stderr
                if not (first_line := server.stderr.readline()).startswith("Serving on"):
                    sys.exit(first_line)
                yield first_line.rpartition("/")[2].strip(), server.pid
            finally:
                server.terminate()


def wait_until_ready(address: str) -> int:
    while True:
        [served] = call(address, "GET", "/repositories")
        if served["search"]["state"] == "ready":
            return int(served["commits"])
        if served["search"]["state"] == "failed":
            sys.exit(served["search"]["job"]["error"])
        time.sleep(0.5)
