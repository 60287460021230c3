"""Reads tarballs and zip files into memory. Nothing is unpacked to disk."""

import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

import zstandard

from prequel._audit.sources.contents import ARCHIVE_SUFFIX, MAX_FILES, Contents, Unreadable

MAX_UNPACKED_BYTES = 4 << 30
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
# RuntimeError is zipfile's word for a password or an unknown compression.
_DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    zstandard.ZstdError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)
_PARTS_OF_A_PACKAGE = ("src", "lib", "include", "test", "tests")


class _Member(NamedTuple):
    name: str
    size: int
    # None for links, folders and devices.
    read: Callable[[], bytes] | None


def read_archive(path: Path) -> Contents:
    contents = Contents(ARCHIVE_SUFFIX.sub("", path.name))
    with _reporting_damage():
        for member in _members(path):
            parts = [p for p in member.name.replace("\\", "/").split("/") if p not in ("", ".")]
            if ".." in parts or member.name.startswith("/"):
                contents.report(member.name, "its path leads out of the archive; skipped")
            elif member.read:
                contents.add("/".join(parts), member.size, member.read)
    _drop_top_folder(contents)
    return contents


def check_limits(path: Path) -> None:
    """For an archive that another program is about to unpack."""
    with _reporting_damage():
        for _ in _members(path):
            pass


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise Unreadable(f"the archive is damaged or cannot be read ({error})") from error


def _members(path: Path) -> Iterator[_Member]:
    with path.open("rb") as file:
        is_zstd = file.read(len(_ZSTD_MAGIC)) == _ZSTD_MAGIC
    if is_zstd:
        members = _zstd_members(path)
    elif tarfile.is_tarfile(path):
        members = _tar_members(path)
    elif zipfile.is_zipfile(path):
        members = _zip_members(path)
    elif ARCHIVE_SUFFIX.search(path.name):
        raise Unreadable("the archive is damaged, or is not zip or tar (gzip, bzip2, xz, zstd)")
    else:
        raise Unreadable("not C or C++ source, a tarball, a zip file or a .dsc file")
    unpacked = 0
    for count, member in enumerate(members, 1):
        unpacked += member.size
        if count > MAX_FILES or unpacked > MAX_UNPACKED_BYTES:
            raise Unreadable(
                f"the archive is over the limit of {MAX_FILES:,} files or "
                f"{MAX_UNPACKED_BYTES >> 30} GiB unpacked; unpack it and scan the folder"
            )
        yield member


def _zstd_members(path: Path) -> Iterator[_Member]:
    with path.open("rb") as file:
        stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
        yield from _tar_members(path, stream)


def _tar_members(path: Path, unpacked: IO[bytes] | None = None) -> Iterator[_Member]:
    with tarfile.open(path, "r|" if unpacked else "r", unpacked) as archive:
        for entry in archive:
            file = archive.extractfile(entry) if entry.isreg() else None
            yield _Member(entry.name, entry.size, file.read if file else None)
        # tarfile takes a bad header for the end, and checksums are checked only at the real end.
        rest = archive.fileobj.read(1 << 20) if archive.fileobj else b""
        # A zstd stream that was cut short just ends, before the blocks that close a tarball.
        if rest.strip(b"\0") or (unpacked and not rest):
            raise tarfile.ReadError("bad header")


def _zip_members(path: Path) -> Iterator[_Member]:
    def read(entry: zipfile.ZipInfo) -> bytes:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)

    with zipfile.ZipFile(path) as archive:
        for entry in archive.infolist():
            reader = None if entry.is_dir() else partial(read, entry)
            yield _Member(entry.filename, entry.file_size, reader)


def _drop_top_folder(contents: Contents) -> None:
    tops = {path.partition("/")[:2] for path in contents.files}
    if len(tops) == 1:
        top, slash = tops.pop()
        if slash and top not in _PARTS_OF_A_PACKAGE:
            contents.top_folder = top
            contents.files = {path[len(top) + 1 :]: data for path, data in contents.files.items()}
