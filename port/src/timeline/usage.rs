//! How the kernel's own code uses a name: by release, and at one revision.

use std::collections::BTreeSet;

use prequel_indexer::{CommitRange, Oid, Posting};
use prequel_syntax::{includes, lexer};
use rayon::prelude::*;
use serde::Serialize;

use super::Subject;
use crate::Result;
use crate::context::Context;

/// So many of the files that use a name are listed.
const USERS_LISTED: usize = 20;
/// A removal often leaves a broken driver or a private copy behind. The kernel has given a name up
/// once at most one in this many of the files that ever had it still does.
const FORMER_USERS_PER_STRAGGLER: usize = 10;
const FILES_READ_AT_ONCE: usize = 64;

/// In how many file changes of a release the name was on added, and on removed, lines.
#[derive(Debug, Default, Serialize)]
pub struct ReleaseUsage {
    pub release: Option<String>,
    pub added: u64,
    pub removed: u64,
    /// How many commits made those changes, which is what a search counts.
    pub adding_commits: u64,
    pub removing_commits: u64,
}

/// The files of one revision that have a name in their code, or that include a header.
#[derive(Default)]
pub struct Users {
    /// The first few, in order.
    pub paths: Vec<String>,
    /// Whether they are more than the stragglers of a removal.
    pub keep_it_alive: bool,
}

impl Users {
    pub fn at(context: &Context, subject: &Subject, revision: Oid) -> Result<Self> {
        let (index, name) = (context.index, subject.name());
        let changes = index.scope(&CommitRange::up_to(revision))?.changes;
        let paths = index.paths_of(&index.may_hold(name, &changes)?)?;
        let mut ever: Vec<String> = paths.collect::<Result<_, _>>()?;
        ever.sort();
        let most_stragglers = ever.len() / FORMER_USERS_PER_STRAGGLER;
        let mut paths = Vec::new();
        for some in ever.chunks(FILES_READ_AT_ONCE) {
            if paths.len() > most_stragglers.max(USERS_LISTED) {
                break;
            }
            let blobs = index.repo().blob_ids_at(revision, some)?;
            // What a partial clone lacks is passed over, as the scope's warning says.
            let is_user =
                |blob| (index.repo().blob_or_empty(blob)).is_ok_and(|it| uses(&it, subject));
            let users = some
                .par_iter()
                .zip(blobs)
                .filter(|(_, blob)| is_user(*blob));
            paths.par_extend(users.map(|(path, _)| path.clone()));
        }
        let keep_it_alive = paths.len() > most_stragglers;
        paths.truncate(USERS_LISTED);
        Ok(Self {
            paths,
            keep_it_alive,
        })
    }
}

fn uses(file: &[u8], subject: &Subject) -> bool {
    let name = subject.name();
    memchr::memmem::find(file, name.as_bytes()).is_some()
        && match subject {
            Subject::Header(_) => includes::lines(file)
                .iter()
                .any(|line| line.include.name == name),
            _ => lexer::identifiers(file).any(|word| word == name.as_bytes()),
        }
}

/// From the first release that touches the name to the last, with the quiet ones between.
pub fn by_release(context: &Context, subject: &Subject) -> Result<Vec<ReleaseUsage>> {
    let index = context.index;
    let mut within = context.scope.changes.clone();
    if let Some(container) = subject.container() {
        within &= index.postings(Posting::Nearby, container)?;
    }
    let mut releases = index.release_commits()?;
    releases.retain(|(release, commits)| release.is_final || !commits.is_empty());
    let names = releases
        .iter()
        .map(|(release, _)| Some(release.name.clone()))
        .chain([None]);
    let mut usage: Vec<_> = names
        .map(|release| ReleaseUsage {
            release,
            ..ReleaseUsage::default()
        })
        .collect();
    for posting in [Posting::Added, Posting::Removed] {
        let mut counted = BTreeSet::new();
        for id in index.postings(posting, subject.name())? & &within {
            let commit = index.change(id)?.commit;
            let position = releases
                .iter()
                .position(|(_, commits)| commits.contains(commit));
            let counts = &mut usage[position.unwrap_or(releases.len())];
            let (changes, commits) = match posting {
                Posting::Added => (&mut counts.added, &mut counts.adding_commits),
                _ => (&mut counts.removed, &mut counts.removing_commits),
            };
            *changes += 1;
            *commits += u64::from(counted.insert(commit));
        }
    }
    let is_quiet = |counts: &ReleaseUsage| counts.added + counts.removed == 0;
    usage.truncate(
        usage
            .iter()
            .rposition(|counts| !is_quiet(counts))
            .map_or(0, |last| last + 1),
    );
    Ok(usage.into_iter().skip_while(is_quiet).collect())
}
