"""Bulk loads that resume where they stopped, and rebuilds that readers never see half of.

Readers use an alias. The index behind it records, in its mapping's `_meta`, which version of the
source it holds, and during a load which version it is heading for and how far it has come.
"""

import secrets
from collections.abc import Mapping
from typing import Any, Protocol

from elasticsearch import Elasticsearch
from elasticsearch.helpers import streaming_bulk

from prequel._errors import PrequelError
from prequel._library.progress import Progress
from prequel._library.search.backend import SearchUnavailable

FORMAT = 2
BATCH_DOCUMENTS = 500
_REQUEST_BYTES = 8 << 20
_LOAD_SECONDS = 120
_SETTINGS = {
    "number_of_shards": 1,
    "auto_expand_replicas": "0-1",
    # A tree-wide commit has tens of thousands of files.
    "mapping.nested_objects.limit": 1_000_000,
}


class Documents(Protocol):
    """In an order that is the same on every run."""

    def __len__(self) -> int: ...

    def documents(self, start: int, count: int, progress: Progress | None) -> list[tuple[str, str]]:
        """Each one's id, and its JSON."""


class Source(Protocol):
    @property
    def mappings(self) -> Mapping[str, Any]: ...

    @property
    def version(self) -> Any:
        """JSON that differs whenever the documents do."""

    def everything(self) -> Documents: ...

    def changed_since(self, version: Any) -> Documents | None:
        """What is new or different since `version`, or None if anything has to be removed."""


class Loader:
    def __init__(
        self, client: Elasticsearch, alias: str, source: Source, progress: Progress | None
    ) -> None:
        self._client = client
        self._patient = client.options(request_timeout=_LOAD_SECONDS)
        self._alias = alias
        self._source = source
        self._progress = progress or (lambda *_: None)

    def load(self, rebuild: bool = False) -> None:
        found = self._client.indices.get(index=f"{self._alias}-*", features=["aliases", "mappings"])
        notes = {name: _note(name, index) for name, index in found.items()}
        live = next(
            (name for name, index in found.items() if self._alias in index["aliases"]), None
        )
        if live and not rebuild and self._update(live, notes[live]):
            return
        resumable = (name for name, note in notes.items() if name != live and self._resumes(note))
        target = next(resumable, None) or self._create()
        self._fill(target, notes.get(target, {}), self._source.everything())
        swap = [{"remove_index": {"index": name}} for name in notes if name != target]
        swap.append({"add": {"index": target, "alias": self._alias}})
        self._patient.indices.update_aliases(actions=swap)

    def _update(self, index: str, note: Mapping[str, Any]) -> bool:
        """Bring the live index up to date in place, if that needs no removal."""
        held, heading_for = note.get("version"), note.get("heading_for")
        if held == self._source.version and heading_for is None:
            return True
        if held is None or (heading_for and self._source.changed_since(heading_for) is None):
            return False
        changed = self._source.changed_since(held)
        if changed is not None:
            self._fill(index, note, changed)
        return changed is not None

    def _resumes(self, note: Mapping[str, Any]) -> bool:
        return bool(note.get("heading_for") == self._source.version)

    def _create(self) -> str:
        index = f"{self._alias}-{secrets.token_hex(4)}"
        self._patient.indices.create(
            index=index, settings=_SETTINGS, mappings=self._source.mappings
        )
        return index

    def _fill(self, index: str, note: Mapping[str, Any], documents: Documents) -> None:
        total = len(documents)
        for done in range(note["done"] if self._resumes(note) else 0, total, BATCH_DOCUMENTS):
            self._record(
                index, version=note.get("version"), heading_for=self._source.version, done=done
            )

            def report(*_: object, done: int = done) -> None:
                self._progress("Loading Elasticsearch", done, total)

            report()
            self._send(index, documents.documents(done, BATCH_DOCUMENTS, report))
        self._patient.indices.refresh(index=index)
        self._record(index, version=self._source.version)

    def _record(self, index: str, **note: object) -> None:
        self._patient.indices.put_mapping(index=index, meta={"format": FORMAT, **note})

    def _send(self, index: str, documents: list[tuple[str, str]]) -> None:
        results = streaming_bulk(
            self._patient,
            ({"_id": id, "_source": document} for id, document in documents),
            index=index,
            max_chunk_bytes=_REQUEST_BYTES,
            max_retries=5,
            raise_on_error=False,
            yield_ok=False,
        )
        for _, failure in results:
            reason = failure["index"]["error"]["reason"]
            raise SearchUnavailable(f"Elasticsearch refused a document ({reason}); check its log")


def _note(name: str, index: Mapping[str, Any]) -> Mapping[str, Any]:
    """An index of an older format counts as holding nothing, so a new one is built beside it."""
    note: Mapping[str, Any] = index["mappings"].get("_meta", {})
    if note.get("format", FORMAT) > FORMAT:
        raise PrequelError(
            f"the Elasticsearch index {name} has format version {note['format']}, from a newer "
            "release of Prequel; upgrade Prequel, or delete that index"
        )
    return note if note.get("format") == FORMAT else {}
