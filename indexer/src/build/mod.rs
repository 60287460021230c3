//! Writes the index. Commits are read in batches on all cores, while one more thread stores the
//! batch before. Each batch is a transaction, so an interrupted run continues where it stopped.

mod batch;
mod inverter;
mod listing;
mod outline;
mod paths;
mod progress;
mod reading;
mod survey;
mod workers;

use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::thread;

use roaring::RoaringBitmap;

use crate::store::{Snapshot, Store, WriteLock, rows, segments};
use crate::{Monitor, Repo, Result};
use batch::Batch;
use listing::Pending;
use paths::Paths;
use progress::Progress;
use workers::Workers;

/// Batches grow fourfold: the first are saved soon, and large ones unpack fewer deltas.
const FIRST_BATCH: usize = 128;
const LARGEST_BATCH: usize = 32_768;
/// The share of the time that goes to the first pass, for an even progress bar.
const LISTING_SHARE: f64 = 0.25;

/// The right to write to an index, for as long as it lives.
pub(crate) struct Writer<'job> {
    pub repo: &'job Repo,
    pub store: Arc<Store>,
    pub lock: WriteLock,
    pub jobs: Option<usize>,
    pub monitor: &'job dyn Monitor,
}

impl Writer<'_> {
    /// Indexes commits that are in the graph and not indexed.
    pub fn index(&self, commits: &RoaringBitmap) -> Result<()> {
        if commits.is_empty() {
            return Ok(());
        }
        let snapshot = self.store.snapshot()?;
        let (sender, batches) = mpsc::sync_channel::<Batch>(0);
        thread::scope(|scope| {
            let storing = scope.spawn(|| {
                let mut coverage = snapshot.coverage.clone();
                batches.into_iter().try_for_each(|batch| {
                    self.store.write(&self.lock, |database| {
                        batch.store(database, &mut coverage, self.monitor)
                    })
                })
            });
            let read = self.read_batches(&snapshot, commits, sender);
            let stored = storing
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            stored.and(read)
        })?;
        self.compact()
    }

    pub fn compact(&self) -> Result<()> {
        self.store.write(&self.lock, |database| {
            segments::compact(database, self.monitor)
        })
    }

    /// Makes commits unindexed, so that they are read again.
    pub fn forget(&self, commits: &RoaringBitmap) -> Result<()> {
        if commits.is_empty() {
            return Ok(());
        }
        let mut coverage = self.store.snapshot()?.coverage.clone();
        self.store.write(&self.lock, |database| {
            for commit in commits {
                coverage.remove(commit, rows::commit(database, commit)?.changes);
            }
            coverage.gaps.retain(|gap| !commits.contains(gap.commit));
            coverage.save(database)
        })
    }

    fn read_batches(
        &self,
        snapshot: &Snapshot,
        commits: &RoaringBitmap,
        sender: SyncSender<Batch>,
    ) -> Result<()> {
        let workers = Workers::new(self.repo, self.jobs, self.monitor)?;
        let progress = Progress::new(self.monitor, "Indexing commits", commits.len() as usize);
        let mut paths = Paths::new(&self.store)?;
        let mut next_change = snapshot.coverage.next_change;
        let (mut done, mut size) = (0, FIRST_BATCH);
        while done < commits.len() as usize {
            let pending = self.pending(snapshot, commits.iter().skip(done).take(size))?;
            let listed = listing::list(&workers, &pending, |commits| {
                progress.advance(LISTING_SHARE * commits as f64);
            })?;
            let count = listed.len();
            let batch = Batch::read(&workers, &mut paths, listed, &mut next_change, |share| {
                progress.advance((1.0 - LISTING_SHARE) * share * count as f64);
            })?;
            if sender.send(batch).is_err() {
                // Storing failed, and reports why.
                break;
            }
            (done, size) = (done + count, (4 * size).min(LARGEST_BATCH));
        }
        Ok(())
    }

    fn pending(
        &self,
        snapshot: &Snapshot,
        commits: impl Iterator<Item = u32>,
    ) -> Result<Vec<Pending>> {
        self.store.read(|database| {
            let _one_lock = database.unchecked_transaction()?;
            let pending = |number| {
                let at_shallow_edge = snapshot.outline.shallow_edge.contains(number);
                Ok(Pending {
                    number,
                    id: rows::commit_id(database, number)?,
                    at_shallow_edge,
                })
            };
            commits.map(pending).collect()
        })
    }
}
