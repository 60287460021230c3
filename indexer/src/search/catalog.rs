//! What filtering, ordering and counting need to know of every commit, as columns.

use std::os::unix::fs::MetadataExt;

use rayon::prelude::*;
use roaring::RoaringBitmap;
use rustc_hash::FxHashMap;

use super::files::Files;
use super::releases::Releases;
use super::sets::Recent;
use super::words::fold_name;
use crate::release::tags_stamp;
use crate::store::rows;
use crate::{CommitNumber, CommitRange, Index, Monitor, Oid, Result, Scope};

const ROWS_IN_A_READ: usize = 2048;
const READS_IN_A_ROUND: usize = 32;

/// The history of HEAD as it was when loaded. Columns are indexed by commit number.
pub struct Catalog {
    pub(super) head: Oid,
    pub(super) scope: Scope,
    pub(super) columns: Columns,
    pub(super) files: Files,
    pub(super) releases: Releases,
    pub(super) recent: Recent,
}

pub(super) struct Columns {
    pub ids: Vec<Oid>,
    pub dates: Vec<i64>,
    pub authors: Vec<u32>,
    pub author_names: Vec<String>,
    pub folded_names: Vec<String>,
}

/// Changes whenever a [`Catalog`] would. It is cheap enough to take for every request.
pub fn stamp(index: &Index) -> String {
    let repo = index.repo();
    let head = repo.resolve("HEAD").ok();
    let file = index.path().metadata().map(|file| file.ino()).ok();
    let missing = index.snapshot().map(|now| now.coverage.gaps.len()).ok();
    let edge = repo.common_dir().join("shallow").metadata();
    let edge = edge.and_then(|file| file.modified()).ok();
    format!(
        "{head:?} {} {file:?} {missing:?} {edge:?}",
        tags_stamp(repo)
    )
}

impl Catalog {
    /// Indexes what is missing of HEAD's history first.
    pub fn load(index: &Index, monitor: &dyn Monitor) -> Result<Self> {
        let head = index.repo().resolve("HEAD")?;
        let scope = index.ensure(&CommitRange::up_to(head), monitor)?;
        let length = scope.commits.max().map_or(0, |last| last as usize + 1);
        // A single search from the command line spends nearly all its time here.
        let (columns, (files, releases)) = rayon::join(
            || Columns::load(index, head, length),
            || {
                rayon::join(
                    || Files::load(index, &scope, length),
                    || Releases::load(index, &scope.commits, length),
                )
            },
        );
        Ok(Self {
            head,
            columns: columns?,
            files: files?,
            releases: releases?,
            recent: Recent::default(),
            scope,
        })
    }

    pub fn commits(&self) -> &RoaringBitmap {
        &self.scope.commits
    }

    /// What a shallow or partial clone lacks.
    pub fn warnings(&self) -> &[String] {
        &self.scope.warnings
    }

    /// The releases that a value of `release:` means, or `None` if it names none.
    pub fn release_names(&self, value: &str) -> Option<Vec<&str>> {
        let positions = self.releases.named_by(value)?;
        Some(
            positions
                .into_iter()
                .map(|at| self.releases.names[at].as_str())
                .collect(),
        )
    }

    pub(super) fn number_of(&self, index: &Index, id: Oid) -> Result<Option<CommitNumber>> {
        Ok(index
            .number_of(id)?
            .filter(|&number| self.commits().contains(number)))
    }
}

impl Columns {
    /// Commits that are not indexed keep a filler, which no scope reaches.
    fn load(index: &Index, filler: Oid, length: usize) -> Result<Self> {
        let mut columns = Self {
            ids: vec![filler; length],
            dates: vec![0; length],
            authors: vec![0; length],
            author_names: Vec::new(),
            folded_names: Vec::new(),
        };
        let mut known: FxHashMap<String, u32> = FxHashMap::default();
        let starts: Vec<usize> = (0..length).step_by(ROWS_IN_A_READ).collect();
        // One round's rows are merged before the next are read, so that few are held at once.
        for round in starts.chunks(READS_IN_A_ROUND) {
            let read = |&start: &usize| {
                let numbers = start..length.min(start + ROWS_IN_A_READ);
                index.read(|database| rows::bylines(database, numbers))
            };
            let reads: Vec<_> = round.par_iter().map(read).collect::<Result<_>>()?;
            for row in reads.into_iter().flatten() {
                columns.ids[row.number] = row.id;
                columns.dates[row.number] = row.date;
                columns.authors[row.number] = *known.entry(row.author).or_insert_with_key(|name| {
                    columns.author_names.push(name.clone());
                    columns.folded_names.push(fold_name(name));
                    columns.author_names.len() as u32 - 1
                });
            }
        }
        Ok(columns)
    }
}
