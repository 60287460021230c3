"""Reads and writes the ID databases of GNU idutils."""

from pathlib import Path

from prequel._library.progress import Progress
from prequel._library.repository import Repository
from prequel._native import history
from prequel.models.idutils import IdExport, Uses


def uses(id_file: Path, name: str) -> Uses:
    """The lines that name a symbol, in the tree from which `mkid` made `id_file`."""
    return {"name": name, "uses": history.uses(id_file, name)}


def export(
    repository: Repository,
    folder: Path,
    *,
    range: str | None = None,
    progress: Progress | None = None,
) -> IdExport:
    """Write a range's removed, added and nearby postings into `folder`, for `lid` to read."""
    return repository.handle.export_id_files(folder, range, progress)
