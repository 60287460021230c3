"""Keeps scans in a SQLite file."""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from prequel._audit.errors import UnknownScan
from prequel._audit.gaps import completed
from prequel._audit.text import check_format, clean_name
from prequel._errors import PrequelError
from prequel.models.audit import Scan, StoredScan

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"SOCK")
MAX_LABEL = 200
_BUSY_SECONDS = 30
_SCHEMA = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS scans (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        label TEXT NOT NULL,
        created TEXT NOT NULL,
        packages INTEGER NOT NULL,
        severities TEXT NOT NULL,
        scan TEXT NOT NULL
    );
    PRAGMA application_id = {APPLICATION_ID};
    PRAGMA user_version = {FORMAT};
    COMMIT;
"""
_ENTRIES = "SELECT id, label, created, packages, severities FROM scans ORDER BY id"
# The first release listed only problems. `gaps.completed` adds one gap for all that it missed.
_COVERAGE = """
    SELECT id, json_extract(scan, '$.summary.files'), coalesce(
        json_extract(scan, '$.summary.not_analysed'), json_array_length(scan, '$.problems') + 1
    )
    FROM scans
"""
_IDENTITY = """
    SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)
    FROM pragma_application_id, pragma_user_version
"""


def default_path() -> Path:
    data = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"
    return Path(data, "prequel", "scans.sqlite")


def check_label(label: str) -> None:
    if not label.strip() or len(label) > MAX_LABEL or not label.isprintable():
        raise PrequelError(f"a label needs 1 to {MAX_LABEL} printable characters")


class Store:
    def __init__(self, path: str | Path | None) -> None:
        self._path = default_path() if path is None else Path(path)

    def add(self, scan: Scan, label: str) -> StoredScan:
        check_label(label)
        created = datetime.now(UTC).isoformat(timespec="seconds")
        severities = json.dumps(scan["summary"]["severities"])
        row = (label, created, len(scan["packages"]), severities, json.dumps(scan))
        with self._open(create=True) as database:
            number = database.execute("INSERT INTO scans VALUES (NULL, ?, ?, ?, ?, ?)", row)
            return self._entry(number.lastrowid or 0, *row[:4])

    def entries(self) -> list[StoredScan]:
        with self._open() as database:
            return [self._entry(*row) for row in database.execute(_ENTRIES)]

    def find(self, which: int | str) -> StoredScan:
        """Text is a label first, and then an id. A label that repeats means its latest scan."""
        entries = self.entries()
        labelled = [entry for entry in entries if entry["label"] == which]
        found = labelled or [entry for entry in entries if str(entry["id"]) == str(which)]
        if not found:
            raise self._unknown(which)
        return found[-1]

    def load(self, entry: StoredScan) -> Scan:
        with self._open() as database:
            return self._read(database, entry)

    def _read(self, database: sqlite3.Connection, entry: StoredScan) -> Scan:
        row = database.execute("SELECT scan FROM scans WHERE id = ?", (entry["id"],)).fetchone()
        if row is None:
            raise self._unknown(entry["id"])
        return completed(json.loads(row[0]))

    def coverage(self) -> dict[int, tuple[int, int]]:
        """For each scan's id, how many files it read and how many things it did not analyse."""
        with self._open() as database:
            return {row[0]: row[1:] for row in database.execute(_COVERAGE)}

    def checksums(self) -> dict[int, int]:
        """For each scan's id, a number that changes when the scan is edited."""
        with self._open() as database:
            rows = database.execute("SELECT id, CAST(scan AS BLOB) FROM scans")
            return {number: zlib.crc32(scan) for number, scan in rows}

    def rename(self, entry: StoredScan, label: str) -> StoredScan:
        check_label(label)
        with self._open() as database:
            database.execute("UPDATE scans SET label = ? WHERE id = ?", (label, entry["id"]))
        return {**entry, "label": label}

    @contextmanager
    def editing(self, entry: StoredScan) -> Iterator[Scan]:
        """The scan, which is stored again afterwards. Other writers wait, so no edit is lost."""
        with self._open() as database:
            database.execute("BEGIN IMMEDIATE")
            scan = self._read(database, entry)
            yield scan
            text = json.dumps(scan)
            database.execute("UPDATE scans SET scan = ? WHERE id = ?", (text, entry["id"]))

    def delete(self, entry: StoredScan) -> None:
        with self._open() as database:
            database.execute("DELETE FROM scans WHERE id = ?", (entry["id"],))

    @staticmethod
    def _unknown(which: int | str) -> UnknownScan:
        return UnknownScan(f"no stored scan is {clean_name(str(which))!r}; see sockscan --scans")

    @staticmethod
    def _entry(number: int, label: str, created: str, packages: int, counts: str) -> StoredScan:
        severities = json.loads(counts)
        return {
            "id": number,
            "label": label,
            "created": created,
            "packages": packages,
            "findings": sum(severities.values()),
            "severities": severities,
        }

    @contextmanager
    def _open(self, create: bool = False) -> Iterator[sqlite3.Connection]:
        """Reading a store that is not there finds it empty, and leaves no file behind."""
        try:
            if create:
                self._path.parent.mkdir(parents=True, exist_ok=True)
            target = self._path if self._path.exists() or create else ":memory:"
            with closing(sqlite3.connect(target, timeout=_BUSY_SECONDS)) as database, database:
                self._prepare(database)
                yield database
        except (sqlite3.Error, OSError) as error:
            raise PrequelError(f"cannot use {self._path} for stored scans: {error}") from error

    def _prepare(self, database: sqlite3.Connection) -> None:
        application, version, tables = database.execute(_IDENTITY).fetchone()
        if application == APPLICATION_ID:
            check_format(version, FORMAT, str(self._path))
        elif tables:
            raise PrequelError(f"{self._path} is some other database; name a new file for scans")
        else:
            database.executescript(_SCHEMA)
