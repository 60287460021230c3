//! The stretch of history that a question is about.

use std::sync::Arc;

use prequel_indexer::{CommitNumber, Declared, Index, Monitor, Oid, Scope};
use prequel_kernel::Kernel;
use prequel_reduce::query::Direction;

use crate::Result;
use crate::driver::Driver;
use crate::links::commit_url;
use crate::report::CommitRef;
use crate::timeline::Subject;

pub struct Context<'a> {
    pub index: &'a Index,
    pub monitor: &'a dyn Monitor,
    /// What lies between the two versions, less the changes that the user excluded.
    pub scope: Scope,
    pub source: Oid,
    pub target: Oid,
    pub direction: Direction,
    pub driver: Driver<'a>,
    /// Those of `source` and `target`, which get most of the questions.
    kernels: Vec<(Oid, Kernel<'a>)>,
    remote: Option<String>,
}

impl<'a> Context<'a> {
    pub fn new(
        index: &'a Index,
        monitor: &'a dyn Monitor,
        scope: Scope,
        [source, target]: [Oid; 2],
        direction: Direction,
        driver: Driver<'a>,
    ) -> Self {
        let mut context = Self {
            index,
            monitor,
            scope,
            source,
            target,
            direction,
            driver,
            kernels: Vec::new(),
            remote: index.repo().remote_url(),
        };
        // One that cannot be opened is tried again by `ask`, which reports why.
        let opened = |id: Oid| Some((id, context.kernel_at(id, &id.to_string()).ok()?));
        context.kernels = [source, target].into_iter().filter_map(opened).collect();
        context
    }

    /// A revision as the driver sees it.
    pub fn kernel_at(&self, revision: Oid, name: &str) -> Result<Kernel<'a>> {
        let kernel = Kernel::at(self.index, revision, name, self.monitor)?;
        Ok(kernel
            .with_architecture(self.driver.architecture)
            .with_siblings(self.driver.included_names.iter().cloned()))
    }

    pub fn commit_ref(&self, number: CommitNumber) -> Result<CommitRef> {
        let record = self.index.commit(number)?;
        Ok(CommitRef {
            url: self
                .remote
                .as_deref()
                .and_then(|remote| commit_url(remote, record.id)),
            release: self.index.release_of(number)?,
            id: record.id,
            subject: record.subject,
            author: record.author,
            date: record.date,
        })
    }

    /// Puts a pair that is (older, newer) in the order (source's side, target's side), and back.
    pub fn oriented<T>(&self, older: T, newer: T) -> (T, T) {
        match self.direction {
            Direction::Forward => (older, newer),
            Direction::Backward => (newer, older),
        }
    }

    pub fn is_backport(&self) -> bool {
        self.direction == Direction::Backward
    }

    /// Asks the kernel at a revision, and fails if it could not read the answer.
    pub fn ask<T>(&self, revision: Oid, question: impl FnOnce(&Kernel<'a>) -> T) -> Result<T> {
        let answer = |kernel: &Kernel<'a>| {
            let answer = question(kernel);
            kernel
                .failure()
                .map_or(Ok(answer), |error| Err(error.into()))
        };
        match self.kernels.iter().find(|(id, _)| *id == revision) {
            Some((_, kernel)) => answer(kernel),
            None => answer(&self.kernel_at(revision, &revision.to_string())?),
        }
    }

    /// Empty if the revision has no such file.
    pub fn file(&self, revision: Oid, path: &str) -> Result<Arc<[u8]>> {
        self.ask(revision, |kernel| kernel.file(path).unwrap_or_default())
    }

    /// Where a revision declares the subject, the headers that the driver can see first.
    pub fn declared(&self, revision: Oid, subject: &Subject) -> Result<Vec<(String, Declared)>> {
        let mut found = self.ask(revision, |kernel| match subject {
            Subject::Name(name) => kernel.declared_anywhere(name),
            Subject::Member {
                container: Some(container),
                ..
            } => kernel.members_anywhere(container),
            Subject::Member { name, .. } => kernel.members_named_anywhere(name),
            Subject::Header(_) => Vec::new(),
        })?;
        found.retain(|(_, declared)| declared.name == subject.name());
        found.sort_by_key(|(path, _)| self.driver.viewpoint().visibility(path));
        Ok(found)
    }
}
