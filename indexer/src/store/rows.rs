//! Commits, file changes and paths, to and from their tables.

use std::ops::Range;

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, OptionalExtension, Row, ToSql, params};

use super::codec::{check_row, row_checksum, seal, unseal, words, words_to_bytes};
use super::corrupt;
use crate::{Commit, CommitNumber, Oid, Result};

/// Names one commit's change to one file, within one index.
pub type ChangeId = u32;
pub(crate) type PathId = u32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileChange {
    pub id: ChangeId,
    pub commit: CommitNumber,
    /// The path after the commit; for a deleted file, the path that it had.
    pub path: String,
    /// The path before the commit, if the file was renamed.
    pub old_path: Option<String>,
    /// `None` for a new file.
    pub old_blob: Option<Oid>,
    /// `None` for a deleted file.
    pub new_blob: Option<Oid>,
    pub lines_removed: u32,
    pub lines_added: u32,
    /// Runs of changed lines, as [`crate::diff::hunks`] counts them.
    pub hunks: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommitRecord {
    pub number: CommitNumber,
    pub id: Oid,
    pub subject: String,
    pub author: String,
    /// When it was committed, in seconds since 1970.
    pub date: i64,
    /// Changed files of any kind.
    pub files: u32,
    /// Lines removed and added in `.c` and `.h` files.
    pub lines: u32,
    /// Runs of changed lines in `.c` and `.h` files.
    pub hunks: u32,
    /// The commit that its message says it reverts.
    pub reverts: Option<CommitNumber>,
    /// The indexed commits, on any branch, that say they revert it.
    pub reverted_by: Vec<CommitNumber>,
    pub(crate) changes: Range<ChangeId>,
}

impl ToSql for Oid {
    fn to_sql(&self, target: Assign) -> rusqlite::Result<()> {
        self.as_bytes().to_sql(target)
    }
}

impl FromSql for Oid {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Self::from_bytes(value.as_blob()?).ok_or(FromSqlError::InvalidType)
    }
}

pub(crate) fn insert_node(database: &Connection, number: CommitNumber, id: Oid) -> Result<()> {
    database
        .prepare_cached("INSERT INTO nodes VALUES (?, ?)")?
        .execute(params![number, id])?;
    Ok(())
}

pub(crate) fn number_of(database: &Connection, id: Oid) -> Result<Option<CommitNumber>> {
    let mut select = database.prepare_cached("SELECT number FROM nodes WHERE id = ?")?;
    let number = select.query_row([id], |row| row.get(0)).optional()?;
    match number {
        Some(number) if commit_id(database, number)? != id => {
            Err(corrupt("a commit is misnumbered"))
        }
        _ => Ok(number),
    }
}

/// The commit with this abbreviated id, if there is exactly one.
pub(crate) fn number_by_prefix(database: &Connection, hex: &str) -> Result<Option<CommitNumber>> {
    let digits = 2 * Oid::BYTES;
    let bounds = [format!("{hex:0<digits$}"), format!("{hex:f<digits$}")].map(Oid::from_hex);
    let mut select = database.prepare_cached(
        "SELECT min(number) FROM nodes WHERE id BETWEEN ? AND ? HAVING count(*) = 1",
    )?;
    Ok(select.query_row(bounds, |row| row.get(0)).optional()?)
}

/// The row has no checksum, so it is checked against its copy in the table's unique index.
pub(crate) fn commit_id(database: &Connection, number: CommitNumber) -> Result<Oid> {
    let mut select = database.prepare_cached(
        "SELECT id FROM nodes AS node
         WHERE number = ?1 AND ?1 = (SELECT number FROM nodes WHERE id = node.id)",
    )?;
    Ok(select.query_row([number], |row| row.get(0))?)
}

