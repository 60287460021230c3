"""The findings of stored scans in a scratch FTS5 table, which lasts as long as the process."""

import json
import sqlite3
import threading
from collections.abc import Sequence
from pathlib import Path

from prequel._library.progress import Progress
from prequel._library.search.backend import (
    FACET_SIZE,
    FINDING_FACETS,
    Matches,
    Page,
    StoredFinding,
    Term,
    fields_of,
)
from prequel._library.search.findings import documents_of, scan_states

_SCHEMA = """
    CREATE TABLE findings (
        id INTEGER PRIMARY KEY, key, rank, words, path, place, rule, severity, status, package,
        project, scan, stored
    );
    CREATE VIRTUAL TABLE texts USING fts5(
        words, content=findings, content_rowid=id, tokenize="ascii tokenchars '_'"
    );
    CREATE TRIGGER inserted AFTER INSERT ON findings BEGIN
        INSERT INTO texts(rowid, words) VALUES (new.id, new.words);
    END;
    CREATE TRIGGER deleted AFTER DELETE ON findings BEGIN
        INSERT INTO texts(texts, rowid, words) VALUES ('delete', old.id, old.words);
    END;
"""
_INSERT = """
    INSERT INTO findings
    VALUES (
        NULL, :key, :rank, :words, :path, :place, :rule, :severity, :status, :package,
        :project, :scan, :stored
    )
"""


class FindingTable:
    def __init__(self, store: Path) -> None:
        self._store = store
        self._loaded: set[str] = set()
        self._lock = threading.Lock()
        # With no name, SQLite keeps the table in memory and spills to a file that it deletes.
        self._table = sqlite3.connect("", check_same_thread=False)
        self._table.executescript(_SCHEMA)

    def catch_up(self, progress: Progress | None) -> None:
        scans = {f"{key} {it.checksum}": it.entry for key, it in scan_states(self._store).items()}
        for done, key in enumerate(changed := self._loaded ^ scans.keys()):
            if progress:
                progress("Loading scans", done, len(changed))
            documents = documents_of(scans[key], self._store) if key in scans else ()
            rows = [
                {**each, "key": key, "stored": json.dumps(each["stored"])} for each in documents
            ]
            with self._lock, self._table:
                self._table.execute("DELETE FROM findings WHERE key = ?", (key,))
                self._table.executemany(_INSERT, rows)
            self._loaded ^= {key}

    def find(self, terms: Sequence[Term], page: Page) -> Matches[StoredFinding]:
        conditions = [_condition(term) for term in terms]
        matching = "FROM findings WHERE " + " AND ".join(["1", *(sql for sql, _ in conditions)])
        values = [value for _, values in conditions for value in values]

        def select(columns: str, rest: str = "") -> sqlite3.Cursor:
            return self._table.execute(f"SELECT {columns} {matching} {rest}", values)

        with self._lock:
            (total,) = select("count(*)").fetchone()
            rows = select("stored", f"ORDER BY rank LIMIT {page.limit} OFFSET {page.offset}")
            hits = [json.loads(stored) for (stored,) in rows]
            top = f"GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT {FACET_SIZE}"
            counts = {name: select(f"{name}, count(*)", top).fetchall() for name in FINDING_FACETS}
        return Matches(total, hits, counts)


def _condition(term: Term) -> tuple[str, list[str]]:
    if term["field"] == "message":
        sql = "id IN (SELECT rowid FROM texts(?))"
        values = [" OR ".join(f'"{value}"'.replace('*"', '"*') for value in term["values"])]
    else:
        fields = fields_of(term)
        sql = " OR ".join(f"{field} GLOB ?" for field in fields for _ in term["values"])
        values = [value.replace("[", "[[]") for _ in fields for value in term["values"]]
    return f"{'NOT ' * term['negated']}({sql})", values
