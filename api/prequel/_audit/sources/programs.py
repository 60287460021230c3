"""Runs the programs that fetch and unpack sources."""

import os
import re
import subprocess
from pathlib import Path

from prequel._audit.sources.contents import Unreadable

_DEBIAN_PACKAGES = {"dpkg-source": "dpkg-dev", "apt-get": "apt", "apt-cache": "apt"}
INTERRUPTED = "was interrupted"
# dpkg-source outlives the tar that it runs.
_SIGNAL = re.compile(rb"(killed by|received) signal|Interrupted system call")
_ERROR_MARKS = ("E: ", "error: ", "fatal: ")


def output_of(*command: str | Path, cwd: Path | None = None, stdin: bytes = b"") -> bytes:
    program = str(command[0])
    environment = {**os.environ, "LC_ALL": "C"}
    try:
        done = subprocess.run(command, cwd=cwd, input=stdin, capture_output=True, env=environment)
    except FileNotFoundError as error:
        package = _DEBIAN_PACKAGES.get(program, program)
        raise Unreadable(f"{program} is needed; install the package {package}") from error
    if done.returncode < 0 or (done.returncode and _SIGNAL.search(done.stderr)):
        raise Unreadable(f"{program} {INTERRUPTED}")
    if done.returncode:
        lines = done.stderr.decode(errors="replace").splitlines() or ["no message"]
        cause = next((line for line in lines if any(m in line for m in _ERROR_MARKS)), lines[-1])
        raise Unreadable(f"{program} failed: {cause}")
    return done.stdout
