//! The stretch of history that a question is about.

use prequel_indexer::{CommitNumber, Declared, Index, Monitor, Oid, Scope};
use prequel_reduce::query::Direction;

use crate::Result;
use crate::driver::Driver;
use crate::includes::IncludeCache;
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
    pub includes: IncludeCache,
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
        let remote = index.repo().remote_url();
        Self {
            index,
            monitor,
            scope,
            source,
            target,
            direction,
            driver,
            includes: IncludeCache::default(),
            remote,
        }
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

    /// Where a revision declares the subject, the headers that the driver can see first.
    pub fn declared(&self, revision: Oid, subject: &Subject) -> Result<Vec<(String, Declared)>> {
        let mut found = match subject {
            Subject::Name(name) => self.index.declared_at(revision, name, self.monitor)?,
            Subject::Member {
                container: Some(container),
                ..
            } => self.index.members_at(revision, container, self.monitor)?,
            Subject::Member { name, .. } => {
                self.index.members_named_at(revision, name, self.monitor)?
            }
            Subject::Header(_) => Vec::new(),
        };
        found.retain(|(_, declared)| declared.name == subject.name());
        found.sort_by_key(|(path, _)| self.driver.visibility(path));
        Ok(found)
    }
}
