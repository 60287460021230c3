"""Reads the small text files that users give, however their editor saved them."""

from pathlib import Path

from prequel._errors import PrequelError
from prequel._native import query

MAX_BYTES = 64 << 20


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise PrequelError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > MAX_BYTES:
        raise PrequelError(f"{path} is over {MAX_BYTES >> 20} MiB; is it the right file?")
    return query.decode(data)


def check_format(found: object, supported: int, what: str) -> None:
    """Refuse a stored format that this version does not know."""
    if found != supported:
        raise PrequelError(
            f"{what} has format {found}, and this version reads format {supported}; upgrade Prequel"
        )


def clean_name(name: str) -> str:
    """A file name as valid Unicode, whatever bytes the file system holds."""
    return name.encode(errors="surrogateescape").decode(errors="replace")
