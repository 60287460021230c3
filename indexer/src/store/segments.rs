//! The postings, as a few immutable sorted segments.
//!
//! Each batch of commits appends a segment, so an update costs in proportion to what is new.
//! Segments of like size are merged afterwards, which keeps their number logarithmic.

use std::mem;

use rusqlite::{Connection, params};

use super::blocks::{BlockReader, BlockWriter, Cursor, merge};
use super::codec::{list_values, seal, unseal};
use super::corrupt;
use crate::monitor::check_cancelled;
use crate::{Monitor, Result};

/// Large enough for SQLite to waste little around it, small enough to scan in microseconds.
const BLOCK_BYTES: usize = 16 << 10;
/// A segment joins a merge unless it is this many times the size of all the newer ones.
const MERGE_RATIO: i64 = 4;

/// Adds a segment with the entries of `sources`.
pub(crate) fn append<C: Cursor>(
    database: &Connection,
    sources: Vec<C>,
    mut written: impl FnMut(i64) -> Result<()>,
) -> Result<()> {
    database.execute("INSERT INTO segments (bytes) VALUES (0)", [])?;
    let segment = database.last_insert_rowid();
    let mut insert = database.prepare_cached("INSERT INTO blocks VALUES (?, ?, ?)")?;
    let mut bytes = 0;
    let mut flush = |block: BlockWriter| -> Result<()> {
        if !block.data.is_empty() {
            bytes += block.data.len() as i64;
            insert.execute(params![segment, block.last_key, seal(block.data)])?;
        }
        written(bytes)
    };
    let mut block = BlockWriter::default();
    merge(sources, |key, list| {
        // A long list starts a block, so that its neighbours are read without it.
        if block.data.len() >= BLOCK_BYTES || list.len() >= BLOCK_BYTES {
            flush(mem::take(&mut block))?;
        }
        block.push(key, list);
        Ok(true)
    })?;
    flush(block)?;
    database.execute(
        "UPDATE segments SET bytes = ? WHERE id = ?",
        [bytes, segment],
    )?;
    Ok(())
}

/// Merges the newest segments, if they have grown to rival the one before them.
pub(crate) fn compact(database: &Connection, monitor: &dyn Monitor) -> Result<()> {
    let (mut merged, mut total) = (Vec::new(), 0);
    for (segment, bytes) in list(database)?.into_iter().rev() {
        if !merged.is_empty() && bytes > total * MERGE_RATIO {
            break;
        }
        merged.push(segment);
        total += bytes;
    }
    if merged.len() < 2 {
        return Ok(());
    }
    let consume = |&segment| SegmentCursor {
        consumes: true,
        ..SegmentCursor::new(database, segment, b"")
    };
    append(database, merged.iter().map(consume).collect(), |bytes| {
        monitor.progress("Merging postings", bytes as u64, total as u64);
        check_cancelled(monitor)
    })?;
    for segment in merged {
        database.execute("DELETE FROM segments WHERE id = ?", [segment])?;
    }
    Ok(())
}

/// Gives `visit` the keys from `start` on, with their lists, until it gives false.
pub(crate) fn scan(
    database: &Connection,
    start: &[u8],
    visit: impl FnMut(&[u8], &[u8]) -> Result<bool>,
) -> Result<()> {
    // A merge by another process must not come between reading the list and reading the blocks.
    let _snapshot = database.unchecked_transaction()?;
    let mut cursors = Vec::new();
    for (segment, bytes) in list(database)? {
        let cursor = || SegmentCursor::new(database, segment, start);
        confirm_absence(database, segment, start, !cursor().step()? && bytes > 0)?;
        cursors.push(cursor());
    }
    merge(cursors, visit)
}

/// The values of one key, ascending.
pub(crate) fn values(database: &Connection, key: &[u8]) -> Result<Vec<u32>> {
    let _snapshot = database.unchecked_transaction()?;
    let mut values = Vec::new();
    for (segment, bytes) in list(database)? {
        let mut cursor = SegmentCursor::new(database, segment, key);
        let found = cursor.step()?;
        if found && cursor.entry().key() == key {
            values.extend(list_values(cursor.entry().list()));
        } else if !found || cursor.entry().is_first() {
            confirm_absence(database, segment, key, !found && bytes > 0)?;
        }
    }
    if !values.is_sorted() {
        values.sort_unstable();
    }
    Ok(values)
}

/// Blocks are chosen by keys that have no checksum. So a key that seems to fall between two
/// blocks, or after the last, is absent only if the block before does end short of it.
fn confirm_absence(
    database: &Connection,
    segment: i64,
    key: &[u8],
    needs_block: bool,
) -> Result<()> {
    let mut select = database.prepare_cached(
        "SELECT data FROM blocks WHERE segment = ? AND last_key < ? ORDER BY last_key DESC LIMIT 1",
    )?;
    let mut rows = select.query(params![segment, key])?;
    let confirmed = match rows.next()? {
        Some(row) => {
            let mut block = BlockReader::new(unseal(row, 0)?.to_vec());
            while block.advance().is_some() {}
            block.key() < key
        }
        None => !needs_block,
    };
    confirmed
        .then_some(())
        .ok_or_else(|| corrupt("a block is misfiled"))
}

/// The id and size of each segment, oldest first.
fn list(database: &Connection) -> Result<Vec<(i64, i64)>> {
    let mut select = database.prepare_cached("SELECT id, bytes FROM segments ORDER BY id")?;
    let rows = select.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?;
    Ok(rows.collect::<Result<_, _>>()?)
}

struct SegmentCursor<'db> {
    database: &'db Connection,
    segment: i64,
    /// The least key still wanted, as of the last time that a block was loaded.
    from: Vec<u8>,
    block: BlockReader,
    /// Deletes each block once it is read, so that a merge reuses the pages.
    consumes: bool,
}

impl<'db> SegmentCursor<'db> {
    fn new(database: &'db Connection, segment: i64, from: &[u8]) -> Self {
        Self {
            database,
            segment,
            from: from.to_vec(),
            block: BlockReader::default(),
            consumes: false,
        }
    }

    fn load_block(&mut self) -> Result<bool> {
        let mut select = self.database.prepare_cached(
            "SELECT rowid, data FROM blocks WHERE segment = ? AND last_key >= ?
             ORDER BY last_key LIMIT 1",
        )?;
        let mut rows = select.query(params![self.segment, self.from])?;
        let Some(row) = rows.next()? else {
            return Ok(false);
        };
        let rowid: i64 = row.get(0)?;
        self.block = BlockReader::new(unseal(row, 1)?.to_vec());
        drop(rows);
        if self.consumes {
            self.database
                .prepare_cached("DELETE FROM blocks WHERE rowid = ?")?
                .execute([rowid])?;
        }
        Ok(true)
    }
}

impl Cursor for SegmentCursor<'_> {
    fn step(&mut self) -> Result<bool> {
        if self.block.advance().is_some() {
            return Ok(true);
        }
        if !self.block.key().is_empty() {
            self.from = [self.block.key(), &[0]].concat();
        }
        if !self.load_block()? {
            return Ok(false);
        }
        while self.block.advance().is_some() {
            if self.block.key() >= &self.from[..] {
                return Ok(true);
            }
        }
        Err(corrupt("a block lacks its last key"))
    }

    fn entry(&self) -> &BlockReader {
        &self.block
    }
}
