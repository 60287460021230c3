"""The Model Context Protocol server. Its tools change no file, and cannot name a command to run."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from anyio import from_thread
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp_types import ToolAnnotations
from pydantic import Field

import prequel
from prequel._errors import PrequelError
from prequel._library.choices import check_choices
from prequel._library.distribution import installed_version
from prequel._library.guards import Guards
from prequel._library.porting import NothingToPort, PortJob, porting
from prequel._library.repository import Repository

INSTRUCTIONS = """\
Prequel ports out-of-tree Linux drivers. Call `port` on the driver's folder and apply `patch.diff`
there with `git apply`, or the decoded `patch.diff_base64` if there is one.
Then look at each fix whose `safety` is "review", as its `check` says. For
each issue whose fix is "refused", edit its `locations` by hand: `source_declaration` and
`target_declaration` show the change, and `fix.brief` the same conversion in a similar driver."""
KERNEL = "An installed release, a headers folder, a source tree or archive, or a git revision."

Source = Annotated[str, Field(description="The driver's folder.")]
Kernel = Annotated[str, Field(description=KERNEL)]
Limit = Annotated[int, Field(ge=1, description="How many commits.")]
Result = dict[str, Any]


class _Tools:
    """The docstrings are what a client shows."""

    def __init__(
        self, repository: Repository | None, build: str | None, learnt: Sequence[Path]
    ) -> None:
        self._repository = repository
        self._build = build
        self._learnt = learnt
        self._porting = threading.Lock()
        self._is_closing = False

    def port(
        self,
        source: Source,
        from_kernel: Kernel | None = None,
        to_kernels: list[Kernel] | None = None,
        log: Annotated[str | None, Field(description="The text of a failed build's log.")] = None,
        compat: Annotated[
            Guards,
            Field(description="Keep the old code under version or compile tests, or drop it."),
        ] = None,
        choices: Annotated[
            dict[str, str] | None, Field(description='For a fix\'s id, "skip" or one of its ways.')
        ] = None,
        limit: Limit = 2,
    ) -> Result:
        """Find, explain and fix what stops a driver building on other kernels.

        Kernels that are left out are chosen from those installed. No file is changed.
        """
        job = PortJob(
            Path(source),
            self._repository,
            None if log is None else log.encode(errors="replace"),
            from_kernel,
            to_kernels or (),
            build=self._build,
            compat=compat,
            limit=limit,
            learnt=self._learnt,
        )
        notes: list[str] = []
        try:
            with (
                self._porting,
                _explaining_errors(),
                porting(job, notes.append, self._stop_if_cancelled) as patch,
            ):
                report = patch(choices or {}).report
                check_choices(choices or {}, report)
        except NothingToPort as nothing:
            return {**nothing.report, "notes": notes}
        return {**report, "notes": notes}

    def check(self, source: Source, from_kernel: Kernel, to_kernels: list[Kernel]) -> Result:
        """Tell from a driver's source alone what will break on other kernels."""
        with _explaining_errors():
            report = prequel.check(
                self._repository,
                source=Path(source),
                from_revision=from_kernel,
                to_revisions=to_kernels,
                progress=self._stop_if_cancelled,
            )
        return dict(report)

    def symbol(self, name: str) -> Result:
        """When a function, macro, type, struct.member, header or CONFIG_ came, changed and went."""
        with _explaining_errors():
            return dict(prequel.symbol(self._clone(), name, progress=self._stop_if_cancelled))

    def search(self, text: str, limit: Limit = 10) -> Result:
        """Search commits by words, and by added:NAME, removed:NAME, path:, author: and release:."""
        with _explaining_errors():
            found = prequel.search(
                self._clone(), text, limit=limit, progress=self._stop_if_cancelled
            )
        return dict(found)

    def query(
        self,
        pql: str,
        range: Annotated[str | None, Field(description="Only these commits, as A..B.")] = None,
        limit: Limit = 10,
    ) -> Result:
        """Find the commits that make a change, described like a Coccinelle semantic patch:

        @@
        expression list arguments;
        @@
        - strlcpy(arguments)
        + strscpy(arguments)
        """
        with _explaining_errors():
            found = prequel.query(
                self._clone(), pql, range=range, limit=limit, progress=self._stop_if_cancelled
            )
        return dict(found)

    def close(self) -> None:
        """Cancel the calls that still run, and wait until a port has removed its copies."""
        self._is_closing = True
        with self._porting:
            pass

    def _stop_if_cancelled(self, stage: str, done: int, total: int) -> None:
        if self._is_closing:
            raise CancelledError
        from_thread.check_cancelled()

    def _clone(self) -> Repository:
        if self._repository is None:
            raise PrequelError("this needs a kernel clone; start `prequel mcp` with --repo DIR")
        return self._repository


def serve(repository: Repository | None, build: str | None, learnt: Sequence[Path]) -> None:
    """Answer on standard input and output, until the client closes them."""
    server: MCPServer[None] = MCPServer(
        "prequel", instructions=INSTRUCTIONS, version=installed_version(), log_level="WARNING"
    )
    tools = _Tools(repository, build, learnt)
    # A build runs the driver's own makefiles, which may do anything.
    server.add_tool(tools.port, annotations=ToolAnnotations(read_only_hint=build is None))
    for tool in (tools.check, tools.symbol, tools.search, tools.query):
        server.add_tool(tool, annotations=ToolAnnotations(read_only_hint=True))
    try:
        server.run("stdio")
    finally:
        tools.close()


@contextmanager
def _explaining_errors() -> Iterator[None]:
    """The library hides the message of any other exception from the client."""
    try:
        yield
    except (PrequelError, OSError) as error:
        raise ToolError(str(error)) from error
