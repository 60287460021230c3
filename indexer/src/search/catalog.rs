//! What filtering, ordering and counting need to know of every commit, as columns.

use std::os::unix::fs::MetadataExt;

use roaring::RoaringBitmap;
use rustc_hash::FxHashMap;

use super::files::Files;
use super::releases::Releases;
use super::sets::Recent;
use super::words::fold_name;
use crate::release::tags_stamp;
use crate::store::codec::check_row;
use crate::store::rows::SELECT_COMMITS;
use crate::{CommitNumber, CommitRange, Index, Monitor, Oid, Result, Scope};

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
        Ok(Self {
            head,
            columns: Columns::load(index, head, length)?,
            files: Files::load(index, &scope, length)?,
            releases: Releases::load(index, &scope.commits, length)?,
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
        index.read(|database| {
            let mut select = database.prepare(SELECT_COMMITS)?;
            let mut rows = select.query([0, length as i64 - 1])?;
            while let Some(row) = rows.next()? {
                check_row(row)?;
                let number = row.get::<_, CommitNumber>(1)? as usize;
                columns.ids[number] = row.get(0)?;
                columns.dates[number] = row.get(4)?;
                columns.authors[number] = *known.entry(row.get(3)?).or_insert_with_key(|name| {
                    columns.author_names.push(name.clone());
                    columns.folded_names.push(fold_name(name));
                    columns.author_names.len() as u32 - 1
                });
            }
            Ok(())
        })?;
        Ok(columns)
    }
}
