//! Reads the candidate files of one commit, and scores it.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use prequel_indexer::{
    self as indexer, ChangedFile, CommitNumber, Index, Monitor, Oid, Repo, diff,
};
use rayon::prelude::*;

use super::file::changed_lines;
use super::filter::Filter;
use super::results::{CommitResult, FileResult};
use super::{FileMatch, Matcher, Rank};
use crate::{Error, Result, Side};

/// A commit with files that may match.
pub(super) struct Candidate {
    pub id: Oid,
    pub number: Option<CommitNumber>,
    pub subject: String,
    pub author: String,
    pub date: i64,
    /// The files not yet read, each with the most that it can score; the highest last.
    pub unread: Vec<(f64, ChangedFile)>,
}

/// Where a commit stands in the results. The least comes first: the highest score, then the newest.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Standing(pub f64, pub i64, pub Oid);

impl Standing {
    pub fn order(&self, other: &Self) -> Ordering {
        other
            .0
            .total_cmp(&self.0)
            .then(other.1.cmp(&self.1))
            .then(self.2.cmp(&other.2))
    }
}

/// A commit that matches.
pub(super) struct Hit {
    commit: Candidate,
    score: f64,
    files: Vec<Example>,
}

struct Example {
    score: f64,
    /// The changed lines or the hunks that match, whichever the ranking counts.
    share: usize,
    result: FileResult,
}

impl Hit {
    pub fn standing(&self) -> Standing {
        Standing(self.score, self.commit.date, self.commit.id)
    }
}

pub(super) struct Examiner<'a> {
    pub matcher: Matcher<'a>,
    pub repo: &'a Repo,
    pub index: Option<&'a Index>,
    pub filter: &'a Filter<'a>,
    pub rank: Rank,
    pub monitor: &'a dyn Monitor,
    pub counts: Counts,
}

/// Numbers of file changes.
#[derive(Default)]
pub(super) struct Counts {
    pub read: AtomicU64,
    pub matched: AtomicU64,
    /// A partial clone lacks their content.
    pub missing: AtomicU64,
    /// Left unread, since they could not score enough.
    pub passed_over: AtomicU64,
}

impl Examiner<'_> {
    /// Reads only the files that could raise the commit's score to `wanted` or more.
    pub fn score(&self, mut commit: Candidate, wanted: f64) -> Result<Option<Hit>> {
        let (mut files, mut best) = (Vec::new(), 0.0);
        let can_tell =
            |bound: f64, best: f64| self.rank != Rank::Example || (bound > best && bound >= wanted);
        while let Some((_, file)) = commit.unread.pop_if(|(bound, _)| can_tell(*bound, best)) {
            if let Some(example) = self.example(commit.id, file)? {
                best = example.score.max(best);
                files.push(example);
            }
        }
        if files.is_empty() {
            self.counts
                .passed_over
                .fetch_add(commit.unread.len() as u64, Relaxed);
            return Ok(None);
        }
        let score = match self.rank {
            Rank::Example => best,
            _ => {
                files.iter().map(|file| file.share).sum::<usize>() as f64
                    / f64::from(self.size(&commit)?.max(1))
            }
        };
        Ok(Some(Hit {
            commit,
            score,
            files,
        }))
    }

    /// Reads the rest of the commit's files.
    pub fn finish(&self, hit: Hit) -> Result<CommitResult> {
        let Hit {
            commit,
            score,
            mut files,
        } = hit;
        let rest = commit
            .unread
            .into_par_iter()
            .map(|(_, file)| self.example(commit.id, file));
        files.extend(rest.collect::<Result<Vec<_>>>()?.into_iter().flatten());
        files.sort_by(|left, right| {
            right
                .score
                .total_cmp(&left.score)
                .then_with(|| left.result.path.cmp(&right.result.path))
        });
        let release = self
            .index
            .zip(commit.number)
            .map(|(index, number)| index.release_of(number));
        Ok(CommitResult {
            id: commit.id,
            subject: commit.subject,
            author: commit.author,
            date: commit.date,
            release: release.transpose()?.flatten(),
            score: (score * 1e6).round() / 1e6,
            files: files.iter().map(|file| file.result.path.clone()).collect(),
            matches: files.into_iter().map(|file| file.result).collect(),
        })
    }

    fn example(&self, commit: Oid, file: ChangedFile) -> Result<Option<Example>> {
        if self.monitor.cancelled() {
            return Err(indexer::Error::Cancelled.into());
        }
        self.counts.read.fetch_add(1, Relaxed);
        let found = match self.matcher.file(commit, &file) {
            Err(Error::History(indexer::Error::MissingObject(_))) => {
                self.counts.missing.fetch_add(1, Relaxed);
                None
            }
            found => found?,
        };
        Ok(found.map(|found| {
            self.counts.matched.fetch_add(1, Relaxed);
            Example {
                score: found.score(),
                share: self.share(&found),
                result: FileResult::new(file.path, file.old_path, found),
            }
        }))
    }

    fn share(&self, found: &FileMatch) -> usize {
        if self.rank == Rank::Hunks {
            return found.matched_hunks().len();
        }
        let lines_of = |side| {
            let places = found.sites.iter().filter_map(|site| site.place(side));
            places
                .flat_map(|place| &place.changed_lines)
                .collect::<BTreeSet<_>>()
                .len()
        };
        Side::BOTH.into_iter().map(lines_of).sum()
    }

    /// The changed lines or the hunks of all the commit's C files that are not hidden.
    fn size(&self, commit: &Candidate) -> Result<u32> {
        let count = |lines: u32, hunks: u32| {
            if self.rank == Rank::Hunks {
                hunks
            } else {
                lines
            }
        };
        if let Some((index, number)) = self.index.zip(commit.number) {
            let changes = index.changes_of(number)?;
            let shown = changes
                .iter()
                .filter(|change| !self.filter.hides(&change.path, change.old_path.as_deref()));
            return Ok(shown
                .map(|change| count(change.lines_removed + change.lines_added, change.hunks))
                .sum());
        }
        let files = self.repo.changes_of(commit.id)?;
        let shown = files
            .iter()
            .filter(|file| file.is_c() && !self.filter.hides(&file.path, file.old_path.as_deref()));
        let sizes = shown.filter_map(|file| {
            let hunks = diff::hunks(
                &self.repo.blob_or_empty(file.old_blob).ok()?,
                &self.repo.blob_or_empty(file.new_blob).ok()?,
            );
            Some(count(changed_lines(&hunks), hunks.len() as u32))
        });
        Ok(sizes.sum())
    }
}
