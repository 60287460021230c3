"""Everything that an index says of a history, as `lid` reads it back."""

import tempfile
from pathlib import Path

from prequel._library.idutils import export
from prequel._library.repository import Repository
from support.commands import run


def postings(repo, index=None, range=None):
    """For each kind of posting, each token's file changes as `COMMIT:PATH`."""
    with tempfile.TemporaryDirectory() as folder:
        export(Repository(repo, index), Path(folder), range=range)
        return {kind: _read(folder, f"{kind}.id") for kind in ("removed", "added", "nearby")}


def _read(folder, name):
    lines = run("lid", "--file", name, cwd=folder).stdout.splitlines()
    return {token: sorted(places) for token, *places in map(str.split, lines)}
