//! Matches a query against one file of one commit.

use std::sync::atomic::{AtomicU64, Ordering};

use prequel_indexer::diff::{self, CONTEXT_LINES, DiffHunk, Hunk};
use prequel_indexer::{ChangedFile, FileChange, Index, Oid, Repo};
use prequel_syntax::Macros;

use super::headers::{HeaderCache, Headers};
use super::score;
use crate::change::Change;
use crate::coccinelle::Engine;
use crate::{Query, Result, Side, Site};

/// Matches one query against the files of a repository, from any number of threads.
pub struct Matcher<'a> {
    query: &'a Query,
    repo: &'a Repo,
    pub(crate) macros: &'a Macros,
    pub(crate) engine: Option<&'a Engine<'a>>,
    headers: HeaderCache,
    /// How many files had a result rule's pattern, but failed its condition.
    pub(super) ruled_out: AtomicU64,
}

/// A changed file in which a query found its change.
#[derive(Debug, Clone)]
pub struct FileMatch {
    pub before: Vec<u8>,
    pub after: Vec<u8>,
    /// All the hunks of the file.
    pub hunks: Vec<Hunk>,
    /// At least one, the best first.
    pub sites: Vec<Site>,
}

impl<'a> Matcher<'a> {
    pub fn new(query: &'a Query, repo: &'a Repo) -> Self {
        Self {
            query,
            repo,
            macros: Macros::builtin(),
            engine: None,
            headers: HeaderCache::default(),
            ruled_out: AtomicU64::new(0),
        }
    }

    /// Matches one of a plan's candidates.
    pub fn candidate(&self, index: &Index, change: &FileChange) -> Result<Option<FileMatch>> {
        self.file(index.commit_id(change.commit)?, &changed_file(change))
    }

    pub fn file(&self, commit: Oid, file: &ChangedFile) -> Result<Option<FileMatch>> {
        if file.old_blob == file.new_blob {
            return Ok(None);
        }
        let before = self.repo.shared_blob(file.old_blob)?;
        let after = self.repo.shared_blob(file.new_blob)?;
        let hunks = diff::hunks(&before, &after);
        let headers =
            |side, path, src| Headers::new(self.repo, &self.headers, (commit, side), path, src);
        let old_headers = headers(
            Side::Before,
            file.old_path.as_ref().unwrap_or(&file.path),
            &before,
        );
        let new_headers = headers(Side::After, &file.path, &after);
        let change = Change::new(
            [&before, &after],
            &hunks,
            [&old_headers, &new_headers],
            self.macros,
        );
        let change = change.with_engine(self.engine);
        let sites = change.sites(self.query);
        let mut sites = sites.map_err(|error| {
            error.in_file(format!(
                "{} in commit {:.12}",
                file.path,
                commit.to_string()
            ))
        })?;
        if sites.is_empty() && change.ruled_out.get() {
            self.ruled_out.fetch_add(1, Ordering::Relaxed);
        }
        sites.sort_by(|left, right| right.quality().total_cmp(&left.quality()));
        Ok((!sites.is_empty()).then(|| FileMatch {
            before: before.to_vec(),
            after: after.to_vec(),
            hunks: hunks.clone(),
            sites,
        }))
    }
}

pub(super) fn changed_file(change: &FileChange) -> ChangedFile {
    ChangedFile {
        path: change.path.clone(),
        old_path: change.old_path.clone(),
        old_blob: change.old_blob,
        new_blob: change.new_blob,
    }
}

pub(super) fn changed_lines(hunks: &[Hunk]) -> u32 {
    hunks
        .iter()
        .map(|hunk| (hunk.old.len() + hunk.new.len()) as u32)
        .sum()
}

impl FileMatch {
    /// From 0 to 1: how good an example of the change it is.
    pub fn score(&self) -> f64 {
        self.sites.first().map_or(0.0, Site::quality) * score::bound(changed_lines(&self.hunks))
    }

    /// The numbers in `hunks` of those that hold a site, in order.
    pub fn matched_hunks(&self) -> Vec<usize> {
        let mut numbers: Vec<_> = self
            .sites
            .iter()
            .flat_map(|site| site.hunks.iter().copied())
            .collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    /// The hunks that hold a site, and those so close to one that git would join them.
    pub fn display(&self) -> Vec<DiffHunk> {
        let matched = self.matched_hunks();
        diff::display(
            &self.before,
            &self.after,
            &self.hunks,
            CONTEXT_LINES,
            |hunk| {
                let next = matched.partition_point(|&number| {
                    self.hunks[number].old.end + CONTEXT_LINES < hunk.old.start
                });
                matched.get(next).is_some_and(|&number| {
                    self.hunks[number].old.start <= hunk.old.end + CONTEXT_LINES
                })
            },
        )
    }
}
