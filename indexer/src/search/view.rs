//! One commit for reading: its files, and their diffs a few at a time.

use std::sync::OnceLock;

use rayon::prelude::*;
use serde::Serialize;

use crate::diff::{self, CONTEXT_LINES, DiffHunk};
use crate::{ChangedFile, Commit, Oid, Repo, Result};

/// Counting lines means diffing, which would make the file list of a huge commit slow.
const MAX_COUNTED_FILES: usize = 300;
/// How far git looks for a NUL.
const BINARY_PROBE_BYTES: usize = 8000;

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Added,
    Deleted,
    Modified,
    Renamed,
}

#[derive(Clone, Debug, Serialize)]
pub struct FileSummary {
    path: String,
    old_path: Option<String>,
    status: Status,
    added: Option<usize>,
    removed: Option<usize>,
}

#[derive(Debug, Serialize)]
pub struct FileDiff {
    #[serde(flatten)]
    summary: FileSummary,
    binary: bool,
    hunks: Vec<DiffHunk>,
    truncated: bool,
}

pub struct CommitView {
    repo: Repo,
    pub commit: Commit,
    files: Vec<ChangedFile>,
    counted: OnceLock<Vec<FileSummary>>,
}

impl CommitView {
    pub fn new(repo: &Repo, id: Oid) -> Result<Self> {
        Ok(Self {
            repo: repo.clone(),
            commit: repo.commit(id)?,
            files: repo.changes_of(id)?,
            counted: OnceLock::new(),
        })
    }

    /// The lines of a huge commit are counted only if `count_all` is set.
    pub fn files(&self, count_all: bool) -> Result<Vec<FileSummary>> {
        if !count_all && self.files.len() > MAX_COUNTED_FILES {
            return Ok(self.files.iter().map(summary).collect());
        }
        if let Some(counted) = self.counted.get() {
            return Ok(counted.clone());
        }
        let count = |file| Ok(self.diff(file, 0)?.summary);
        // Indexing may keep every worker busy, and a small commit should not wait for one.
        let counted = match count_all {
            true => self.files.par_iter().map(count).collect::<Result<_>>()?,
            false => self.files.iter().map(count).collect::<Result<_>>()?,
        };
        Ok(self.counted.get_or_init(|| counted).clone())
    }

    /// The diffs of `limit` files from `offset`, each cut off after `lines` lines.
    pub fn diffs(&self, offset: usize, limit: usize, lines: usize) -> Result<Vec<FileDiff>> {
        let page = self.files.iter().skip(offset).take(limit);
        page.map(|file| self.diff(file, lines)).collect()
    }

    fn diff(&self, file: &ChangedFile, lines: usize) -> Result<FileDiff> {
        let old = self.repo.blob_or_empty(file.old_blob)?;
        let new = self.repo.blob_or_empty(file.new_blob)?;
        let mut shown = FileDiff {
            summary: summary(file),
            binary: is_binary(&old) || is_binary(&new),
            hunks: Vec::new(),
            truncated: false,
        };
        if shown.binary {
            return Ok(shown);
        }
        let hunks = diff::hunks(&old, &new);
        shown.summary.added = Some(hunks.iter().map(|hunk| hunk.new.len()).sum());
        shown.summary.removed = Some(hunks.iter().map(|hunk| hunk.old.len()).sum());
        if lines > 0 {
            shown.hunks = diff::display(&old, &new, &hunks, CONTEXT_LINES, |_| true);
            shown.truncated = truncate(&mut shown.hunks, lines);
        }
        Ok(shown)
    }
}

fn summary(file: &ChangedFile) -> FileSummary {
    let status = match (file.old_blob, file.new_blob, &file.old_path) {
        (None, _, _) => Status::Added,
        (_, None, _) => Status::Deleted,
        (_, _, Some(_)) => Status::Renamed,
        _ => Status::Modified,
    };
    FileSummary {
        path: file.path.clone(),
        old_path: file.old_path.clone(),
        status,
        added: None,
        removed: None,
    }
}

fn is_binary(content: &[u8]) -> bool {
    content[..content.len().min(BINARY_PROBE_BYTES)].contains(&0)
}

/// Whether anything was cut.
fn truncate(hunks: &mut Vec<DiffHunk>, mut lines: usize) -> bool {
    let mut cut = false;
    hunks.retain_mut(|hunk| {
        cut |= hunk.lines.len() > lines;
        hunk.lines.truncate(lines);
        lines -= hunk.lines.len();
        !hunk.lines.is_empty()
    });
    cut
}
