"""Puts uploaded files in a scratch folder, and nowhere else."""

import shutil
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from fastapi import UploadFile

from prequel._errors import PrequelError
from prequel._server.errors import RequestError
from prequel._server.limits import LIMITS
from prequel._server.redaction import UPLOAD_FOLDER, UPLOAD_PREFIX, scratch_root

_MAX_DEPTH = 64


def _relative_path(name: str | None) -> PurePosixPath:
    """An uploaded file's name, as a path that stays below its folder."""
    path = PurePosixPath((name or "").replace("\\", "/").lstrip("/"))
    if not 0 < len(path.parts) <= _MAX_DEPTH or ".." in path.parts or "\0" in str(path):
        raise PrequelError(f"cannot use the file name {name!r}; give a relative path without '..'")
    return path


class Upload:
    """The files of one request, kept until its job ends."""

    def __init__(self, files: Sequence[UploadFile]) -> None:
        self._scratch = TemporaryDirectory(prefix=UPLOAD_PREFIX, dir=scratch_root())
        self.folder = Path(self._scratch.name, UPLOAD_FOLDER)
        try:
            self.folder.mkdir()
            _save(files, self.folder)
        except BaseException:
            self.delete()
            raise

    def delete(self) -> None:
        self._scratch.cleanup()


def _save(uploads: Sequence[UploadFile], folder: Path) -> None:
    for upload in uploads:
        path = _relative_path(upload.filename)
        # Programs that run in this folder would take their settings from these.
        if any(part.lower() in (".git", ".cocciconfig") for part in path.parts):
            continue
        try:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with (folder / path).open("xb") as file:
                shutil.copyfileobj(upload.file, file)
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
