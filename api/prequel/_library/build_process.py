"""Runs one build command and captures what it says."""

import fcntl
import os
import re
import signal
import subprocess
import threading
from collections.abc import Mapping
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from typing import IO

from prequel._errors import PrequelError
from prequel._library.confinement import can_use_tmp, confined_settings, start_confined
from prequel._library.progress import Progress

MAX_LOG_BYTES = 512 << 20
POLL_SECONDS = 0.05
GRACE_SECONDS = 2
SHELL_CANNOT_RUN = (126, 127)
# Ends the build if its standard input closes early, as it does however this process dies.
WATCHED = 'exec 3<&0 </dev/null; (read _ <&3 || kill 0) >/dev/null 2>&1 & exec "$@" 3<&-'
DKMS_LOG = re.compile(rb"^Consult (/.*make\.log) for more information", re.MULTILINE)

_ending = threading.Event()


def run_build(
    command: str,
    folder: Path,
    writable: Path,
    settings: Mapping[str, str] | None = None,
    progress: Progress | None = None,
) -> tuple[int, bytes]:
    """Run a shell command in `folder`, with `settings` added to its environment.

    It can write only below `writable`. Gives its status, and its output and errors in order,
    followed by DKMS's make.log if they name one.
    """
    if not command.strip():
        raise PrequelError("the build command is empty; give one such as 'make -C KDIR M=$PWD'")
    if not folder.is_dir():
        raise PrequelError(f"{folder} is not a folder; give the folder to build in")
    environment = {**_environment(folder), **confined_settings(writable), **(settings or {})}
    # In memory, so that the log can still say that the disk is full.
    with os.fdopen(os.memfd_create("log"), "w+b") as output:
        fcntl.fcntl(output, fcntl.F_SETFL, os.O_APPEND)
        process = start_confined(
            [writable],
            lambda confining: subprocess.Popen(
                ["/bin/sh", "-c", WATCHED, "sh", *confining, "/bin/sh", "-c", command],
                cwd=folder,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=subprocess.STDOUT,
                process_group=0,
            ),
        )
        try:
            status = _wait(process, output, progress)
        except BaseException:
            _stop(process)
            raise
        finally:
            _release_watcher(process)
        output.seek(0)
        log = output.read(MAX_LOG_BYTES)
    if status in SHELL_CANNOT_RUN and log.count(b"\n") <= 1:
        reason = log.decode(errors="replace").strip()
        raise PrequelError(f"the build command could not be run ({reason}); check --build")
    return status, log + _dkms_logs(log)


def stop_all_builds() -> None:
    """For a process that is ending. A signal reaches only one thread, and builds use others."""
    _ending.set()


def _environment(folder: Path) -> dict[str, str]:
    """English messages, and a make that goes on after an error, so that one run shows them all."""
    environment = {**os.environ, "PWD": str(folder.resolve()), "LC_MESSAGES": "C"}
    # The compiler's command lines say which files were compiled, and with which flags.
    environment["KBUILD_VERBOSE"] = "1"
    environment.pop("LANGUAGE", None)
    if everything := environment.pop("LC_ALL", None):
        environment["LC_CTYPE"] = everything
    # A make that started us would hand down its own variables and job server.
    inherited = "" if "MAKELEVEL" in environment else environment.get("MAKEFLAGS", "")
    options = inherited if inherited.startswith("-") or "=" in inherited else f"-{inherited}"
    # The user's own -j comes later and wins.
    ours = f"-k -j{len(os.sched_getaffinity(0))}"
    # -O keeps each compiler's messages together, but make 4.3 crashes if /tmp is closed to it.
    ours += " -Otarget" if can_use_tmp() else ""
    environment["MAKEFLAGS"] = f"{ours} {options}" if inherited else ours
    return environment


def _wait(process: subprocess.Popen[bytes], output: IO[bytes], progress: Progress | None) -> int:
    while True:
        with suppress(subprocess.TimeoutExpired):
            return process.wait(POLL_SECONDS)
        if _ending.is_set():
            raise CancelledError
        if os.fstat(output.fileno()).st_size > MAX_LOG_BYTES:
            raise PrequelError(
                f"the build wrote more than {MAX_LOG_BYTES >> 20} MB and was stopped; "
                "run it yourself and give its log"
            )
        if progress:
            progress("Building", 0, 0)


def _stop(process: subprocess.Popen[bytes]) -> None:
    """End the build and all that it started, leaving make time to delete half-written files."""
    for number in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, number)
        with suppress(subprocess.TimeoutExpired):
            process.wait(GRACE_SECONDS)


def _release_watcher(process: subprocess.Popen[bytes]) -> None:
    if process.stdin:
        with suppress(BrokenPipeError), process.stdin:
            process.stdin.write(b"\n")


def _dkms_logs(output: bytes) -> bytes:
    logs = b""
    for name in dict.fromkeys(DKMS_LOG.findall(output)):
        path = Path(os.fsdecode(name))
        if path.is_file():
            with path.open("rb") as file:
                logs += b"\n" + file.read(MAX_LOG_BYTES)
    return logs
