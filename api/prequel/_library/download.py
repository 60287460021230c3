"""Gets a release of Linux from kernel.org or a mirror of it, checks its sum and keeps it."""

import hashlib
import os
import re
import tempfile
from collections.abc import Iterator
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import urlopen

from prequel._errors import PrequelError
from prequel._library.progress import Progress

KERNEL_ORG = "https://cdn.kernel.org/pub/linux/kernel"
MIRROR_VARIABLE = "PREQUEL_KERNEL_MIRROR"
TIMEOUT_SECONDS = 60
CHUNK_BYTES = 1 << 20
# Six times the largest archive, and a hundred times the longest list of sums.
MAX_ARCHIVE_BYTES = 1 << 30
MAX_LIST_BYTES = 64 << 20


def download(version: str, progress: Progress | None = None) -> Path:
    """The source archive of a version such as `6.15` or `6.15.3`, from the cache if it can."""
    name = f"linux-{version}.tar.xz"
    cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    archive = Path(cache, "prequel", "downloads", name).absolute()
    if archive.is_file():
        return archive
    folder = f"{_mirror()}/v{version.partition('.')[0]}.x"
    expected = _listed_sum(f"{folder}/sha256sums.asc", name)
    try:
        archive.parent.mkdir(parents=True, exist_ok=True)
        # Only a whole, checked archive ever has the final name.
        with tempfile.TemporaryDirectory(dir=archive.parent) as scratch:
            partial = Path(scratch, name)
            if _save(f"{folder}/{name}", partial, progress) != expected:
                raise PrequelError(
                    f"{folder}/{name} does not have the SHA-256 sum that is listed for it, so it "
                    f"was thrown away; try again, or name another mirror in {MIRROR_VARIABLE}"
                )
            partial.replace(archive)
    except OSError as error:
        raise PrequelError(f"cannot write in {archive.parent}: {error.strerror}") from error
    return archive


def _mirror() -> str:
    mirror = os.environ.get(MIRROR_VARIABLE) or KERNEL_ORG
    if not mirror.startswith(("https://", "http://")):
        raise PrequelError(f"{MIRROR_VARIABLE} must be an address like {KERNEL_ORG}")
    return mirror.rstrip("/")


def _listed_sum(address: str, name: str) -> str:
    sums = b"".join(chunk for chunk, _ in _read(address, MAX_LIST_BYTES)).decode(errors="replace")
    listed = re.search(rf"^([0-9a-f]{{64}}) +{re.escape(name)}\r?$", sums, re.MULTILINE)
    if listed is None:
        raise PrequelError(
            f"{address} does not list {name}; if that is not released yet, give a source tree or "
            "an archive of it as --to"
        )
    return listed[1]


def _save(address: str, path: Path, progress: Progress | None) -> str:
    """Gives the SHA-256 sum of what was saved."""
    digest = hashlib.sha256()
    with path.open("wb") as file:
        for chunk, total in _read(address, MAX_ARCHIVE_BYTES):
            digest.update(chunk)
            file.write(chunk)
            if progress:
                progress(f"Downloading {path.name}", file.tell(), total)
    return digest.hexdigest()


def _read(address: str, limit: int) -> Iterator[tuple[bytes, int]]:
    """Each piece of the answer, with the size of the whole, or 0 if the server does not say it."""
    try:
        with urlopen(address, timeout=TIMEOUT_SECONDS) as answer:
            if urlsplit(address).scheme == "https" != urlsplit(answer.url).scheme:
                raise PrequelError(f"{address} leads to {answer.url}, which is not secure")
            total, done = answer.length or 0, 0
            while chunk := answer.read(CHUNK_BYTES):
                done += len(chunk)
                if max(done, total) > limit:
                    raise PrequelError(f"{address} is larger than {limit >> 20} MB")
                yield chunk, total
    except (OSError, HTTPException, ValueError) as error:
        reason = getattr(error, "reason", error)
        raise PrequelError(
            f"cannot download {address}: {reason}; {MIRROR_VARIABLE} can name another mirror"
        ) from error
