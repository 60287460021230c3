//! Settles which two versions a port is between.

mod choice;
mod direction;
pub(crate) mod logged;

use prequel_indexer::{CommitRange, Oid, Repo};
use prequel_reduce::query::Direction;
use prequel_syntax::Version;
use serde::Serialize;

pub(crate) use direction::check as check_direction;

use crate::{Error, Result};
use logged::LoggedKernel;

#[derive(Clone, Debug, Serialize)]
pub struct Revision {
    pub name: String,
    pub id: Oid,
    /// `None` if the user named it.
    pub chosen_because: Option<String>,
}

/// The driver was written for `source`, and failed against `target`.
#[derive(Clone, Debug, Serialize)]
pub struct Versions {
    pub source: Revision,
    pub target: Revision,
    pub direction: Direction,
    /// How the target differs from the kernel that the log names.
    #[serde(skip)]
    pub warning: Option<String>,
}

impl Versions {
    /// `kernel` is the version that the log names, as `uname -r` gives it.
    pub(crate) fn settle(
        repo: &Repo,
        from: Option<&str>,
        to: Option<&str>,
        kernel: Option<&str>,
    ) -> Result<Self> {
        let kernel = kernel.and_then(LoggedKernel::parse);
        let target = match to {
            Some(name) => Revision::named(repo, name, None)?,
            None => choice::target(repo, kernel.as_ref())?,
        };
        let source = match from {
            Some(name) => Revision::named(repo, name, None)?,
            None => choice::source(repo, &target)?,
        };
        if source.id == target.id {
            return Err(Error::SameVersion(source.name, target.name));
        }
        let direction = direction(repo, source.id, target.id)?;
        let mut versions = Self {
            source,
            target,
            direction,
            warning: None,
        };
        if let Some(kernel) = kernel {
            versions.warning = kernel.check(repo, &versions)?;
        }
        Ok(versions)
    }

    pub fn older(&self) -> &Revision {
        match self.direction {
            Direction::Forward => &self.source,
            Direction::Backward => &self.target,
        }
    }

    pub fn newer(&self) -> &Revision {
        match self.direction {
            Direction::Forward => &self.target,
            Direction::Backward => &self.source,
        }
    }

    pub fn range(&self) -> CommitRange {
        CommitRange::between(self.older().id, self.newer().id)
    }
}

impl Revision {
    fn named(repo: &Repo, name: &str, chosen_because: Option<String>) -> Result<Self> {
        Ok(Self {
            name: name.to_owned(),
            id: repo.resolve(name)?,
            chosen_because,
        })
    }

    /// What the tree calls itself, or failing that what its tag says.
    fn version(&self, repo: &Repo) -> Result<Option<Version>> {
        Ok(repo
            .version_at(self.id)?
            .or(Version::parse_exact(&self.name)))
    }
}

/// Release numbers say which is newer even on stable branches, where neither ancestry nor dates
/// do: v6.1.90 came after v6.6.
fn direction(repo: &Repo, source: Oid, target: Oid) -> Result<Direction> {
    let backward = match (repo.version_at(source)?, repo.version_at(target)?) {
        (Some(from), Some(to)) if from != to => to < from,
        _ if repo.is_ancestor(source, target)? => false,
        _ if repo.is_ancestor(target, source)? => true,
        _ => repo.commit(target)?.date < repo.commit(source)?.date,
    };
    Ok(if backward {
        Direction::Backward
    } else {
        Direction::Forward
    })
}
