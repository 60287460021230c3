"""The documents that Elasticsearch is given, and their mappings.

Text arrives split into words already, so the core `whitespace` analyser is all that is needed.
"""

import json
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from prequel._library.progress import Progress
from prequel._library.search.backend import FINDING_ALIASES, FINDING_FACETS
from prequel._library.search.elastic.loading import Documents
from prequel._library.search.findings import documents_of, scan_states
from prequel._native import search as native
from prequel.models.audit import StoredScan

# Lucene refuses a whole document for one term over 32 KB.
_KEYWORD = {"type": "keyword", "ignore_above": 8000}
_WORDS = {"type": "text", "analyzer": "whitespace", "norms": False}
_IDENTIFIERS = {**_WORDS, "index_options": "docs"}


class CommitSource:
    def __init__(self, searcher: native.Searcher) -> None:
        self._searcher = searcher
        self.version = json.loads(json.dumps(searcher.version()))
        folders = {f"folder{depth}": _KEYWORD for depth in native.FOLDER_DEPTHS}
        identifiers = dict.fromkeys(("added", "removed", "near"), _IDENTIFIERS)
        file = {"path": _KEYWORD, **identifiers, **folders}
        self.mappings = {
            "dynamic": "strict",
            # Results are described from the repository, so only the inverted index is kept.
            "_source": {"enabled": False},
            "properties": {
                **dict.fromkeys(("id", "author", "folded_author", "release"), _KEYWORD),
                **dict.fromkeys(("subject", "body"), _WORDS),
                "date": {"type": "long"},
                "files": {"type": "nested", "properties": file},
            },
        }

    def everything(self) -> Documents:
        return self._searcher.export()

    def changed_since(self, version: Any) -> Documents | None:
        return self._searcher.export_since(version)


class FindingSource:
    def __init__(self, store: Path) -> None:
        self._store = store
        self._scans = scan_states(store)
        self.version = {"scans": [[key, it.checksum] for key, it in self._scans.items()]}
        self.mappings = {
            "dynamic": "strict",
            "properties": {
                **dict.fromkeys(
                    ("rank", "path", *FINDING_FACETS, *FINDING_ALIASES.values()), _KEYWORD
                ),
                "words": _WORDS,
                "stored": {"type": "object", "enabled": False},
            },
        }

    def everything(self) -> Documents:
        return _Findings([it.entry for it in self._scans.values()], self._store)

    def changed_since(self, version: Any) -> Documents | None:
        """An edited scan is sent again, and its documents replace those with the same ids."""
        # An earlier release's version is a list, and its index lacks some fields.
        held = dict(version["scans"]) if isinstance(version, dict) else None
        if held is None or not held.keys() <= self._scans.keys():
            return None
        changed = [it.entry for key, it in self._scans.items() if held.get(key) != it.checksum]
        return _Findings(changed, self._store)


class _Findings:
    """Holds one scan at a time, since batches are asked for in order."""

    def __init__(self, scans: Sequence[StoredScan], store: Path) -> None:
        self._count = sum(entry["findings"] for entry in scans)
        self._rest = (document for entry in scans for document in documents_of(entry, store))
        self._position = 0

    def __len__(self) -> int:
        return self._count

    def documents(self, start: int, count: int, progress: Progress | None) -> list[tuple[str, str]]:
        skipped = start - self._position
        self._position = start + count
        batch = islice(self._rest, skipped, skipped + count)
        return [(document["rank"], json.dumps(document)) for document in batch]
