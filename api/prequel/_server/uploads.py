"""Puts uploaded files in a scratch folder, and nowhere else."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from io import BytesIO
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from fastapi import UploadFile

from prequel._errors import PrequelError
from prequel._server.errors import RequestError
from prequel._server.limits import LIMITS
from prequel._server.redaction import UPLOAD_FOLDER, UPLOAD_PREFIX, scratch_root

_MAX_DEPTH = 64

NamedFile = tuple[str | None, IO[bytes]]


def _relative_path(name: str | None) -> PurePosixPath:
    """An uploaded file's name, as a path that stays below its folder."""
    path = PurePosixPath((name or "").replace("\\", "/").lstrip("/"))
    if not 0 < len(path.parts) <= _MAX_DEPTH or ".." in path.parts or "\0" in str(path):
        raise PrequelError(f"cannot use the file name {name!r}; give a relative path without '..'")
    return path


def named(uploads: Sequence[UploadFile]) -> list[NamedFile]:
    return [(upload.filename, upload.file) for upload in uploads]


class Upload:
    """The files of one request, kept until its job ends."""

    def __init__(self, files: Iterable[NamedFile]) -> None:
        self._scratch = TemporaryDirectory(prefix=UPLOAD_PREFIX, dir=scratch_root())
        self.folder = Path(self._scratch.name, UPLOAD_FOLDER)
        try:
            self.folder.mkdir()
            _save(files, self.folder)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._scratch.cleanup()


def packed(uploads: Sequence[UploadFile]) -> bytes | None:
    """The files as one archive, or None if there are none. Bad names are refused now."""
    archive = BytesIO()
    with closing(Upload(named(uploads))) as upload, ZipFile(archive, "w", ZIP_DEFLATED) as files:
        for path in filter(Path.is_file, sorted(upload.folder.rglob("*"))):
            files.write(path, path.relative_to(upload.folder))
    return archive.getvalue() if uploads else None


@contextmanager
def unpacked(archive: bytes | None) -> Iterator[Path | None]:
    """A scratch folder with the files that `packed` took."""
    if archive is None:
        yield None
        return
    with ZipFile(BytesIO(archive)) as files:
        upload = Upload((name, files.open(name)) for name in files.namelist())
    with closing(upload):
        yield upload.folder


def _save(files: Iterable[NamedFile], folder: Path) -> None:
    for name, content in files:
        path = _relative_path(name)
        # Programs that run in this folder would take their settings from these.
        if any(part.lower() in (".git", ".cocciconfig") for part in path.parts):
            continue
        try:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with (folder / path).open("xb") as file:
                shutil.copyfileobj(content, file)
        except FileExistsError:
            raise PrequelError(f"{path} is in the upload twice; send it with its folder") from None
        except OSError as error:
            raise PrequelError(f"cannot store {path}: {error.strerror}") from None


def read_log(upload: UploadFile) -> bytes:
    log = upload.file.read(LIMITS["log_bytes"] + 1)
    if len(log) > LIMITS["log_bytes"]:
        limit = f"{LIMITS['log_bytes'] >> 20} MiB"
        raise RequestError("too-large", f"the log is over {limit}; use `prequel port` for it")
    return log
