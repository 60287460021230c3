//! The state of an index at one moment, with the arrays that are loaded only when needed.

use std::ops::Range;
use std::sync::OnceLock;

use roaring::RoaringBitmap;
use rusqlite::Connection;

use super::Store;
use super::rows::{self, PathId};
use super::state::{Coverage, Outline, bitmap_of};
use crate::{CommitNumber, Result};

pub(crate) struct Snapshot {
    /// Grows with every write.
    pub generation: i64,
    pub outline: Outline,
    pub coverage: Coverage,
    pub indexed: RoaringBitmap,
    change_paths: OnceLock<Vec<PathId>>,
    change_commits: OnceLock<Vec<CommitNumber>>,
}

impl Snapshot {
    pub(super) fn load(database: &Connection, generation: i64) -> Result<Self> {
        let coverage = Coverage::load(database)?;
        Ok(Self {
            generation,
            outline: Outline::load(database)?,
            indexed: coverage.commits(),
            coverage,
            change_paths: OnceLock::new(),
            change_commits: OnceLock::new(),
        })
    }

    /// The path of each change.
    pub fn change_paths(&self, store: &Store) -> Result<&[PathId]> {
        self.column(store, &self.change_paths, "paths")
    }

    /// The commit of each change.
    pub fn change_commits(&self, store: &Store) -> Result<&[CommitNumber]> {
        self.column(store, &self.change_commits, "commits")
    }

    /// A commit and its ancestors.
    pub fn ancestors(&self, commit: CommitNumber) -> RoaringBitmap {
        bitmap_of(self.outline.graph.between(&[], &[commit]))
    }

    /// The ids of the changes of indexed commits, given as ascending ranges.
    pub fn changes_of(
        &self,
        store: &Store,
        commits: &[Range<CommitNumber>],
    ) -> Result<RoaringBitmap> {
        let first_change =
            |commit| store.read(|database| Ok(rows::commit(database, commit)?.changes.start));
        let mut changes = RoaringBitmap::new();
        for span in &self.coverage.spans {
            let from = commits.partition_point(|range| range.end <= span.commits.start);
            for range in commits[from..]
                .iter()
                .take_while(|range| range.start < span.commits.end)
            {
                let start = if range.start > span.commits.start {
                    first_change(range.start)?
                } else {
                    span.changes.start
                };
                let end = if range.end < span.commits.end {
                    first_change(range.end)?
                } else {
                    span.changes.end
                };
                changes.insert_range(start..end);
            }
        }
        Ok(changes)
    }

    fn column<'all>(
        &self,
        store: &Store,
        cell: &'all OnceLock<Vec<u32>>,
        name: &str,
    ) -> Result<&'all [u32]> {
        if let Some(column) = cell.get() {
            return Ok(column);
        }
        let column =
            store.read(|database| rows::column(database, name, self.coverage.next_change))?;
        Ok(cell.get_or_init(|| column))
    }
}
