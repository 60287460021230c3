//! Which tags are releases, and in what order.

use std::os::unix::fs::MetadataExt;

use prequel_syntax::Version;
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
        let is_final = !Version::parse_exact(name)?.is_candidate();
        Some(Self {
            name: name.to_owned(),
            commit,
            number,
            is_final,
        })
    }
}

/// A year and a month, run together.
const SMALLEST_DATE: u32 = 100_000;

impl Repo {
    /// The tags that are releases or release candidates, in the order of their versions.
    pub fn releases(&self) -> Result<Vec<Tag>> {
        let tags = self.tags_named(|name| Version::parse_exact(name).is_some())?;
        let versioned = |tag: Tag| Some((Version::parse_exact(&tag.name)?, tag));
        let mut tags: Vec<(Version, Tag)> = tags.into_iter().filter_map(versioned).collect();
        // Forks tag their builds with dates, as Raspberry Pi does with `1.20230405`.
        tags.retain(|(version, _)| version.numbers()[1] < SMALLEST_DATE);
        tags.sort_by_key(|(version, _)| *version);
        let major = |(version, _): &(Version, Tag)| version.numbers()[0];
        let mut releases = Vec::new();
        // Reading one makefile for each first number is enough to find a foreign series of tags.
        for series in tags.chunk_by(|left, right| major(left) == major(right)) {
            let middle = &series[series.len() / 2];
            let stated = self.version_at(middle.1.commit).ok().flatten();
            if stated.is_none_or(|stated| stated.numbers()[0] == major(middle)) {
                releases.extend(series.iter().map(|(_, tag)| tag.clone()));
            }
        }
        Ok(releases)
    }

    /// The version at the head of a Kbuild tree's makefile.
    pub fn version_at(&self, commit: Oid) -> Result<Option<Version>> {
        let makefile = self.file_at(commit, "Makefile")?;
        Ok(makefile.and_then(|makefile| Version::of_makefile(&makefile)))
    }
}

/// Raised when the rules for what counts as a release change, so that indexes read the tags anew.
const RULES_EDITION: u32 = 2;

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
    let stamps = ["refs/tags", "packed-refs"].map(|name| stamp(name).unwrap_or_default());
    format!("{RULES_EDITION};{}", stamps.join(";"))
}
