//! Extends a graph with the commits that it lacks.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::{CommitNumber, Graph};
use crate::monitor::check_cancelled;
use crate::{Monitor, Oid, Repo, Result};

const REPORT_EVERY: u64 = 512;

#[derive(Default)]
pub(crate) struct Discovery {
    /// The new commits, in the order of their numbers.
    pub commits: Vec<Oid>,
    /// The new commits, and the known ones at which the search stopped.
    pub numbers: FxHashMap<Oid, CommitNumber>,
}

impl Discovery {
    /// Adds `tips` and their ancestors to `graph`. `known` numbers the commits already there.
    pub fn run(
        repo: &Repo,
        graph: &mut Graph,
        tips: impl Iterator<Item = Oid>,
        mut known: impl FnMut(Oid) -> Result<Option<CommitNumber>>,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let shallow_edge = repo.shallow_edge();
        let mut found = Self::default();
        // A commit is met twice: first to read its parents, then, with those, to be numbered.
        let mut pending: Vec<(Oid, Option<Vec<Oid>>)> = tips.map(|tip| (tip, None)).collect();
        pending.reverse();
        let mut read = 0;
        repo.with_objects(|objects| {
            while let Some((id, parents)) = pending.pop() {
                if let Some(parents) = parents {
                    let parents: Vec<_> = parents.iter().map(|id| found.numbers[id]).collect();
                    found.numbers.insert(id, graph.push(&parents));
                    found.commits.push(id);
                } else if let Entry::Vacant(unnumbered) = found.numbers.entry(id) {
                    if let Some(number) = known(id)? {
                        unnumbered.insert(number);
                        continue;
                    }
                    let mut parents = objects.parents(id)?;
                    if shallow_edge.contains(&id) {
                        parents.clear();
                    }
                    pending.push((id, Some(parents.clone())));
                    pending.extend(parents.into_iter().rev().map(|parent| (parent, None)));
                    read += 1;
                    if read % REPORT_EVERY == 0 {
                        monitor.progress("Reading commits", read, 0);
                        check_cancelled(monitor)?;
                    }
                }
            }
            Ok(())
        })?;
        Ok(found)
    }
}
