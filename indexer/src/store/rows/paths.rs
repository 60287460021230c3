//! The paths of indexed files.

use rusqlite::{Connection, OptionalExtension, params};

use crate::{Oid, Result};

pub(crate) type PathId = u32;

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

/// Checked as [`super::commit_id`] is.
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

/// Each change that renamed a file, with the path that the file had.
pub(crate) fn renames(database: &Connection) -> Result<Vec<(crate::ChangeId, PathId)>> {
    let mut select =
        database.prepare("SELECT id, old_path FROM changes WHERE old_path NOT NULL")?;
    let found = select.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?;
    Ok(found.collect::<rusqlite::Result<_>>()?)
}
