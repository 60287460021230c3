//! A batch of commits, from the list of its files to the transaction that stores it.

use std::collections::BTreeMap;

use rusqlite::Connection;
use rustc_hash::FxHashMap;

use super::inverter::Inverter;
use super::listing::Listed;
use super::paths::{KnownPath, Paths};
use super::reading::{Extent, Findings, PathWork, Reader, Version};
use super::workers::Workers;
use crate::monitor::check_cancelled;
use crate::store::blocks::BlockReader;
use crate::store::state::{Coverage, Gap};
use crate::store::{keys, rows, segments};
use crate::{ChangeId, ChangedFile, CommitRecord, FileChange, Monitor, Result};

/// What the files of some paths hold, ready to be stored.
#[derive(Default)]
pub(super) struct Contents {
    postings: Vec<BlockReader>,
    extents: FxHashMap<ChangeId, Extent>,
    paths: BTreeMap<String, KnownPath>,
    pub gaps: Vec<Gap>,
}

impl Contents {
    /// Reads `versions` on all threads. `advance` hears what share of them each path was.
    pub fn read<'batch>(
        workers: &Workers,
        paths: &mut Paths,
        versions: impl Iterator<Item = Version<'batch>>,
        advance: impl Fn(f64) + Sync,
    ) -> Result<Self> {
        let work = group_by_path(paths, versions)?;
        let total: usize = work.iter().map(|path| path.versions.len()).sum();
        let by_thread = workers.run(work.len(), |objects, queue| {
            let mut reader = Reader::new(objects);
            while let Some(position) = queue.take()? {
                reader.read_path(&work[position])?;
                advance(work[position].versions.len() as f64 / total as f64);
            }
            Ok((reader.postings.finish(), reader.findings))
        })?;
        let mut contents = Self::default();
        for (
            postings,
            Findings {
                extents,
                gaps,
                paths,
            },
        ) in by_thread
        {
            contents.postings.extend(postings);
            contents.extents.extend(extents);
            contents.gaps.extend(gaps);
            contents.paths.extend(paths);
        }
        for (path, known) in &contents.paths {
            *paths.get(path)? = *known;
        }
        Ok(contents)
    }

    pub fn store(self, database: &Connection, monitor: &dyn Monitor) -> Result<()> {
        let mut paths: Vec<_> = self.paths.iter().collect();
        paths.sort_unstable_by_key(|(_, known)| known.id);
        for (path, known) in paths {
            rows::save_path(database, known.id, path, known.covered)?;
        }
        segments::append(database, self.postings, |_| check_cancelled(monitor))
    }
}

fn group_by_path<'batch>(
    paths: &mut Paths,
    versions: impl Iterator<Item = Version<'batch>>,
) -> Result<Vec<PathWork<'batch>>> {
    let mut by_path: BTreeMap<&str, Vec<Version>> = BTreeMap::new();
    for version in versions {
        if let Some(old_path) = &version.file.old_path {
            by_path.entry(old_path).or_default();
        }
        by_path.entry(&version.file.path).or_default().push(version);
    }
    let work = |(path, versions)| {
        Ok(PathWork {
            path,
            known: *paths.get(path)?,
            versions,
        })
    };
    by_path.into_iter().map(work).collect()
}

pub(super) struct Batch {
    commits: Vec<Listed>,
    contents: Contents,
}

impl Batch {
    /// Its changes take the ids from `next_change` on, and leave that at the first unused one.
    pub fn read(
        workers: &Workers,
        paths: &mut Paths,
        commits: Vec<Listed>,
        next_change: &mut ChangeId,
        advance: impl Fn(f64) + Sync,
    ) -> Result<Self> {
        let mut versions = Vec::new();
        let mut touched = Inverter::default();
        for listed in &commits {
            let commit = listed.number;
            for file in indexed_files(listed) {
                versions.push(Version {
                    commit,
                    change: Some(*next_change),
                    file,
                });
                *next_change += 1;
            }
            versions.extend(listed.merged.iter().map(|file| Version {
                commit,
                change: None,
                file,
            }));
            for path in listed
                .files
                .iter()
                .flat_map(|file| file.old_path.iter().chain([&file.path]))
            {
                touched.post(&keys::touched_path(path), commit);
            }
        }
        let mut contents = Contents::read(workers, paths, versions.into_iter(), advance)?;
        contents.postings.extend(touched.finish());
        Ok(Self { commits, contents })
    }

    /// Batches must be stored in the order in which they were read.
    pub fn store(
        self,
        database: &Connection,
        coverage: &mut Coverage,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        // All together: a write to another table would make FTS5 flush after every message.
        for listed in &self.commits {
            check_cancelled(monitor)?;
            rows::insert_message(database, listed.number, &listed.commit)?;
        }
        let first_change = coverage.next_change;
        let (mut path_column, mut commit_column) = (Vec::new(), Vec::new());
        for listed in &self.commits {
            check_cancelled(monitor)?;
            let mut record = record_of(database, listed, coverage.next_change)?;
            for (id, file) in record.changes.clone().zip(indexed_files(listed)) {
                let extent = self.contents.extents.get(&id).copied().unwrap_or_else(|| {
                    coverage.unqueried.insert(id);
                    Extent::default()
                });
                record.lines = record
                    .lines
                    .saturating_add(extent.lines_removed + extent.lines_added);
                record.hunks += extent.hunks;
                let path_id = |path: &String| self.contents.paths[path].id;
                let path_ids = (path_id(&file.path), file.old_path.as_ref().map(path_id));
                rows::insert_change(database, &change_of(id, listed, file, extent), path_ids)?;
                path_column.push(path_ids.0);
                commit_column.push(listed.number);
            }
            rows::insert_commit(database, &record)?;
            coverage.add(listed.number, record.changes.len() as u32);
            coverage.gaps.extend(listed.missing.map(|object| Gap {
                commit: listed.number,
                object,
            }));
        }
        coverage.gaps.extend(&self.contents.gaps);
        coverage.gaps.sort_unstable();
        coverage.gaps.dedup_by_key(|gap| gap.commit);
        rows::insert_columns(database, first_change, &path_column, &commit_column)?;
        self.contents.store(database, monitor)?;
        coverage.save(database)
    }
}

fn indexed_files(listed: &Listed) -> impl Iterator<Item = &ChangedFile> {
    listed.files.iter().filter(|file| file.kind().is_some())
}

/// With its lines and hunks still to be counted.
fn record_of(
    database: &Connection,
    listed: &Listed,
    first_change: ChangeId,
) -> Result<CommitRecord> {
    let commit = &listed.commit;
    let reverted = commit
        .reverted_id()
        .map(|hex| rows::number_by_prefix(database, hex));
    Ok(CommitRecord {
        number: listed.number,
        id: commit.id,
        subject: commit.subject(),
        author: commit.author.clone(),
        date: commit.date,
        files: listed.files.len() as u32,
        lines: 0,
        hunks: 0,
        reverts: reverted.transpose()?.flatten(),
        reverted_by: Vec::new(),
        changes: first_change..first_change + indexed_files(listed).count() as u32,
    })
}

fn change_of(id: ChangeId, listed: &Listed, file: &ChangedFile, extent: Extent) -> FileChange {
    let ChangedFile {
        path,
        old_path,
        old_blob,
        new_blob,
    } = file.clone();
    let Extent {
        lines_removed,
        lines_added,
        hunks,
    } = extent;
    FileChange {
        id,
        commit: listed.number,
        path,
        old_path,
        old_blob,
        new_blob,
        lines_removed,
        lines_added,
        hunks,
    }
}
