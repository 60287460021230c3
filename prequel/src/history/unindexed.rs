//! Searches without an index, by reading every change of every commit.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use prequel_indexer::{self as indexer, Oid};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::account::{Account, Step};
use super::examine::{Candidate, Examiner};
use super::ranking::Ranking;
use crate::Result;

const BATCH: usize = 256;

/// Numbers of file changes.
#[derive(Default)]
struct Seen {
    in_range: AtomicU64,
    in_paths: AtomicU64,
    in_commits: AtomicU64,
}

pub(super) fn search(
    examiner: &Examiner,
    ranking: &mut Ranking,
    account: &mut Account,
) -> Result<()> {
    let (commits, seen) = (commits(examiner)?, Seen::default());
    for (number, batch) in commits.chunks(BATCH).enumerate() {
        examiner.monitor.progress(
            "Matching commits",
            (number * BATCH) as u64,
            commits.len() as u64,
        );
        let hits = batch
            .par_iter()
            .map(|&id| examiner.score(candidate(examiner, id, &seen)?, 0.0));
        ranking.extend(hits.collect::<Result<Vec<_>>>()?.into_iter().flatten());
    }
    account.note(Step::Range, seen.in_range.into_inner());
    if examiner.filter.narrows_paths() {
        account.note(Step::Paths, seen.in_paths.into_inner());
    }
    if examiner.filter.narrows_commits() {
        account.note(Step::Commits, seen.in_commits.into_inner());
    }
    Ok(())
}

fn commits(examiner: &Examiner) -> Result<Vec<Oid>> {
    let mut walks = examiner
        .filter
        .ranges
        .iter()
        .map(|range| examiner.repo.walk(range, examiner.monitor));
    let mut commits = walks.next().transpose()?.unwrap_or_default();
    for walk in walks {
        let also: FxHashSet<Oid> = walk?.into_iter().collect();
        commits.retain(|id| also.contains(id));
    }
    Ok(commits)
}

fn candidate(examiner: &Examiner, id: Oid, seen: &Seen) -> Result<Candidate> {
    if examiner.monitor.cancelled() {
        return Err(indexer::Error::Cancelled.into());
    }
    let (commit, filter) = (examiner.repo.commit(id)?, examiner.filter);
    let mut files = match examiner.repo.changes_of(id) {
        Err(indexer::Error::MissingObject(_)) => {
            examiner.counts.missing.fetch_add(1, Relaxed);
            Vec::new()
        }
        files => files?,
    };
    files.retain(|file| file.is_c());
    seen.in_range.fetch_add(files.len() as u64, Relaxed);
    for file in &files {
        filter.see(&file.path);
        file.old_path.iter().for_each(|it| filter.see_old_name(it));
    }
    files.retain(|file| filter.wants_file(&file.path, file.old_path.as_deref()));
    seen.in_paths.fetch_add(files.len() as u64, Relaxed);
    files.retain(|_| filter.wants_commit(&commit.author, commit.date));
    seen.in_commits.fetch_add(files.len() as u64, Relaxed);
    Ok(Candidate {
        id,
        number: None,
        subject: commit.subject(),
        author: commit.author,
        date: commit.date,
        unread: files.into_iter().map(|file| (1.0, file)).collect(),
    })
}
