//! Decides what to write: takes the lock, creates or replaces the file, and indexes what is missing.

use std::sync::Arc;
use std::time::Duration;

use super::scope::stretches;
use super::{Index, Scope};
use crate::build::Writer;
use crate::monitor::check_cancelled;
use crate::pool::locked;
use crate::store::state::bitmap_of;
use crate::store::{Snapshot, Store, WriteLock, rows};
use crate::{CommitNumber, CommitRange, Error, Monitor, Oid, Result};

const LOCK_POLL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, Default)]
pub struct BuildOptions {
    /// Threads that read history; by default one for each core.
    pub jobs: Option<usize>,
    /// Discards what is there first.
    pub rebuild: bool,
}

impl Index {
    /// The scope of a range, after indexing whatever is missing of it.
    pub fn ensure(&self, range: &CommitRange, monitor: &dyn Monitor) -> Result<Scope> {
        loop {
            if let Some(scope) = self.fresh_scope(range)? {
                return Ok(scope);
            }
            if let Some(lock) = self.lock_or_pause(monitor)? {
                let writer = self.writer(lock, BuildOptions::default(), monitor)?;
                self.index_range(&writer, range)?;
                writer.store.settle(&writer.lock)?;
                return self.scope(range);
            }
        }
    }

    /// As [`Self::ensure`], and also does now the work that a later port over the range would
    /// wait for. Gives the scope, and how many commits were new.
    pub fn build(
        &self,
        range: &CommitRange,
        options: BuildOptions,
        monitor: &dyn Monitor,
    ) -> Result<(Scope, u64)> {
        self.usable_store(options)?;
        let lock = loop {
            if let Some(lock) = self.lock_or_pause(monitor)? {
                break lock;
            }
        };
        let writer = self.writer(lock, options, monitor)?;
        let added = self.index_range(&writer, range)?;
        for end in range.ends() {
            writer.survey(self.known_number(end)?)?;
        }
        // An interrupted run may have left its segments unmerged.
        writer.compact()?;
        writer.store.settle(&writer.lock)?;
        Ok((self.scope(range)?, added))
    }

    /// Makes sure that every name which the commit's headers declare is posted, as far as the
    /// clone has them.
    pub(super) fn ensure_headers(&self, commit: Oid, monitor: &dyn Monitor) -> Result<()> {
        loop {
            if let Some(store) = self.current_store()?
                && let Some(number) = store.read(|database| rows::number_of(database, commit))?
                && store.has_read_headers_of(number)?
            {
                return Ok(());
            }
            if let Some(lock) = self.lock_or_pause(monitor)? {
                let writer = self.writer(lock, BuildOptions::default(), monitor)?;
                writer.extend_outline([commit].into_iter())?;
                let number = self.known_number(commit)?;
                writer.survey(number)?;
                locked(&writer.store.headers_read).insert(number);
                return writer.store.settle(&writer.lock);
            }
        }
    }

    fn index_range(&self, writer: &Writer, range: &CommitRange) -> Result<u64> {
        writer.extend_outline(range.ends())?;
        let snapshot = writer.store.snapshot()?;
        let commits = bitmap_of(stretches(&writer.store, &snapshot, range)?.unwrap_or_default());
        let filled = self.filled_gaps(&snapshot, &commits)?;
        writer.forget(&filled)?;
        let missing = (commits - &snapshot.indexed) | filled;
        writer.index(&missing)?;
        Ok(missing.len())
    }

    fn known_number(&self, commit: Oid) -> Result<CommitNumber> {
        self.number_of(commit)?
            .ok_or_else(|| Error::NotIndexed(commit.to_string()))
    }

    /// Whoever waits looks again after each pause: the other writer may be doing the same work.
    fn lock_or_pause(&self, monitor: &dyn Monitor) -> Result<Option<WriteLock>> {
        let lock = self.place.try_lock()?;
        if lock.is_none() {
            monitor.progress("Waiting for another indexer", 0, 0);
            check_cancelled(monitor)?;
            std::thread::sleep(LOCK_POLL);
        }
        Ok(lock)
    }

    fn writer<'job>(
        &'job self,
        lock: WriteLock,
        options: BuildOptions,
        monitor: &'job dyn Monitor,
    ) -> Result<Writer<'job>> {
        if self.usable_store(options)?.is_none() {
            locked(&self.store).take();
            self.place.delete(&lock)?;
            Store::create(&self.place, &lock)?;
        }
        Ok(Writer {
            repo: &self.repo,
            store: self.store()?,
            lock,
            jobs: options.jobs,
            monitor,
        })
    }

    /// The store if it can be extended, `None` if a new one should take its place, and an error
    /// if the file is not ours to replace.
    fn usable_store(&self, options: BuildOptions) -> Result<Option<Arc<Store>>> {
        let store = match self.current_store() {
            Ok(_) | Err(Error::CorruptIndex { .. } | Error::NewerIndex { .. })
                if options.rebuild =>
            {
                None
            }
            other => other?,
        };
        let Some(store) = store else { return Ok(None) };
        let snapshot = store.snapshot()?;
        if self.is_foreign(&store, &snapshot)? {
            // The default place is named after a folder, in which another repository now lives.
            return if self.place.is_default {
                Ok(None)
            } else {
                Err(Error::ForeignIndex(self.path().to_owned()))
            };
        }
        Ok((!self.was_deepened(&store, &snapshot)?).then_some(store))
    }

    /// Commit ids name their whole history, so an index that knows a commit is right about it,
    /// wherever it was built. This only keeps unrelated histories from piling up in one file.
    pub(super) fn is_foreign(&self, store: &Store, snapshot: &Snapshot) -> Result<bool> {
        let Some(last) = snapshot.outline.graph.len().checked_sub(1) else {
            return Ok(false);
        };
        store.read(|database| {
            for number in [0, last] {
                if self.repo.commit(rows::commit_id(database, number)?).is_ok() {
                    return Ok(false);
                }
            }
            for id in self
                .repo
                .resolve("HEAD")
                .into_iter()
                .chain(self.repo.shallow_edge())
            {
                if rows::number_of(database, id)?.is_some() {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }
}
