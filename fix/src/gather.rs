//! Gathers from history the evidence for an issue of a port report.

use std::collections::HashMap;
use std::sync::{Mutex, OnceLock, PoisonError};

use prequel_indexer::{Declared, Error as HistoryError, Index, Monitor, Oid};
use prequel_port::{PortIssue, Versions};
use prequel_reduce::query::Direction;
use prequel_syntax::{Declaration, DeclarationKind};

use crate::Result;
use crate::evidence::{Evidence, Example, Revision};
use crate::model::CommitRef;

/// Where `#include <...>` looks. Other architectures' folders are left out.
const INCLUDE_FOLDERS: [&str; 5] = [
    "include",
    "include/uapi",
    "arch/x86/include",
    "arch/x86/include/uapi",
    "arch/arm/include",
];

type Declarations = Vec<(String, Declaration)>;

pub struct History<'a> {
    source: Snapshot<'a>,
    target: Snapshot<'a>,
    backport: bool,
}

/// One revision. A failed read is kept, to be raised once inference has returned.
struct Snapshot<'a> {
    index: &'a Index,
    monitor: &'a dyn Monitor,
    commit: Oid,
    /// By whether the name is that of a struct whose members are wanted.
    known: Mutex<HashMap<(bool, String), Declarations>>,
    failure: OnceLock<String>,
}

impl<'a> History<'a> {
    pub fn new(index: &'a Index, versions: &Versions, monitor: &'a dyn Monitor) -> Self {
        Self {
            source: Snapshot::new(index, monitor, versions.source.id),
            target: Snapshot::new(index, monitor, versions.target.id),
            backport: versions.direction == Direction::Backward,
        }
    }

    pub fn with_evidence<T>(
        &self,
        issue: &PortIssue,
        work: impl FnOnce(&Evidence<'_>) -> T,
    ) -> Result<T> {
        let Snapshot { index, monitor, .. } = self.source;
        if monitor.cancelled() {
            return Err(HistoryError::Cancelled.into());
        }
        let brink = match &issue.api_commit {
            Some(commit) if self.backport => Some(commit.id),
            Some(commit) => index.repo().commit(commit.id)?.parents.first().copied(),
            None => None,
        };
        let brink = Snapshot::new(index, monitor, brink.unwrap_or(self.source.commit));
        let mut sites = issue.examples.iter().flat_map(|example| &example.sites);
        let has_typed_sites = sites.any(|site| site.types_known);
        let outcome = work(&Evidence {
            issue: &issue.issue,
            backport: self.backport,
            api_commit: (issue.api_commit.as_ref()).map(|commit| CommitRef {
                id: commit.id.to_string(),
                subject: commit.subject.clone(),
            }),
            chained: issue
                .steps
                .iter()
                .any(|step| step.commit.id != issue.steps[0].commit.id),
            header: issue.header.clone(),
            examples: issue
                .examples
                .iter()
                .map(|example| self.oriented(example, has_typed_sites))
                .collect(),
            source: &self.source,
            brink: &brink,
            target: &self.target,
        });
        match [&self.source, &brink, &self.target]
            .into_iter()
            .find_map(|revision| revision.failure.get())
        {
            Some(failure) => Err(crate::Error::Headers(failure.clone())),
            None => Ok(outcome),
        }
    }

    /// The example in the direction of the port. A member whose struct is unknown may be a namesake.
    fn oriented(&self, example: &prequel_port::Example, typed_only: bool) -> Example {
        let (mut before, mut after) = (example.before.clone(), example.after.clone());
        let mut path = &example.change.path;
        if self.backport {
            (before, after) = (after, before);
            path = example.change.old_path.as_ref().unwrap_or(path);
        }
        let sure = example
            .sites
            .iter()
            .filter(|site| site.types_known || !typed_only);
        let places = sure.filter_map(|site| {
            if self.backport {
                site.after.as_ref()
            } else {
                site.before.as_ref()
            }
        });
        Example {
            commit: CommitRef {
                id: example.commit.id.to_string(),
                subject: example.commit.subject.clone(),
            },
            path: path.clone(),
            lines: places.map(|place| place.lines.clone()).collect(),
            before,
            after,
        }
    }
}

impl<'a> Snapshot<'a> {
    fn new(index: &'a Index, monitor: &'a dyn Monitor, commit: Oid) -> Self {
        Self {
            index,
            monitor,
            commit,
            known: Mutex::default(),
            failure: OnceLock::new(),
        }
    }

    /// A partial clone's missing object is no failure: the report has warned of it.
    fn or_default<T: Default>(&self, read: prequel_indexer::Result<T>) -> T {
        read.unwrap_or_else(|error| {
            if !matches!(error, HistoryError::MissingObject(_)) {
                self.failure.get_or_init(|| error.to_string());
            }
            T::default()
        })
    }

    fn look_up(&self, members: bool, name: &str) -> Declarations {
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (members, name.to_owned());
        if let Some(found) = known().get(&key) {
            return found.clone();
        }
        let read = if members {
            Index::members_at
        } else {
            Index::declared_at
        };
        let mut found: Declarations = (self
            .or_default(read(self.index, self.commit, name, self.monitor))
            .into_iter())
        .filter_map(|(path, declared)| Some((path, declaration(&declared)?)))
        .collect();
        // A private header's namesake says nothing about the public declaration.
        let is_public = |(path, _): &(String, Declaration)| path.starts_with("include/");
        if found.iter().any(is_public) {
            found.retain(is_public);
        }
        found.retain(|(path, _)| !path.starts_with("tools/") && !path.starts_with("scripts/"));
        known().insert(key, found.clone());
        found
    }
}

impl Revision for Snapshot<'_> {
    fn declared(&self, name: &str) -> Declarations {
        self.look_up(false, name)
    }

    fn members(&self, container: &str) -> Declarations {
        self.look_up(true, container)
    }

    fn file(&self, path: &str) -> Option<Vec<u8>> {
        self.or_default(self.index.repo().file_at(self.commit, path))
    }

    fn has_header(&self, path: &str) -> bool {
        let has = |folder| {
            self.or_default(
                self.index
                    .repo()
                    .blob_id_at(self.commit, &format!("{folder}/{path}")),
            )
            .is_some()
        };
        INCLUDE_FOLDERS.into_iter().any(has)
    }
}

/// An `#include` line or an export says nothing of what a name is.
fn declaration(declared: &Declared) -> Option<Declaration> {
    use DeclarationKind::{Export, Include};
    let found = declared.declaration()?;
    (!matches!(found.kind, Include | Export)).then_some(found)
}
