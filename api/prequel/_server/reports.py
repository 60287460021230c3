"""Saved port reports, their ticked-off issues and what they were made from, in one SQLite file."""

import hashlib
import json
import secrets
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from prequel._errors import PrequelError
from prequel._library.series import Written
from prequel._server.errors import RequestError
from prequel._server.porting import Inputs, Outcome
from prequel.models.port import PortIssue, PortReport
from prequel.models.service import PortOptions, ReportEntry, SavedReport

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
    CREATE TABLE IF NOT EXISTS runs (
        report TEXT PRIMARY KEY REFERENCES reports ON DELETE CASCADE,
        options TEXT NOT NULL,
        patch BLOB,
        log BLOB,
        driver BLOB
    );
    CREATE TABLE IF NOT EXISTS commits (
        report TEXT NOT NULL REFERENCES reports ON DELETE CASCADE,
        position INTEGER NOT NULL,
        subject TEXT NOT NULL,
        body TEXT NOT NULL,
        diff BLOB NOT NULL,
        PRIMARY KEY (report, position)
    );
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {FORMAT};
    COMMIT;
"""
_ENTRIES = """
    SELECT id, repository, title, created, issue_count,
           json_extract(report, '$.versions.source.name') AS source,
           json_extract(report, '$.versions.target.name') AS target,
           (SELECT json_group_array(issue) FROM ticks WHERE ticks.report = id) AS ticked
    FROM reports
"""


class ReportStore:
    def __init__(self, file: Path) -> None:
        self._file = file
        self.revising = threading.Lock()
        """Held from reading a report's choices to saving them, so that none is lost."""
        file.parent.mkdir(parents=True, exist_ok=True)
        with self._transaction() as store:
            self._check_format(store)

    def save(self, title: str, inputs: Inputs, outcome: Outcome) -> str:
        report_id, report, options = secrets.token_hex(12), outcome.report, inputs.options
        row = (
            report_id,
            options["repository"] or "",
            title,
            int(time.time()),
            len(report["issues"]),
        )
        run = (report_id, json.dumps(options), outcome.patch, inputs.log, inputs.driver)
        with self._transaction() as store:
            store.execute("INSERT INTO reports VALUES (?,?,?,?,?,?)", (*row, json.dumps(report)))
            store.execute("INSERT INTO runs VALUES (?,?,?,?,?)", run)
            _keep_commits(store, report_id, outcome)
        return report_id

    def revise(self, report_id: str, options: PortOptions, outcome: Outcome) -> None:
        """Replace a report with another run's. A tick stays with its issue, wherever that goes."""
        issues = outcome.report["issues"]
        with self._transaction() as store:
            ticked = _find(store, report_id)["ticked"]
            earlier = _report(store, report_id)["issues"]
            done = [_identity(earlier[position]) for position in ticked]
            ticks = [(report_id, at) for at, issue in enumerate(issues) if _identity(issue) in done]
            store.execute("DELETE FROM ticks WHERE report = ?", (report_id,))
            store.executemany("INSERT INTO ticks VALUES (?, ?)", ticks)
            store.execute(
                "UPDATE reports SET issue_count = ?, report = ? WHERE id = ?",
                (len(issues), json.dumps(outcome.report), report_id),
            )
            store.execute(
                "UPDATE runs SET options = ?, patch = ? WHERE report = ?",
                (json.dumps(options), outcome.patch, report_id),
            )
            _keep_commits(store, report_id, outcome)

    def newest(self, offset: int, limit: int) -> list[ReportEntry]:
        with self._transaction() as store:
            page = f"{_ENTRIES} ORDER BY rowid DESC LIMIT ? OFFSET ?"
            return [_entry(row) for row in store.execute(page, (limit, offset))]

    def load(self, report_id: str, is_changing: bool = False) -> SavedReport:
        with self._transaction() as store:
            entry, report = _find(store, report_id), _report(store, report_id)
            edition, commits = _edition(store, report_id), _commits(store, report_id)
            run = store.execute(
                "SELECT options FROM runs WHERE report = ?", (report_id,)
            ).fetchone()
        options = run and json.loads(run["options"])
        return SavedReport(
            **entry,
            report=report,
            options=options,
            edition=edition,
            is_changing=is_changing,
            commits=[commit.subject for commit in commits],
        )

    def inputs(self, report_id: str) -> Inputs:
        if run := self._run(report_id, "options, log, driver"):
            return Inputs(run["log"], run["driver"], json.loads(run["options"]))
        raise PrequelError("this report is from a release that kept no inputs; send them again")

    def patch(self, report_id: str, edition: str | None) -> bytes:
        """Exactly as it was made. The report itself holds it as text, for reading."""
        if (run := self._run(report_id, "patch", edition)) and run["patch"] is not None:
            return bytes(run["patch"])
        patch = self.load(report_id)["report"].get("patch")
        if patch is None:
            raise RequestError("not-found", "this report has no patch")
        if "\N{REPLACEMENT CHARACTER}" in patch["diff"]:
            raise PrequelError(
                "the release that saved this report lost the bytes of its patch that are not "
                "UTF-8; port the driver again"
            )
        return patch["diff"].encode()

    def commits(self, report_id: str, edition: str | None) -> list[Written]:
        with self._transaction() as store:
            _find(store, report_id, edition)
            if commits := _commits(store, report_id):
                return commits
        raise RequestError("not-found", "this report has no commits")

    def set_ticked(
        self, report_id: str, issue: int, ticked: bool, edition: str | None
    ) -> ReportEntry:
        with self._transaction() as store:
            count = _find(store, report_id, edition)["issue_count"]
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

    def _run(self, report_id: str, columns: str, edition: str | None = None) -> sqlite3.Row | None:
        with self._transaction() as store:
            _find(store, report_id, edition)
            found = store.execute(f"SELECT {columns} FROM runs WHERE report = ?", (report_id,))
            run: sqlite3.Row | None = found.fetchone()
        return run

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
        if owner != _APPLICATION_ID and store.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise PrequelError(f"{self._file} does not hold reports; give --data another folder")
        if version > FORMAT:
            raise PrequelError(
                f"{self._file} has format version {version}, from a newer release of Prequel; "
                "upgrade Prequel, or give --data another folder"
            )
        # This also gives an earlier release's file the tables that it lacks.
        store.executescript(_SCHEMA)


