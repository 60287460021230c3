//! Posts the names that the headers of one commit declare.
//!
//! Changes show where a name is declared only if all history before is indexed. Any other commit
//! is surveyed once, as a difference from the nearest commit surveyed before.

use super::Writer;
use super::batch::Contents;
use super::paths::Paths;
use super::progress::Progress;
use super::reading::Version;
use super::workers::Workers;
use crate::pool::locked;
use crate::store::{Snapshot, Store, rows, segments};
use crate::{ChangedFile, CommitNumber, Error, FileKind, Result};

impl Snapshot {
    /// Whether every name that the commit's headers declare is posted.
    fn knows_headers_of(&self, commit: CommitNumber) -> bool {
        self.coverage.surveyed.contains(commit) || {
            let history = self.ancestors(commit);
            history.is_subset(&self.indexed)
                && history.is_disjoint(&self.outline.shallow_edge)
                && !self
                    .coverage
                    .gaps
                    .iter()
                    .any(|gap| history.contains(gap.commit))
        }
    }
}

impl Store {
    pub fn has_read_headers_of(&self, commit: CommitNumber) -> Result<bool> {
        let mut read = locked(&self.headers_read);
        if !read.contains(commit) && self.snapshot()?.knows_headers_of(commit) {
            read.insert(commit);
        }
        Ok(read.contains(commit))
    }
}

impl Writer<'_> {
    /// In a partial clone it posts what it can, and leaves the commit to be surveyed again.
    pub fn survey(&self, commit: CommitNumber) -> Result<()> {
        let snapshot = self.store.snapshot()?;
        if snapshot.knows_headers_of(commit) {
            return Ok(());
        }
        let mut coverage = snapshot.coverage.clone();
        let nearest = coverage
            .surveyed
            .iter()
            .min_by_key(|other| other.abs_diff(commit));
        let mut contents = self.read_headers(nearest, commit);
        // The nearest commit may since have been dropped from the repository.
        if nearest.is_some()
            && !contents
                .as_ref()
                .is_ok_and(|contents| contents.gaps.is_empty())
        {
            contents = self.read_headers(None, commit);
        }
        let contents = match contents {
            Err(Error::MissingObject(_)) => return Ok(()),
            other => other?,
        };
        if contents.gaps.is_empty() {
            coverage.surveyed.insert(commit);
        }
        self.store.write(&self.lock, |database| {
            contents.store(database, self.monitor)?;
            segments::compact(database, self.monitor)?;
            coverage.save(database)
        })
    }

    fn read_headers(&self, since: Option<CommitNumber>, commit: CommitNumber) -> Result<Contents> {
        let tree_of = |number| {
            let id = self
                .store
                .read(|database| rows::commit_id(database, number))?;
            self.repo.commit(id).map(|commit| commit.tree)
        };
        let (old, new) = (since.map(tree_of).transpose()?, tree_of(commit)?);
        let mut files = self
            .repo
            .with_objects(|objects| objects.diff_trees(old, new))?;
        files.retain(|file: &ChangedFile| {
            file.new_blob.is_some() && file.kind().is_some_and(FileKind::is_surveyed)
        });

        let progress = Progress::new(self.monitor, "Reading headers", files.len());
        let workers = Workers::new(self.repo, self.jobs, self.monitor)?;
        let versions = files.iter().map(|file| Version {
            commit,
            change: None,
            file,
        });
        Contents::read(&workers, &mut Paths::new(&self.store)?, versions, |share| {
            progress.advance(share * files.len() as f64);
        })
    }
}
