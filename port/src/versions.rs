//! Settles which two versions a port is between.

use std::sync::LazyLock;

use prequel_indexer::{CommitRange, Oid, Repo};
use prequel_reduce::query::Direction;
use regex::Regex;
use serde::Serialize;

use crate::{Error, Result};

/// How far back the search goes when the user does not say what the driver was written for.
const YEARS_BACK: i64 = 5;
const SECONDS_A_YEAR: i64 = 31_557_600;

static KERNEL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^v?(2\.6\.\d+|\d+\.\d+)(\.\d+)?(?:\.\d+)?(?:.*?[-.~]?(rc\d+))?")
        .expect("a valid pattern")
});
static FINAL_RELEASE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^v?\d+(\.\d+)+$").expect("a valid pattern"));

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
}

impl Versions {
    /// `kernel` is the version that the log names, as `uname -r` gives it.
    pub(crate) fn settle(
        repo: &Repo,
        from: Option<&str>,
        to: Option<&str>,
        kernel: Option<&str>,
    ) -> Result<Self> {
        let target = match to {
            Some(name) => Revision::named(repo, name, None)?,
            None => target_for(repo, kernel)?,
        };
        let source = match from {
            Some(name) => Revision::named(repo, name, None)?,
            None => source_for(repo, &target)?,
        };
        if source.id == target.id {
            return Err(Error::SameVersion(source.name, target.name));
        }
        let direction = direction(repo, source.id, target.id)?;
        Ok(Self {
            source,
            target,
            direction,
        })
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
}

/// Release numbers say which is newer even on stable branches, where neither ancestry nor dates
/// do: v6.1.90 came after v6.6.
fn direction(repo: &Repo, source: Oid, target: Oid) -> Result<Direction> {
    let (from, to) = (
        numbered_version(repo, source)?,
        numbered_version(repo, target)?,
    );
    let backward = match (from, to) {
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

/// The version at the head of a Kbuild tree's makefile.
fn numbered_version(repo: &Repo, commit: Oid) -> Result<Option<Vec<u32>>> {
    let makefile = repo.file_at(commit, "Makefile")?.unwrap_or_default();
    let makefile = String::from_utf8_lossy(&makefile);
    let number = |key: &str| {
        let mut settings = makefile.lines().filter_map(|line| line.split_once('='));
        settings
            .find(|(name, _)| name.trim() == key)?
            .1
            .trim()
            .parse()
            .ok()
    };
    let parts: Vec<u32> = ["VERSION", "PATCHLEVEL", "SUBLEVEL"]
        .into_iter()
        .map_while(number)
        .collect();
    Ok((!parts.is_empty()).then_some(parts))
}

fn target_for(repo: &Repo, kernel: Option<&str>) -> Result<Revision> {
    let Some(kernel) = kernel else {
        return Revision::named(repo, "HEAD", Some("the log names no kernel".to_owned()));
    };
    let because = format!("the log names kernel {kernel}");
    let mut tagged = tags_for(kernel)
        .into_iter()
        .filter_map(|tag| Revision::named(repo, &tag, Some(because.clone())).ok());
    tagged.next().map_or_else(
        || {
            Revision::named(
                repo,
                "HEAD",
                Some(format!("{because}, which has no tag here")),
            )
        },
        Ok,
    )
}

/// The tags that could be this kernel's, closest first.
fn tags_for(kernel: &str) -> Vec<String> {
    let Some(parts) = KERNEL.captures(kernel) else {
        return Vec::new();
    };
    let candidate = parts.get(3).map(|rc| format!("-{}", rc.as_str()));
    let stable = parts.get(2).map(|patch| patch.as_str().to_owned());
    let suffixes = [candidate, stable, Some(String::new())];
    suffixes
        .into_iter()
        .flatten()
        .map(|suffix| format!("v{}{suffix}", &parts[1]))
        .collect()
}

fn source_for(repo: &Repo, target: &Revision) -> Result<Revision> {
    let target_date = repo.commit(target.id)?.date;
    let mut releases = Vec::new();
    for tag in repo
        .tags()?
        .into_iter()
        .filter(|tag| FINAL_RELEASE.is_match(&tag.name))
    {
        let date = repo.commit(tag.commit)?.date;
        if date <= target_date && tag.commit != target.id {
            releases.push((date, tag));
        }
    }
    releases.sort_by_key(|(date, _)| *date);
    let horizon = target_date - YEARS_BACK * SECONDS_A_YEAR;
    let (beyond, within) =
        releases.split_at(releases.partition_point(|(date, _)| *date <= horizon));
    // A stable release of an older series is no ancestor, and carries later changes.
    for (date, tag) in beyond.iter().rev().chain(within) {
        if repo.is_ancestor(tag.commit, target.id)? {
            let because = match *date <= horizon {
                true => format!("it is {YEARS_BACK} years older than {}", target.name),
                false => "it is the oldest release here".to_owned(),
            };
            return Revision::named(repo, &tag.name, Some(because));
        }
    }
    untagged_source(repo, target.id, horizon)
}

fn untagged_source(repo: &Repo, target: Oid, horizon: i64) -> Result<Revision> {
    let mut commit = repo.commit(target)?;
    // A shallow clone ends at a parent that cannot be read.
    while commit.date > horizon
        && let Some(parent) = commit.parents.first().and_then(|&id| repo.commit(id).ok())
    {
        commit = parent;
    }
    let because = format!("there is no older release tag; it is at most {YEARS_BACK} years back");
    Revision::named(repo, &commit.id.to_string()[..12], Some(because))
}

#[cfg(test)]
mod tests {
    use super::tags_for;

    #[test]
    fn a_distribution_kernel_is_read_as_its_upstream_tags() {
        assert_eq!(tags_for("6.12.122+deb12-amd64"), ["v6.12.122", "v6.12"]);
        assert_eq!(tags_for("6.8.0-45-generic"), ["v6.8.0", "v6.8"]);
        assert_eq!(tags_for("2.6.32-5-686"), ["v2.6.32"]);
        assert_eq!(
            tags_for("6.15.0-0.rc3.fc43"),
            ["v6.15-rc3", "v6.15.0", "v6.15"]
        );
        assert!(tags_for("custom").is_empty());
    }
}
