//! Shares a list of tasks among threads, each of which keeps its own state.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::ThreadPool;

use crate::monitor::check_cancelled;
use crate::repo::Objects;
use crate::{Monitor, Repo, Result};

pub(super) struct Workers<'job> {
    pub repo: &'job Repo,
    pub monitor: &'job dyn Monitor,
    threads: ThreadPool,
}

/// Hands out the positions in a list, in order.
pub(super) struct Queue<'job> {
    next: AtomicUsize,
    length: usize,
    monitor: &'job dyn Monitor,
}

impl<'job> Workers<'job> {
    /// No `jobs` means one thread for each core.
    pub fn new(repo: &'job Repo, jobs: Option<usize>, monitor: &'job dyn Monitor) -> Result<Self> {
        repo.prepare_for_indexing();
        let threads = rayon::ThreadPoolBuilder::new()
            .num_threads(jobs.unwrap_or(0))
            .build()?;
        Ok(Self {
            repo,
            monitor,
            threads,
        })
    }

    /// Runs `work` once on each thread, with a common queue of `tasks` positions.
    pub fn run<R: Send>(
        &self,
        tasks: usize,
        work: impl Fn(&mut Objects, &Queue) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let queue = Queue {
            next: AtomicUsize::new(0),
            length: tasks,
            monitor: self.monitor,
        };
        let broadcast = || {
            self.threads.broadcast(|_| {
                let outcome = self.repo.with_objects(|objects| work(objects, &queue));
                outcome.inspect_err(|_| queue.close())
            })
        };
        // A thread of another pool runs that pool's jobs while it waits. One of them could ask for
        // the write lock that this thread holds, and wait for ever. A plain thread only waits.
        let outcomes = match rayon::current_thread_index() {
            None => broadcast(),
            Some(_) => std::thread::scope(|scope| scope.spawn(broadcast).join())
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        };
        outcomes.into_iter().collect()
    }
}

impl Queue<'_> {
    pub fn take(&self) -> Result<Option<usize>> {
        check_cancelled(self.monitor)?;
        let position = self.next.fetch_add(1, Ordering::Relaxed);
        Ok((position < self.length).then_some(position))
    }

    /// Hands out no more. What was handed out is a prefix of the list.
    pub fn close(&self) {
        self.next.fetch_max(self.length, Ordering::Relaxed);
    }
}
