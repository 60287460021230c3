//! Commits: their numbers, records and messages.

use std::ops::Range;

use rusqlite::{Connection, OptionalExtension, params};

use crate::store::codec::{check_row, row_checksum};
use crate::store::corrupt;
use crate::{ChangeId, Commit, CommitNumber, Oid, Result};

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

/// Who made a commit, and when.
pub(crate) struct Byline {
    pub number: usize,
    pub id: Oid,
    pub date: i64,
    pub author: String,
}

/// Those of the indexed commits among these numbers.
pub(crate) fn bylines(database: &Connection, numbers: Range<usize>) -> Result<Vec<Byline>> {
    let mut select = database.prepare_cached(SELECT_COMMITS)?;
    let mut rows = select.query([numbers.start as i64, numbers.end as i64 - 1])?;
    let mut found = Vec::with_capacity(numbers.len());
    while let Some(row) = rows.next()? {
        check_row(row)?;
        found.push(Byline {
            number: row.get::<_, CommitNumber>(1)? as usize,
            id: row.get(0)?,
            date: row.get(4)?,
            author: row.get(3)?,
        });
    }
    Ok(found)
}