pub(crate) fn insert_commit(database: &Connection, commit: &CommitRecord) -> Result<()> {
    let CommitRecord {
        number,
        id,
        subject,
        author,
        date,
        files,
        lines,
        hunks,
        reverts,
        ..
    } = commit;
    let (first_change, changes) = (commit.changes.start, commit.changes.len() as u32);
    let values = params![
        id,
        number,
        subject,
        author,
        date,
        files,
        lines,
        hunks,
        first_change,
        changes,
        reverts
    ];
    let checksum = row_checksum(database, values)?;

    database
        .prepare_cached("INSERT OR REPLACE INTO commits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
        .execute(&*[&values[1..], &[&checksum]].concat())?;
    Ok(())
}

/// Does nothing for a commit that has been stored before.
pub(crate) fn insert_message(
    database: &Connection,
    number: CommitNumber,
    commit: &Commit,
) -> Result<()> {
    let mut known = database.prepare_cached("SELECT 1 FROM commits WHERE number = ?")?;
    if !known.exists([number])? {
        database
            .prepare_cached("INSERT INTO messages (rowid, subject, body) VALUES (?, ?, ?)")?
            .execute(params![number, commit.subject(), commit.body()])?;
    }
    Ok(())
}

pub(crate) const SELECT_COMMITS: &str = "SELECT id, number, subject, author, date, files, lines, \
    hunks, first_change, changes, reverts, checksum FROM commits JOIN nodes USING (number) \
    WHERE number BETWEEN ? AND ?";

pub(crate) fn commit(database: &Connection, number: CommitNumber) -> Result<CommitRecord> {
    let mut select = database.prepare_cached(SELECT_COMMITS)?;
    let mut rows = select.query([number, number])?;
    let row = rows
        .next()?
        .ok_or_else(|| crate::Error::NotIndexed("that commit".to_owned()))?;
    check_row(row)?;
    let mut reverters = database.prepare_cached("SELECT number FROM commits WHERE reverts = ?")?;
    let first_change: ChangeId = row.get(8)?;
    Ok(CommitRecord {
        id: row.get(0)?,
        number,
        subject: row.get(2)?,
        author: row.get(3)?,
        date: row.get(4)?,
        files: row.get(5)?,
        lines: row.get(6)?,
        hunks: row.get(7)?,
        changes: first_change..first_change + row.get::<_, u32>(9)?,
        reverts: row.get(10)?,
        reverted_by: reverters
            .query_map([number], |row| row.get(0))?
            .collect::<Result<_, _>>()?,
    })
}

pub(crate) fn insert_change(
    database: &Connection,
    change: &FileChange,
    (path_id, old_path_id): (PathId, Option<PathId>),
) -> Result<()> {
    let FileChange {
        id,
        commit,
        path,
        old_path,
        old_blob,
        new_blob,
        lines_removed,
        lines_added,
        hunks,
    } = change;
    let checksum = row_checksum(
        database,
        params![
            id,
            commit,
            path,
            old_path,
            old_blob,
            new_blob,
            lines_removed,
            lines_added,
            hunks
        ],
    )?;
    database
        .prepare_cached("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
        .execute(params![
            id,
            commit,
            path_id,
            old_path_id,
            old_blob,
            new_blob,
            lines_removed,
            lines_added,
            hunks,
            checksum
        ])?;
    Ok(())
}

pub(crate) const SELECT_CHANGES: &str = "SELECT changes.id, commit_number, new.path, old.path, \
    old_blob, new_blob, lines_removed, lines_added, hunks, checksum FROM changes \
    JOIN paths AS new ON new.id = changes.path LEFT JOIN paths AS old ON old.id = old_path \
    WHERE changes.id >= ? AND changes.id < ? ORDER BY changes.id";

pub(crate) fn changes(database: &Connection, ids: Range<ChangeId>) -> Result<Vec<FileChange>> {
    let mut select = database.prepare_cached(SELECT_CHANGES)?;
    let rows = select.query_and_then([ids.start, ids.end], change_from_row)?;
    let changes: Vec<_> = rows.collect::<Result<_>>()?;
    if changes.len() != ids.len() {
        return Err(corrupt("a file change is lost"));
    }
    Ok(changes)
}

fn change_from_row(row: &Row) -> Result<FileChange> {
    check_row(row)?;
    Ok(FileChange {
        id: row.get(0)?,
        commit: row.get(1)?,
        path: row.get(2)?,
        old_path: row.get(3)?,
        old_blob: row.get(4)?,
        new_blob: row.get(5)?,
        lines_removed: row.get(6)?,
        lines_added: row.get(7)?,
        hunks: row.get(8)?,
    })
}

pub(crate) fn save_path(
    database: &Connection,
    id: PathId,
    path: &str,
    covered: Option<Oid>,
) -> Result<()> {
    let mut upsert = database.prepare_cached(
        "INSERT INTO paths VALUES (?1, ?2, ?3) ON CONFLICT (id) DO UPDATE SET covered_blob = ?3",
    )?;
    upsert.execute(params![id, path, covered])?;
    Ok(())
}

/// A path's id and covered blob.
pub(crate) fn find_path(
    database: &Connection,
    path: &str,
) -> Result<Option<(PathId, Option<Oid>)>> {
    let mut select =
        database.prepare_cached("SELECT id, covered_blob FROM paths WHERE path = ?")?;
    Ok(select
        .query_row([path], |row| Ok((row.get(0)?, row.get(1)?)))
        .optional()?)
}

/// Checked as [`commit_id`] is.
pub(crate) fn path(database: &Connection, id: PathId) -> Result<String> {
    let mut select = database.prepare_cached(
        "SELECT path FROM paths AS known
         WHERE id = ?1 AND ?1 = (SELECT id FROM paths WHERE path = known.path)",
    )?;
    Ok(select.query_row([id], |row| row.get(0))?)
}

pub(crate) fn path_count(database: &Connection) -> Result<PathId> {
    Ok(
        database.query_row("SELECT coalesce(max(id) + 1, 0) FROM paths", [], |row| {
            row.get(0)
        })?,
    )
}

pub(crate) fn insert_columns(
    database: &Connection,
    first: ChangeId,
    paths: &[PathId],
    commits: &[CommitNumber],
) -> Result<()> {
    if !paths.is_empty() {
        let [paths, commits] = [paths, commits].map(|column| seal(words_to_bytes(column)));
        database.execute(
            "INSERT INTO change_columns VALUES (?, ?, ?)",
            params![first, paths, commits],
        )?;
    }
    Ok(())
}

/// The column `paths` or `commits` of the first `count` changes.
pub(crate) fn column(database: &Connection, name: &str, count: u32) -> Result<Vec<u32>> {
    let sql =
        format!("SELECT {name} FROM change_columns WHERE first_change < ? ORDER BY first_change");
    let mut select = database.prepare(&sql)?;
    let mut rows = select.query([count])?;
    let mut column = Vec::with_capacity(count as usize);
    while let Some(row) = rows.next()? {
        column.extend(words(unseal(row, 0)?));
    }
    if column.len() != count as usize {
        return Err(corrupt("a column of the file changes is incomplete"));
    }
    Ok(column)
}