def _find(store: sqlite3.Connection, report_id: str, edition: str | None = None) -> ReportEntry:
    """With an `edition`, only if the report is still as the client last saw it."""
    row = store.execute(f"{_ENTRIES} WHERE id = ?", (report_id,)).fetchone()
    if row is None:
        raise RequestError("not-found", "no such report; it may have been deleted")
    if edition is not None and edition != _edition(store, report_id):
        message = "a choice has changed this report since you opened it; read it, and try again"
        raise RequestError("outdated", message)
    return _entry(row)


def _text(store: sqlite3.Connection, report_id: str) -> str:
    (text,) = store.execute("SELECT report FROM reports WHERE id = ?", (report_id,)).fetchone()
    return str(text)


def _report(store: sqlite3.Connection, report_id: str) -> PortReport:
    report: PortReport = json.loads(_text(store, report_id))
    return report


def _edition(store: sqlite3.Connection, report_id: str) -> str:
    return hashlib.blake2b(_text(store, report_id).encode(), digest_size=8).hexdigest()


def _keep_commits(store: sqlite3.Connection, report_id: str, outcome: Outcome) -> None:
    store.execute("DELETE FROM commits WHERE report = ?", (report_id,))
    rows = [(report_id, position, *commit) for position, commit in enumerate(outcome.commits)]
    store.executemany("INSERT INTO commits VALUES (?,?,?,?,?)", rows)


def _commits(store: sqlite3.Connection, report_id: str) -> list[Written]:
    select = "SELECT subject, body, diff FROM commits WHERE report = ? ORDER BY position"
    return [Written(*row) for row in store.execute(select, (report_id,))]


def _identity(issue: PortIssue) -> object:
    return issue["kind"], issue["container"], issue["symbol"], issue["locations"][:1]


def _entry(row: sqlite3.Row) -> ReportEntry:
    return ReportEntry(
        id=row["id"],
        repository=row["repository"],
        title=row["title"],
        created=row["created"],
        source=row["source"],
        target=row["target"],
        issue_count=row["issue_count"],
        ticked=sorted(json.loads(row["ticked"])),
    )
