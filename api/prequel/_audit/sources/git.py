"""Reads one revision of a git repository, without a checkout."""

import os
from functools import partial
from io import BytesIO
from pathlib import Path

from prequel._audit.sources.contents import Contents, Unreadable
from prequel._audit.sources.programs import output_of


def read_revision(repository: Path, revision: str) -> Contents:
    git = partial(output_of, "git", "-C", repository)
    try:
        found = git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}")
    except Unreadable as error:
        raise Unreadable(f"cannot find revision {revision} ({error})") from error
    contents = Contents(_name_of(repository), revision)
    # At first each file holds its blob's id, so that the limits apply before any blob is read.
    for entry in git("ls-tree", "-r", "-l", "-z", found.decode().strip()).split(b"\0")[:-1]:
        details, _, path = entry.partition(b"\t")
        mode, _, blob, size = details.split()
        if mode.startswith(b"100"):
            contents.add(os.fsdecode(path), int(size) if size.isdigit() else 0, blob.strip)
    wanted = {path: blob for path, blob in contents.files.items() if blob}
    blobs = BytesIO(git("cat-file", "--batch", stdin=b"\n".join(wanted.values())))
    for name in wanted:
        size = blobs.readline().split()[-1]
        if size.isdigit():
            contents.files[name] = blobs.read(int(size))
            blobs.readline()
        else:
            del contents.files[name]
            contents.report(name, "missing from the repository")
    return contents


def _name_of(repository: Path) -> str:
    """The git folder of `mutt` may be `mutt.git`, `mutt/.git`, or a link to either."""
    folder = Path(os.path.normpath(repository.absolute()))
    return (folder.parent if folder.name == ".git" else folder).name.removesuffix(".git")
