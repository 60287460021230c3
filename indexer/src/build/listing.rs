//! The first pass over a batch: reads commits and their trees, and lists the files they change.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::workers::Workers;
use crate::monitor::check_cancelled;
use crate::repo::Objects;
use crate::{ChangedFile, Commit, CommitNumber, Error, FileKind, Oid, Result};

/// Neighbouring commits share most of their trees, so a thread takes this many in a row.
const RUN: usize = 32;
/// Ends a batch early. This is what bounds memory.
const MOST_FILES: usize = 40_000;

#[derive(Clone, Copy)]
pub(super) struct Pending {
    pub number: CommitNumber,
    pub id: Oid,
    pub at_shallow_edge: bool,
}

pub(super) struct Listed {
    pub number: CommitNumber,
    pub commit: Commit,
    pub files: Vec<ChangedFile>,
    /// For a merge, the headers and Kconfig files that are like no parent's.
    pub merged: Vec<ChangedFile>,
    /// The tree that was not there to compare.
    pub missing: Option<Oid>,
}

/// Lists as many of the first `commits` as make a batch. `advance` hears of each run's length.
pub(super) fn list(
    workers: &Workers,
    commits: &[Pending],
    advance: impl Fn(usize) + Sync,
) -> Result<Vec<Listed>> {
    let runs: Vec<_> = commits.chunks(RUN).collect();
    let files = AtomicUsize::new(0);
    let by_thread = workers.run(runs.len(), |objects, queue| {
        let mut listed = Vec::new();
        while let Some(run) = queue.take()? {
            for pending in runs[run] {
                check_cancelled(workers.monitor)?;
                let commit = list_commit(objects, pending)?;
                if files.fetch_add(commit.files.len(), Ordering::Relaxed) > MOST_FILES {
                    queue.close();
                }
                listed.push(commit);
            }
            advance(runs[run].len());
        }
        Ok(listed)
    })?;
    let mut listed: Vec<_> = by_thread.into_iter().flatten().collect();
    listed.sort_unstable_by_key(|commit| commit.number);
    Ok(listed)
}

fn list_commit(objects: &mut Objects, pending: &Pending) -> Result<Listed> {
    let mut listed = Listed {
        number: pending.number,
        commit: objects.commit(pending.id)?,
        files: Vec::new(),
        merged: Vec::new(),
        missing: None,
    };
    let outcome = match listed.commit.parents.len() {
        _ if pending.at_shallow_edge => Ok(()),
        0 | 1 => objects
            .changes_of(&listed.commit)
            .map(|files| listed.files = files),
        _ => merged_interfaces(objects, &listed.commit).map(|files| listed.merged = files),
    };
    match outcome {
        Err(Error::MissingObject(object)) => listed.missing = Some(object),
        other => other?,
    }
    Ok(listed)
}

fn merged_interfaces(objects: &mut Objects, merge: &Commit) -> Result<Vec<ChangedFile>> {
    let trees = merge
        .parents
        .iter()
        .map(|&parent| Ok(objects.commit(parent)?.tree));
    let trees: Vec<Oid> = trees.collect::<Result<_>>()?;
    let mut files = objects.merged_files(&trees, merge.tree)?;
    files.retain(|file| file.kind().is_some_and(FileKind::is_surveyed));
    Ok(files)
}
