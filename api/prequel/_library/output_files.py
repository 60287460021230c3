"""Writes the files that a user names, without harm to what is there."""

import errno
import fcntl
import os
import re
import shutil
import signal
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from prequel._errors import PrequelError

SOURCE_SUFFIXES = frozenset(
    (".c", ".h", ".S", ".s", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".rs", ".go", ".java", ".py")
)
BUILD_FILE = re.compile(
    r"(GNUm|M|m)akefile(\..*)?|K(build|config)(\..*)?|.*\.mk|dkms\.conf|configure(\.ac)?"
    r"|CMakeLists\.txt|meson\.build"
)
OPENINGS = {b"SQLite format 3\0": "an index or a database", b"#!": "a script"}
STAGED = re.compile(r"\.prequel-([0-9a-f]{16}|[a-z0-9_]{8})")
DISK_FULL = (errno.ENOSPC, errno.EDQUOT)


def check_output(option: str, file: Path, inputs: Iterable[Path | None] = ()) -> None:
    """Refuse, before any slow work, a `file` that cannot be written or must not be replaced.

    `inputs` are the other files that the command reads or writes.
    """
    real = Path(os.path.realpath(file))
    if file.is_dir():
        raise PrequelError(f"{option} {file} is a folder; give the name of a file to write")
    if _is_stream(file):
        return
    if not real.parent.is_dir():
        raise PrequelError(f"{option} {file}: there is no folder {file.parent}; create it first")
    if any(other and _is_same(real, other) for other in inputs):
        kind: str | None = "a file that this command uses"
    else:
        kind = _precious_kind(real) if real.exists() else None
    if kind:
        raise PrequelError(
            f"{option} would overwrite {file}, which is {kind}; give the name of a file to write"
        )


def write_output(file: Path, content: bytes) -> None:
    """Write one file that passed `check_output`. If that fails, what it held is still there."""
    if _is_stream(file):
        file.write_bytes(content)
    else:
        write_together({file: content})


def write_together(contents: Mapping[Path, bytes]) -> None:
    """Write files, keeping their owners, modes and links. None changes until all are on disk."""
    with ExitStack() as cleanup:
        ready = []
        for folder in {Path(os.path.realpath(file)).parent for file in contents}:
            remove_abandoned(folder)
        for file, content in contents.items():
            real = Path(os.path.realpath(file))
            with _naming(file):
                ready.append((real, content, _stage(real, content, cleanup)))
        with _uninterrupted():
            # Overwriting can still fail, so it goes first and is undone if it does.
            with ExitStack() as undo:
                for file, content, staged in ready:
                    if staged is None:
                        with _naming(file):
                            undo.callback(_restore, file, file.read_bytes())
                            _overwrite(file, content)
                undo.pop_all()
            for file, _, staged in ready:
                if staged:
                    staged.replace(file)


def remove_abandoned(folder: Path) -> None:
    """Remove the files that a killed run had staged. A live run holds a lock on each of its own."""
    for staged in folder.glob(".prequel-*"):
        if STAGED.fullmatch(staged.name) and staged.is_file():
            with suppress(OSError), staged.open("rb") as opened:
                fcntl.flock(opened, fcntl.LOCK_EX | fcntl.LOCK_NB)
                staged.unlink()


def _stage(file: Path, content: bytes, cleanup: ExitStack) -> Path | None:
    """A new file that can take the place of `file`, or None if only `file` itself will do."""
    if not file.exists():
        staged = _write_beside(file, content, 0o666, cleanup)
        # What root adds to a user's folder belongs to that user.
        if os.geteuid() == 0:
            folder = file.parent.stat()
            with suppress(OSError):
                os.chown(staged, folder.st_uid, folder.st_gid)
        return staged
    old = file.stat()
    if old.st_nlink > 1:
        return None
    try:
        staged = _write_beside(file, content, 0o600, cleanup)
        os.chown(staged, old.st_uid, old.st_gid)
    except PermissionError:
        return None
    shutil.copystat(file, staged)
    os.utime(staged)
    return staged


def _write_beside(file: Path, content: bytes, mode: int, cleanup: ExitStack) -> Path:
    staged = file.with_name(f".prequel-{os.urandom(8).hex()}")
    descriptor = os.open(staged, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    cleanup.callback(os.close, descriptor)
    cleanup.callback(staged.unlink, missing_ok=True)
    # Some network file systems have no locks.
    with suppress(OSError):
        fcntl.flock(descriptor, fcntl.LOCK_EX)
    with os.fdopen(descriptor, "wb", closefd=False) as new:
        new.write(content)
    return staged


def _overwrite(file: Path, content: bytes) -> None:
    # The file keeps its blocks, so the old text still fits if the disk fills up.
    with file.open("r+b") as opened:
        opened.write(content)
        opened.truncate()


def _restore(file: Path, content: bytes) -> None:
    with suppress(PermissionError):
        _overwrite(file, content)


@contextmanager
def _naming(file: Path) -> Iterator[None]:
    """Errors name the user's file, not the temporary one or none at all."""
    try:
        yield
    except OSError as error:
        advice = "free some space" if error.errno in DISK_FULL else "put that right"
        raise PrequelError(
            f"cannot write {file}: {error.strerror}; nothing was changed, so {advice} and run again"
        ) from error


@contextmanager
def _uninterrupted() -> Iterator[None]:
    held = signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGINT, signal.SIGTERM, signal.SIGHUP))
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, held)


def _is_stream(file: Path) -> bool:
    """A pipe or a device, or a name for an open file such as /dev/stdout."""
    is_descriptor = re.fullmatch(r"/dev/(std(out|err)|fd/\d+)", str(file))
    return bool(is_descriptor) or (file.exists() and not file.is_file())


def _is_same(real: Path, other: Path) -> bool:
    if real.exists() and other.exists():
        return real.samefile(other)
    return real == Path(os.path.realpath(other))


def _precious_kind(file: Path) -> str | None:
    if file.suffix in SOURCE_SUFFIXES:
        return "source code"
    if BUILD_FILE.fullmatch(file.name) and file.suffix not in (".diff", ".patch"):
        return "a build file"
    if ".git" in file.parts:
        return "part of a git repository"
    with file.open("rb") as opened:
        opening = opened.read(16)
    return next((kind for start, kind in OPENINGS.items() if opening.startswith(start)), None)
