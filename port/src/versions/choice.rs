//! Chooses the versions that the user left out.

use prequel_indexer::{Oid, Repo, Tag};
use prequel_syntax::Version;

use super::{LoggedKernel, Revision};
use crate::{Error, Result};

/// How far back the search goes when the user does not say what the driver was written for.
const YEARS_BACK: i64 = 5;
const SECONDS_A_YEAR: i64 = 31_557_600;

/// The revision that is most like the kernel that the log names.
pub fn target(repo: &Repo, kernel: Option<&LoggedKernel>) -> Result<Revision> {
    let Some(kernel) = kernel else {
        return Revision::named(repo, "HEAD", Some("the log names no kernel".to_owned()));
    };
    if kernel.is_vendors() {
        return Err(Error::VendorKernel(kernel.name.to_owned()));
    }
    let because = format!("the log names kernel {}", kernel.name);
    let releases = releases(repo)?;
    let series = kernel.version.release();
    let tagged = |version| releases.iter().find(|(other, _)| *other == version);
    if let Some((_, tag)) = tagged(kernel.version).or(tagged(series)) {
        return Revision::named(repo, &tag.name, Some(because));
    }
    let because = format!("{because}, which has no tag here");
    let later = releases.partition_point(|(version, _)| version.release() < series);
    let head = Revision::named(repo, "HEAD", Some(because.clone()))?;
    let at_head = head.version(repo)?;
    let out_of_reach = |nearest: &str| Error::KernelOutOfReach {
        kernel: kernel.name.to_owned(),
        nearest: nearest.to_owned(),
    };
    match (releases.get(later), at_head) {
        (_, Some(version)) if version.release() == series => Ok(head),
        (Some((version, tag)), _) if later == 0 && version.release() > series => {
            Err(out_of_reach(&tag.name))
        }
        (Some((_, tag)), _) => Revision::named(
            repo,
            &tag.name,
            Some(format!("{because}; this is the next")),
        ),
        (None, Some(version)) if version.release() < series => {
            Err(out_of_reach(&format!("v{version}")))
        }
        (None, Some(_)) => Ok(head),
        (None, None) => releases
            .last()
            .map_or(Ok(head), |(_, tag)| Err(out_of_reach(&tag.name))),
    }
}

/// The newest mainline release that is some years older than the target, or else the oldest.
pub fn source(repo: &Repo, target: &Revision) -> Result<Revision> {
    let target_version = target.version(repo)?;
    let target_date = repo.commit(target.id)?.date;
    let mut older = Vec::new();
    for (version, tag) in releases(repo)? {
        // A stable update of an older series is no ancestor, and carries later changes.
        if version == version.release() && tag.commit != target.id {
            let date = repo.commit(tag.commit)?.date;
            let is_older = target_version.map_or(date <= target_date, |target| version < target);
            older.extend(is_older.then_some((date, tag)));
        }
    }
    older.sort_by_key(|(date, _)| *date);
    let horizon = target_date - YEARS_BACK * SECONDS_A_YEAR;
    let (beyond, within) = older.split_at(older.partition_point(|(date, _)| *date <= horizon));
    for (date, tag) in beyond.iter().rev().chain(within) {
        // Proving ancestry walks years of commits, which the numbers make needless.
        if target_version.is_some() || repo.is_ancestor(tag.commit, target.id)? {
            let because = match *date <= horizon {
                true => format!("it is {YEARS_BACK} years older than {}", target.name),
                false => "it is the oldest release here".to_owned(),
            };
            return Revision::named(repo, &tag.name, Some(because));
        }
    }
    let source = untagged_source(repo, target.id, horizon)?;
    if source.id == target.id {
        return Err(Error::NothingOlder(target.name.clone()));
    }
    Ok(source)
}

fn releases(repo: &Repo) -> Result<Vec<(Version, Tag)>> {
    let tags = repo.releases()?.into_iter();
    Ok(tags
        .filter_map(|tag| Some((Version::parse_exact(&tag.name)?, tag)))
        .collect())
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
