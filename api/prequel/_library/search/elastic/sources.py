"""The documents that Elasticsearch is given, and their mappings.

Text arrives split into words already, so the core `whitespace` analyser is all that is needed.
"""

import json
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from prequel._library import audit
from prequel._library.progress import Progress
from prequel._library.search.backend import FINDING_FACETS
from prequel._library.search.elastic.loading import Documents
from prequel._library.search.findings import documents_of, scan_key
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
        self._scans = audit.list_scans(store=store)
        self.version = [scan_key(entry) for entry in self._scans]
        self.mappings = {
            "dynamic": "strict",
            "properties": {
                **dict.fromkeys(("rank", "path", *FINDING_FACETS), _KEYWORD),
                "words": _WORDS,
                "stored": {"type": "object", "enabled": False},
            },
        }

    def everything(self) -> Documents:
        return _Findings(self._scans, self._store)

    def changed_since(self, version: Any) -> Documents | None:
        if not set(version) <= set(self.version):
            return None
        return _Findings(
            [each for each in self._scans if scan_key(each) not in version], self._store
        )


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
