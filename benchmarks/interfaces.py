"""Times the same work through the command, Python, MCP and HTTP.

    python benchmarks/interfaces.py REPOSITORY [FOLDER:OLD:NEW...]

OLD and NEW are series such as 6.12, whose headers must be installed. Nothing is built. Each figure
is the median wall time after one run that warms the caches, with both servers already started.
"""

import argparse
import json
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import httpx
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

import prequel
from measure import measure, print_table
from prequel._library.installed import headers_for
from served import serving, wait_until_ready

NAMES = ("init_MUTEX", "kmalloc")
SEARCHES = ("removed:init_MUTEX", "fix")
QUERIES = {
    "a rare name": "@@ @@\n- init_MUTEX(...)\n+ sema_init(...)\n",
    "a common name": "@@ @@\n- kmalloc(...)\n+ kzalloc(...)\n",
}
UPLOADED = ("*.[ch]", "Makefile", "Kbuild", "Kconfig", "dkms.conf")
LIMIT = 10

Work = Callable[[], object]


@dataclass(frozen=True)
class Interfaces:
    path: Path
    repository: prequel.Repository
    tool: Callable[..., object]
    http: httpx.Client

    def command(self, *words: object) -> None:
        measure("prequel", *words, "--json")

    def get(self, route: str, **parameters: Any) -> None:
        self.http.get(route, params=parameters).raise_for_status()

    def job(self, route: str, **request: Any) -> None:
        """Start a job, and follow it to its end as the web UI does."""
        started = self.http.post(route, **request).raise_for_status().json()
        events = self.http.get(f"/jobs/{started['id']}/events").text
        *_, last = (line for line in events.split("\n") if line.startswith("data:"))
        ended = json.loads(last.removeprefix("data:"))["job"]
        if ended["state"] != "done":
            sys.exit(f"{route}: {ended['error']}")


@contextmanager
def started(path: Path, kernels: Sequence[str]) -> Iterator[Interfaces]:
    with ExitStack() as stack:
        options = [f"--kernel={kernel}" for kernel in kernels]
        address, _ = stack.enter_context(serving(path, options))
        wait_until_ready(address)
        http = stack.enter_context(httpx.Client(base_url=f"http://{address}/api/v1", timeout=600))
        words = ["mcp", "--repo", str(path)]
        server = StdioServerParameters(command="prequel", args=words, env=dict(os.environ))
        portal = stack.enter_context(start_blocking_portal())
        client = stack.enter_context(portal.wrap_async_context_manager(Client(server)))

        def tool(name: str, /, **arguments: object) -> None:
            result = portal.call(client.call_tool, name, arguments)
            if result.is_error:
                sys.exit(f"{name}: {result.content}")

        yield Interfaces(path, prequel.Repository(path), tool, http)


def symbol(using: Interfaces, name: str) -> Sequence[Work]:
    return (
        lambda: using.command("symbol", name, "--repo", using.path),
        lambda: prequel.symbol(using.repository, name),
        lambda: using.tool("symbol", name=name),
        lambda: using.get("/repositories/r/symbol", name=name),
    )


def search(using: Interfaces, text: str) -> Sequence[Work]:
    return (
        lambda: using.command("search", text, "--repo", using.path, "--limit", LIMIT),
        lambda: prequel.search(using.repository, text, limit=LIMIT),
        lambda: using.tool("search", text=text, limit=LIMIT),
        lambda: using.get("/search/commits", q=text, limit=LIMIT),
    )


def query(using: Interfaces, file: Path) -> Sequence[Work]:
    text = file.read_text()
    return (
        lambda: using.command("query", file, "--repo", using.path, "--limit", LIMIT),
        lambda: prequel.query(using.repository, text, limit=LIMIT),
        lambda: using.tool("query", pql=text, limit=LIMIT),
        lambda: using.job("/repositories/r/queries", json={"query": text, "limit": LIMIT}),
    )


def upload(source: Path, old: str, new: str) -> dict[str, object]:
    paths = sorted(path for pattern in UPLOADED for path in source.rglob(pattern))
    return {
        "data": {"from_revision": old, "to_revision": new},
        "files": [("files", (str(it.relative_to(source)), it.read_bytes())) for it in paths],
    }


def check(using: Interfaces, source: Path, old: str, new: str) -> Sequence[Work]:
    return (
        lambda: using.command("check", "--source", source, "--from", old, "--to", new),
        lambda: prequel.check(None, source=source, from_revision=old, to_revisions=[new]),
        lambda: using.tool("check", source=str(source), from_kernel=old, to_kernels=[new]),
        lambda: using.job("/checks", **upload(source, old, new)),
    )


def port(using: Interfaces, source: Path, old: str, new: str) -> Sequence[Work | None]:
    """Python's `port_and_fix` needs a log, so it takes no part."""
    subject = ("--source", source, "--from", old, "--to", new)
    return (
        lambda: using.command("port", *subject, "--no-build", "--no-save"),
        None,
        lambda: using.tool("port", source=str(source), from_kernel=old, to_kernels=[new]),
        lambda: using.job("/ports", **upload(source, old, new)),
    )


def milliseconds(work: Work) -> float:
    before = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - before)


def row(title: str, ways: Sequence[Work | None], runs: int) -> list[str]:
    # The interfaces take turns, so that a busy moment slows them all alike.
    rounds = [[milliseconds(way) if way else 0 for way in ways] for _ in range(1 + runs)]
    command, *others = (median(times) for times in zip(*rounds[1:], strict=True))
    return [title, f"{command:.0f}", *(f"{it / command:.2f}" if it else "" for it in others)]


def release_of(series: str) -> str:
    """Beside a clone, a series would be taken for one of its revisions."""
    headers = headers_for(series) or sys.exit(f"no headers of {series} are installed")
    return headers.release


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("drivers", nargs="*", metavar="FOLDER:OLD:NEW")
    parser.add_argument("--runs", type=int, default=7)
    arguments = parser.parse_args()
    given = (it.rsplit(":", 2) for it in arguments.drivers)
    drivers = [(folder, release_of(old), release_of(new)) for folder, old, new in given]
    kernels = sorted({kernel for _, *pair in drivers for kernel in pair})
    with started(arguments.repository, kernels) as using, TemporaryDirectory() as scratch:
        cases: dict[str, Sequence[Work | None]] = {}
        cases |= {f"`symbol {name}`": symbol(using, name) for name in NAMES}
        cases |= {f"`search {text}`": search(using, text) for text in SEARCHES}
        for title, text in QUERIES.items():
            (file := Path(scratch, f"{title}.pql")).write_text(text)
            cases[f"`query`, {title}"] = query(using, file)
        for folder, old, new in drivers:
            source = Path(folder).resolve()
            cases[f"`check`, {source.name}"] = check(using, source, old, new)
            cases[f"`port`, {source.name}"] = port(using, source, old, new)
        print_table(
            ("Work", "Command, ms", "Python over it", "MCP over it", "HTTP over it"),
            [row(title, ways, arguments.runs) for title, ways in cases.items()],
        )


if __name__ == "__main__":
    main()
