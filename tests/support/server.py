"""A real `prequel serve` on a free port of loopback."""

import json
import os
import re
import signal
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import httpx

PATIENCE_SECONDS = 180


def eventually(probe):
    """The first true value of `probe`."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := probe()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return value


class Server:
    def __init__(self, url, output, process):
        self.process = process
        self.url = url
        self.output = output
        self.http = httpx.Client(
            base_url=f"{url}/api/v1", timeout=PATIENCE_SECONDS, trust_env=False
        )

    def call(self, method, path, status=200, **options):
        """The JSON of a response with this status, waiting first for any index that it needs."""

        def settled():
            response = self.http.request(method, path, **options)
            return response.status_code != 409 and [response]

        [response] = eventually(settled)
        assert response.status_code == status, response.text
        return response.json() if response.content else None

    def get(self, path, status=200, **params):
        return self.call("GET", path, status, params=params)

    def events(self, job):
        with self.http.stream("GET", f"/jobs/{job['id']}/events") as stream:
            lines = (line for line in stream.iter_lines() if line.startswith("data:"))
            return [json.loads(line.removeprefix("data:")) for line in lines]

    def run_job(self, path, state="done", **options):
        job = self.events(self.call("POST", path, 202, **options))[-1]["job"]
        assert job["state"] == state, job
        return job

    def scan(self, files, **fields):
        """The id of the stored scan. `files` are contents by their paths."""
        uploads = [("files", each) for each in files.items()]
        return self.run_job("/scans", files=uploads, data=fields)["result"]["scan"]

    def port(self, repository, log, files, **fields):
        """The id of the saved report."""
        uploads = [("log", ("log", log)), *(("files", each) for each in files.items())]
        job = self.run_job(f"/repositories/{repository}/ports", files=uploads, data=fields)
        return job["result"]["report"]


@contextmanager
def serving(*arguments, env=None):
    """On leaving, checks that Ctrl-C stops the server and that it logged no crash."""
    with tempfile.NamedTemporaryFile() as log:
        output = Path(log.name).read_text
        command = ["prequel", "serve", "--port", "0", *map(str, arguments)]
        process = subprocess.Popen(command, stderr=log, env={**os.environ, **(env or {})})

        def address():
            assert process.poll() is None, output()
            return re.search(r"Serving on (\S+)\n", output())

        try:
            server = Server(eventually(address)[1], output, process)
            with server.http:
                server.get("/health")
                yield server
            if process.returncode is None:
                process.send_signal(signal.SIGINT)
                assert process.wait(PATIENCE_SECONDS) == 0, output()
            assert "Traceback" not in output(), output()
        finally:
            process.kill()
            process.wait()


def restore_released_data(folder):
    """Fills a folder for `--data` with reports and scans as release 0.1.0 saved them."""
    for dump in (Path(__file__).parents[1] / "server/released").glob("*.sql"):
        with closing(sqlite3.connect(folder / f"{dump.stem}.sqlite")) as database:
            database.executescript(dump.read_text())
    return folder
