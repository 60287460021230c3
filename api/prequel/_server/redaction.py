"""Keeps the server's own paths out of what clients are told."""

import os
import re
from pathlib import Path
from tempfile import gettempdir
from typing import TypeVar, cast

UPLOAD_PREFIX = "prequel-upload-"
UPLOAD_FOLDER = "upload"
"""Inside the scratch folder. Loose files are audited as a package of this name."""

Result = TypeVar("Result")


def scratch_root() -> Path:
    return Path(gettempdir()).resolve()


class Redactor:
    def __init__(self) -> None:
        self._labels: dict[str, str] = {}
        self.hide(Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"), "CACHE")
        scratch = re.escape(str(scratch_root() / UPLOAD_PREFIX))
        self._upload = re.compile(rf"{scratch}\w+/?({UPLOAD_FOLDER}/)?")

    def hide(self, folder: Path, label: str) -> None:
        for spelling in (folder.absolute(), folder.resolve()):
            if len(spelling.parts) > 1:
                self._labels[str(spelling)] = label

    def result(self, value: Result) -> Result:
        """The same JSON, with paths into an upload made relative to it."""
        if isinstance(value, str):
            return cast(Result, self._upload.sub("", value))
        if isinstance(value, list):
            return cast(Result, [self.result(item) for item in value])
        if isinstance(value, dict):
            return cast(Result, {key: self.result(item) for key, item in value.items()})
        return value

    def __call__(self, message: str) -> str:
        message = self.result(message)
        for folder in sorted(self._labels, key=len, reverse=True):
            message = message.replace(folder, self._labels[folder])
        return message
