//! Searches with the index: the most promising commits first, until none can enter the results.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use prequel_indexer::{CommitNumber, FileChange, Index};
use rayon::prelude::*;
use roaring::RoaringBitmap;

use super::account::{Account, Step};
use super::examine::{Candidate, Examiner, Standing};
use super::file::changed_file;
use super::filter::Filter;
use super::plan::Planner;
use super::ranking::Ranking;
use super::{Rank, score};
use crate::{Query, Result};

/// Commits are read in batches that grow with the search, so a quick stop wastes little.
const SMALLEST_BATCH: usize = 8;
const LARGEST_BATCH: usize = 8192;

/// The candidate changes of one commit.
struct Prospect {
    commit: CommitNumber,
    bound: f64,
    changes: Vec<FileChange>,
}

pub(super) fn search(
    query: &Query,
    index: &Index,
    examiner: &Examiner,
    ranking: &mut Ranking,
    account: &mut Account,
) -> Result<()> {
    let changes = planned_changes(query, index, examiner, account)?;
    let prospects = prospects(index, examiner, &changes, account)?;
    let (mut batch, done) = (Vec::new(), AtomicUsize::new(0));
    let report = || {
        let done = done.fetch_add(1, Relaxed) + 1;
        examiner
            .monitor
            .progress("Matching commits", done as u64, prospects.len() as u64);
    };
    // Among commits with one bound the newest wins, so each such group is sorted as it comes up.
    'groups: for group in prospects.chunk_by(|left, right| left.bound == right.bound) {
        for (standing, candidate) in in_order(index, group)? {
            if ranking
                .last()
                .is_some_and(|last| last.order(&standing).is_lt())
            {
                ranking.more = true;
                break 'groups;
            }
            batch.push(candidate);
            if batch.len() >= (done.load(Relaxed) / 2).clamp(SMALLEST_BATCH, LARGEST_BATCH) {
                examine(std::mem::take(&mut batch), examiner, ranking, report)?;
            }
        }
    }
    examine(batch, examiner, ranking, report)
}

fn examine(
    mut batch: Vec<Candidate>,
    examiner: &Examiner,
    ranking: &mut Ranking,
    report: impl Fn() + Sync,
) -> Result<()> {
    // Git stores the versions of a file as deltas of each other, so they are cheapest in a row.
    batch.sort_by_cached_key(|candidate| {
        (
            candidate.unread.last().map(|(_, file)| file.path.clone()),
            candidate.date,
        )
    });
    let wanted = ranking.lowest_score();
    let longest_run = batch.len() / (8 * rayon::current_num_threads()) + 1;
    let hits = batch
        .into_par_iter()
        .with_max_len(longest_run)
        .map(|candidate| {
            report();
            examiner.score(candidate, wanted)
        });
    ranking.extend(hits.collect::<Result<Vec<_>>>()?.into_iter().flatten());
    Ok(())
}

fn planned_changes(
    query: &Query,
    index: &Index,
    examiner: &Examiner,
    account: &mut Account,
) -> Result<RoaringBitmap> {
    let mut changes: Option<RoaringBitmap> = None;
    for range in &examiner.filter.ranges {
        let scope = index.ensure(range, examiner.monitor)?;
        account.warnings.extend(scope.warnings);
        changes =
            Some(changes.map_or_else(|| scope.changes.clone(), |earlier| earlier & &scope.changes));
    }
    let changes = changes.unwrap_or_default();
    account.note(Step::Range, changes.len());
    let mut planner = Planner::new(query, index, &changes);
    planner.monitor = examiner.monitor;
    planner.reference = examiner.filter.reference.as_ref();
    let mut candidates = planner.candidates()?;
    account.plan = planner.steps;
    account.note(Step::Index, candidates.len());
    if examiner.filter.narrows_paths() {
        // The candidates are few, and usually settle it.
        for some in [&candidates, &changes] {
            see_paths(index, some, examiner.filter)?;
        }
        if examiner.filter.idle_pathspecs().next().is_some() {
            for path in index.old_paths_of(&changes)? {
                examiner.filter.see_old_name(&path);
            }
        }
        candidates =
            index.changes_where(&candidates, |path| examiner.filter.wants_file(path, None))?;
        account.note(Step::Paths, candidates.len());
    }
    Ok(candidates)
}

fn see_paths(index: &Index, changes: &RoaringBitmap, filter: &Filter) -> Result<()> {
    let is_open = || filter.idle_pathspecs().next().is_some();
    if is_open() {
        for path in index.paths_of(changes)?.take_while(|_| is_open()) {
            filter.see(&path?);
        }
    }
    Ok(())
}

/// The highest bound first.
fn prospects(
    index: &Index,
    examiner: &Examiner,
    ids: &RoaringBitmap,
    account: &mut Account,
) -> Result<Vec<Prospect>> {
    let ids: Vec<_> = ids.iter().collect();
    let mut changes: Vec<FileChange> = ids
        .into_par_iter()
        .map(|id| index.change(id))
        .collect::<Result<_, _>>()?;
    changes.retain(|change| {
        examiner
            .filter
            .wants_file(&change.path, change.old_path.as_deref())
    });
    changes.sort_by_key(|change| change.commit);
    let mut prospects: Vec<Prospect> = Vec::new();
    for change in changes {
        let bound = if examiner.rank == Rank::Example {
            bound_of(&change)
        } else {
            1.0
        };
        match prospects
            .last_mut()
            .filter(|last| last.commit == change.commit)
        {
            Some(last) => {
                last.bound = last.bound.max(bound);
                last.changes.push(change);
            }
            None => prospects.push(Prospect {
                commit: change.commit,
                bound,
                changes: vec![change],
            }),
        }
    }
    if examiner.filter.narrows_commits() {
        let wanted = prospects.into_par_iter().map(|prospect| {
            let record = index.commit(prospect.commit)?;
            Ok(examiner
                .filter
                .wants_commit(&record.author, record.date)
                .then_some(prospect))
        });
        prospects = wanted
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect();
        account.note(
            Step::Commits,
            prospects
                .iter()
                .map(|prospect| prospect.changes.len() as u64)
                .sum(),
        );
    }
    prospects.sort_by(|left, right| right.bound.total_cmp(&left.bound));
    Ok(prospects)
}

fn bound_of(change: &FileChange) -> f64 {
    score::bound(change.lines_removed + change.lines_added)
}

/// Each commit with the best standing that it could reach, the best first.
fn in_order(index: &Index, group: &[Prospect]) -> Result<Vec<(Standing, Candidate)>> {
    let candidates = group.iter().map(|prospect| {
        let record = index.commit(prospect.commit)?;
        let mut unread: Vec<_> = prospect
            .changes
            .iter()
            .map(|change| (bound_of(change), changed_file(change)))
            .collect();
        unread.sort_by(|left, right| left.0.total_cmp(&right.0));
        let candidate = Candidate {
            id: record.id,
            number: Some(record.number),
            subject: record.subject,
            author: record.author,
            date: record.date,
            unread,
        };
        Ok((Standing(prospect.bound, record.date, record.id), candidate))
    });
    let mut candidates = candidates.collect::<Result<Vec<_>>>()?;
    candidates.sort_by(|left, right| left.0.order(&right.0));
    Ok(candidates)
}
