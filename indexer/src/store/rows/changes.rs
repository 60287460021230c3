//! File changes, as rows and as columns.

use std::ops::Range;

use rusqlite::{Connection, Row, params};

use super::PathId;
use crate::store::codec::{check_row, row_checksum, seal, unseal, words, words_to_bytes};
use crate::store::corrupt;
use crate::{CommitNumber, Oid, Result};

/// Names one commit's change to one file, within one index.
pub type ChangeId = u32;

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
