"""Decides whether the current folder is the kernel's clone, when no --repo is given."""

from collections.abc import Iterable
from pathlib import Path

from prequel._library.installed import headers_for
from prequel._library.repository import Repository
from prequel._native import check as native


def repository_for(
    repo: Path | None, index: Path | None, versions: Iterable[str | None]
) -> Repository | None:
    """A driver often has a repository of its own, whose history says nothing of the kernel."""
    if repo or index:
        return Repository(repo or Path(), index)
    here = Path.cwd()
    for folder in (here, *here.parents):
        if (folder / "HEAD").is_file() and (folder / "objects").is_dir():
            return Repository()
        if (folder / ".git").exists():
            is_kernel = (folder / "include").is_dir() and (folder / "drivers").is_dir()
            return Repository() if is_kernel or any(map(_is_revision, versions)) else None
    return None


def _is_revision(version: str | None) -> bool:
    return version is not None and not native.names_kernel(version) and not headers_for(version)
