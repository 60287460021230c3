//! What is indexed, and whether the file is sound.

use rusqlite::Connection;
use serde::Serialize;

use super::Index;
use super::scope::{stretches, warnings};
use crate::monitor::check_cancelled;
use crate::store::codec::{check_row, unseal};
use crate::store::state::bitmap_of;
use crate::store::{FORMAT_VERSION, Snapshot, Store, corrupt, rows};
use crate::{Error, Monitor, Result};

const CHECKING: &str = "Checking the index";

#[derive(Clone, Debug, Default, Serialize)]
pub struct Status {
    pub repository: String,
    pub index: String,
    /// `None` if there is no index yet.
    pub format: Option<i64>,
    pub bytes: u64,
    pub commits: u64,
    pub file_changes: u64,
    /// The stretches between releases that are wholly indexed, as git ranges.
    pub ranges: Vec<String>,
    /// Whether all of HEAD's history is indexed.
    pub up_to_date: bool,
    pub warnings: Vec<String>,
}

impl Index {
    /// Indexes nothing, and creates no file.
    pub fn status(&self) -> Result<Status> {
        let absent = Status {
            repository: self.repo.path().display().to_string(),
            index: self.path().display().to_string(),
            ..Status::default()
        };
        let Some(store) = self.current_store()? else {
            return Ok(absent);
        };
        let snapshot = store.snapshot()?;
        if self.is_foreign(&store, &snapshot)? {
            return if self.place.is_default {
                Ok(absent)
            } else {
                Err(Error::ForeignIndex(self.path().to_owned()))
            };
        }
        let head = self.repo.range(None).ok();
        Ok(Status {
            format: Some(FORMAT_VERSION),
            bytes: self.place.bytes(),
            commits: snapshot.indexed.len(),
            file_changes: snapshot
                .coverage
                .changes()
                .difference_len(&snapshot.coverage.unqueried),
            ranges: self.indexed_ranges(&store, &snapshot)?,
            up_to_date: head
                .map(|head| self.fresh_scope(&head))
                .transpose()?
                .flatten()
                .is_some(),
            warnings: warnings(&snapshot, &snapshot.indexed),
            ..absent
        })
    }

    /// Reads the whole file, if there is one, and checks its structure and every checksum.
    pub fn check(&self, monitor: &dyn Monitor) -> Result<()> {
        let Some(store) = self.current_store()? else {
            return Ok(());
        };
        let snapshot = store.snapshot()?;
        snapshot.change_paths(&store)?;
        snapshot.change_commits(&store)?;
        store.read(|database| {
            let _consistent = database.unchecked_transaction()?;
            check_structure(database, monitor)?;
            let commits = check_rows(database, rows::SELECT_COMMITS, monitor, check_row)?;
            let changes = check_rows(database, rows::SELECT_CHANGES, monitor, check_row)?;
            let blocks = "SELECT data FROM blocks WHERE segment BETWEEN ? AND ?";
            check_rows(database, blocks, monitor, |row| unseal(row, 0).map(drop))?;
            if commits < snapshot.indexed.len() || changes < snapshot.coverage.next_change.into() {
                return Err(corrupt("some of its rows are lost"));
            }
            Ok(())
        })
    }

    fn indexed_ranges(&self, store: &Store, snapshot: &Snapshot) -> Result<Vec<String>> {
        let graph = &snapshot.outline.graph;
        let head = self
            .repo
            .range(None)
            .ok()
            .map(|head| stretches(store, snapshot, &head));
        let history = bitmap_of(head.transpose()?.flatten().unwrap_or_default());
        let mut stops: Vec<_> = (self.releases()?.into_iter())
            .filter(|release| {
                release.number < graph.len()
                    && (history.is_empty() || history.contains(release.number))
            })
            .map(|release| (release.name, release.number))
            .collect();
        stops.extend(history.max().map(|head| ("HEAD".to_owned(), head)));

        let mut ranges: Vec<(Option<&str>, &str)> = Vec::new();
        let (mut walk, mut previous) = (graph.walk(), None);
        for (name, number) in &stops {
            let commits = bitmap_of(walk.reach(&[*number]));
            if commits.is_empty() {
                continue;
            }
            if commits.is_subset(&snapshot.indexed) {
                match ranges.last_mut() {
                    Some((_, end)) if Some(*end) == previous => *end = name,
                    _ => ranges.push((previous, name)),
                }
            }
            previous = Some(name);
        }
        let text = |(start, end): (Option<&str>, &str)| {
            start.map_or(end.to_owned(), |start| format!("{start}..{end}"))
        };
        Ok(ranges.into_iter().map(text).collect())
    }
}

/// Table by table, so that it can be cancelled.
fn check_structure(database: &Connection, monitor: &dyn Monitor) -> Result<()> {
    let mut select = database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'")?;
    let tables: Vec<String> = select
        .query_map([], |row| row.get(0))?
        .collect::<Result<_, _>>()?;
    for table in tables {
        monitor.progress(CHECKING, 0, 0);
        check_cancelled(monitor)?;
        let verdict: String =
            database.query_row("SELECT * FROM pragma_integrity_check(?)", [table], |row| {
                row.get(0)
            })?;
        if verdict != "ok" {
            return Err(corrupt(verdict.lines().last().unwrap_or_default()));
        }
    }
    Ok(())
}

/// Checks and counts all the rows of a statement that takes a range of ids.
fn check_rows(
    database: &Connection,
    sql: &str,
    monitor: &dyn Monitor,
    check: impl Fn(&rusqlite::Row) -> Result<()>,
) -> Result<u64> {
    let mut select = database.prepare(sql)?;
    let mut rows = select.query([0, i64::MAX])?;
    let mut count = 0;
    while let Some(row) = rows.next()? {
        check_cancelled(monitor)?;
        check(row)?;
        count += 1;
    }
    Ok(count)
}
