"""The kernels that a request may name: those given at the start, and a repository's revisions."""

import re
from collections.abc import Sequence
from pathlib import Path

from prequel._errors import PrequelError
from prequel._library import commit
from prequel._library.installed import headers_for, release_order
from prequel._library.repository import Repository
from prequel._native import check as native

_ARCHIVE_ENDING = re.compile(r"\.(tar(\.\w+)?|tgz|zip)$")


class Kernels:
    def __init__(self, given: Sequence[tuple[str | None, Path]]) -> None:
        self.paths: dict[str, Path] = {}
        for chosen_name, path in given:
            found_name, location = _located(path)
            name = chosen_name or found_name
            if name in self.paths:
                raise PrequelError(
                    f"two kernels are named {name}; name one with --kernel NAME=PATH"
                )
            self.paths[name] = location

    def names(self) -> list[str]:
        """Oldest first, where the names tell."""
        return sorted(self.paths, key=release_order)

    def spec(self, version: str, repository: Repository | None) -> str:
        """What to give the library for a client's version, which it must not take for a path."""
        if version in self.paths:
            return str(self.paths[version])
        if repository is None:
            served = ", ".join(self.names()) or "none"
            raise PrequelError(f"no kernel is named {version!r}; served: {served}")
        commit_id = commit.resolve(repository, version)
        return commit_id if native.names_kernel(version) else version

    def are_same(self, one: str, other: str, repository: Repository | None) -> bool:
        """Whether two versions that `spec` takes are one kernel, perhaps under two names."""
        if one in self.paths or other in self.paths or repository is None:
            return self.paths.get(one) == self.paths.get(other)
        return commit.resolve(repository, one) == commit.resolve(repository, other)


def _located(path: Path) -> tuple[str, Path]:
    """A kernel's own name, and where it is."""
    if not path.is_file() and (headers := headers_for(str(path))):
        return headers.release, headers.folder.resolve()
    if not (path.is_file() and native.names_kernel(path.name)) and not (path / "include").is_dir():
        advice = "give an installed release, a folder of headers, a source tree or its archive"
        raise PrequelError(f"{path} is not a kernel; {advice}")
    return _ARCHIVE_ENDING.sub("", path.resolve().name), path.resolve()
