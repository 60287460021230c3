"""Saved port reports and their ticked-off issues, in one SQLite file."""

import json
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from prequel._errors import PrequelError
from prequel._server.errors import RequestError
from prequel.models.port import PortReport
from prequel.models.service import ReportEntry, SavedReport

FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"PQrp")
_SCHEMA = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS reports (
        id TEXT PRIMARY KEY,
        repository TEXT NOT NULL,
        title TEXT NOT NULL,
        created INTEGER NOT NULL,
        issue_count INTEGER NOT NULL,
        report TEXT NOT NULL
    );
    CREATE TABLE IF NOT EXISTS ticks (
        report TEXT NOT NULL REFERENCES reports ON DELETE CASCADE,
        issue INTEGER NOT NULL,
        PRIMARY KEY (report, issue)
    ) WITHOUT ROWID;
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {FORMAT};
    COMMIT;
"""
_ENTRIES = """
    SELECT id, repository, title, created, issue_count,
           (SELECT json_group_array(issue) FROM ticks WHERE ticks.report = id) AS ticked
    FROM reports
"""


class ReportStore:
    def __init__(self, file: Path) -> None:
        self._file = file
        file.parent.mkdir(parents=True, exist_ok=True)
        with self._transaction() as store:
            self._check_format(store)

    def save(self, repository: str, title: str, report: PortReport) -> str:
        report_id = secrets.token_hex(12)
        row = (report_id, repository, title, int(time.time()), len(report["issues"]))
        with self._transaction() as store:
            store.execute("INSERT INTO reports VALUES (?,?,?,?,?,?)", (*row, json.dumps(report)))
        return report_id

    def newest(self, offset: int, limit: int) -> list[ReportEntry]:
        with self._transaction() as store:
            page = f"{_ENTRIES} ORDER BY rowid DESC LIMIT ? OFFSET ?"
            return [_entry(row) for row in store.execute(page, (limit, offset))]

    def load(self, report_id: str) -> SavedReport:
        with self._transaction() as store:
            entry = _find(store, report_id)
            row = store.execute("SELECT report FROM reports WHERE id = ?", (report_id,)).fetchone()
        return SavedReport(**entry, report=json.loads(row["report"]))

    def set_ticked(self, report_id: str, issue: int, ticked: bool) -> ReportEntry:
        with self._transaction() as store:
            count = _find(store, report_id)["issue_count"]
            if not 0 <= issue < count:
                raise RequestError("not-found", f"the report has {count} issues, counted from 0")
            tick = "INSERT OR IGNORE INTO ticks VALUES (?, ?)"
            untick = "DELETE FROM ticks WHERE report = ? AND issue = ?"
            store.execute(tick if ticked else untick, (report_id, issue))
            return _find(store, report_id)

    def delete(self, report_id: str) -> None:
        with self._transaction() as store:
            _find(store, report_id)
            store.execute("DELETE FROM reports WHERE id = ?", (report_id,))

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._file, timeout=30)) as store, store:
                store.row_factory = sqlite3.Row
                store.execute("PRAGMA foreign_keys = ON")
                store.execute("BEGIN IMMEDIATE")
                yield store
        except sqlite3.Error as error:
            advice = "check the disk, or give --data another folder"
            raise RequestError("internal", f"cannot use {self._file}: {error}; {advice}") from None

    def _check_format(self, store: sqlite3.Connection) -> None:
        (owner,) = store.execute("PRAGMA application_id").fetchone()
        (version,) = store.execute("PRAGMA user_version").fetchone()
        if not store.execute("SELECT 1 FROM sqlite_master").fetchone():
            store.executescript(_SCHEMA)
        elif owner != _APPLICATION_ID:
            raise PrequelError(f"{self._file} does not hold reports; give --data another folder")
        elif version > FORMAT:
            raise PrequelError(
                f"{self._file} has format version {version}, from a newer release of Prequel; "
                "upgrade Prequel, or give --data another folder"
            )


def _find(store: sqlite3.Connection, report_id: str) -> ReportEntry:
    if row := store.execute(f"{_ENTRIES} WHERE id = ?", (report_id,)).fetchone():
        return _entry(row)
    raise RequestError("not-found", "no such report; it may have been deleted")


def _entry(row: sqlite3.Row) -> ReportEntry:
    return ReportEntry(
        id=row["id"],
        repository=row["repository"],
        title=row["title"],
        created=row["created"],
        issue_count=row["issue_count"],
        ticked=sorted(json.loads(row["ticked"])),
    )
