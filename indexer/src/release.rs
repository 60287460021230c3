//! Which tags are releases, and in what order.

use std::os::unix::fs::MetadataExt;

use serde::Serialize;

use crate::{CommitNumber, Oid, Repo, Result, Tag};

/// A tag such as `v6.12`, `v6.13-rc1`, `v2023.04.0` or `1.2`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Release {
    pub name: String,
    pub commit: Oid,
    #[serde(skip)]
    pub number: CommitNumber,
    /// False for a release candidate.
    pub is_final: bool,
}

impl Release {
    pub(crate) fn new(name: &str, commit: Oid, number: CommitNumber) -> Option<Self> {
        let is_final = Version::parse(name)?.candidate == FINAL;
        Some(Self {
            name: name.to_owned(),
            commit,
            number,
            is_final,
        })
    }
}

/// Sorts after every candidate.
const FINAL: u64 = u64::MAX;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Version {
    parts: Vec<u64>,
    candidate: u64,
}

impl Version {
    fn parse(tag: &str) -> Option<Self> {
        // A bare number is more often a date or a build than a version.
        let version = tag.strip_prefix('v').or(tag.contains('.').then_some(tag))?;
        let (parts, candidate) = match version.split_once("-rc") {
            Some((parts, candidate)) => (parts, candidate.trim_start_matches('.').parse().ok()?),
            None => (version, FINAL),
        };
        let parts = parts
            .split('.')
            .map(|part| part.parse().ok())
            .collect::<Option<_>>()?;
        Some(Self { parts, candidate })
    }
}

impl Repo {
    /// The tags that are releases or release candidates, in the order of their versions.
    pub fn releases(&self) -> Result<Vec<Tag>> {
        let mut tags = self.tags_named(|name| Version::parse(name).is_some())?;
        tags.sort_by_cached_key(|tag| Version::parse(&tag.name));
        Ok(tags)
    }
}

/// Changes whenever a tag is made, moved or deleted, and costs two system calls, where reading
/// a kernel's tags costs tens of milliseconds.
pub(crate) fn tags_stamp(repo: &Repo) -> String {
    let stamp = |name| {
        let file = repo.common_dir().join(name).metadata().ok()?;
        Some(format!(
            "{} {} {}.{}",
            file.ino(),
            file.size(),
            file.ctime(),
            file.ctime_nsec()
        ))
    };
    ["refs/tags", "packed-refs"]
        .map(|name| stamp(name).unwrap_or_default())
        .join(";")
}
