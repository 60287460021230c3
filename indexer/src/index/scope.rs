//! The part of the index that a range of commits covers.

use std::ops::Range;

use roaring::RoaringBitmap;

use super::Index;
use crate::store::state::bitmap_of;
use crate::store::{Snapshot, Store, rows};
use crate::{CommitNumber, CommitRange, Error, Oid, Result};

#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// The changes to `.c` and `.h` files.
    pub changes: RoaringBitmap,
    /// With the merges, which have no changes.
    pub commits: RoaringBitmap,
    /// What a shallow or partial clone lacks of the range, as sentences for the user.
    pub warnings: Vec<String>,
}

impl Index {
    /// The scope of a range that is wholly indexed. Never writes.
    pub fn scope(&self, range: &CommitRange) -> Result<Scope> {
        self.fresh_scope(range)?
            .ok_or_else(|| Error::NotIndexed("part of that range".to_owned()))
    }

    /// `None` if there is work to do before the range can be answered for.
    pub(super) fn fresh_scope(&self, range: &CommitRange) -> Result<Option<Scope>> {
        let Some(store) = self.current_store()? else {
            return Ok(None);
        };
        let snapshot = store.snapshot()?;
        let Some(stretches) = stretches(&store, &snapshot, range)? else {
            return Ok(None);
        };
        let commits = bitmap_of(stretches.iter().cloned());
        if !commits.is_subset(&snapshot.indexed)
            || self.was_deepened(&store, &snapshot)?
            || !self.filled_gaps(&snapshot, &commits)?.is_empty()
        {
            return Ok(None);
        }
        Ok(Some(Scope {
            changes: snapshot.changes_of(&store, &stretches)? - &snapshot.coverage.unqueried,
            warnings: warnings(&snapshot, &commits),
            commits,
        }))
    }

    /// Whether a commit that was numbered as having no parents has some now.
    pub(super) fn was_deepened(&self, store: &Store, snapshot: &Snapshot) -> Result<bool> {
        if snapshot.outline.shallow_edge.is_empty() {
            return Ok(false);
        }
        let edge = self.repo.shallow_edge();
        for number in &snapshot.outline.shallow_edge {
            let id = store.read(|database| rows::commit_id(database, number))?;
            if !edge.contains(&id) && self.repo.commit(id).is_ok() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Those of `commits` whose missing object the clone has fetched since.
    pub(super) fn filled_gaps(
        &self,
        snapshot: &Snapshot,
        commits: &RoaringBitmap,
    ) -> Result<RoaringBitmap> {
        let gaps = &snapshot.coverage.gaps;
        if gaps.is_empty() {
            return Ok(RoaringBitmap::new());
        }
        self.repo.with_objects(|objects| {
            objects.refresh()?;
            let filled = gaps
                .iter()
                .filter(|gap| commits.contains(gap.commit) && objects.contains(gap.object));
            Ok(filled.map(|gap| gap.commit).collect())
        })
    }
}

/// The commits of a range, or `None` if the graph lacks one of its ends.
pub(super) fn stretches(
    store: &Store,
    snapshot: &Snapshot,
    range: &CommitRange,
) -> Result<Option<Vec<Range<CommitNumber>>>> {
    let graph = &snapshot.outline.graph;
    let numbers = |ends: &[Oid]| -> Result<Option<Vec<CommitNumber>>> {
        let number = |&id| {
            Ok(store
                .read(|database| rows::number_of(database, id))?
                .filter(|&number| number < graph.len()))
        };
        ends.iter().map(number).collect()
    };
    let ends = numbers(&range.bases)?.zip(numbers(&range.tips)?);
    Ok(ends.map(|(bases, tips)| graph.between(&bases, &tips)))
}

pub(super) fn warnings(snapshot: &Snapshot, commits: &RoaringBitmap) -> Vec<String> {
    let mut warnings = Vec::new();
    if !commits.is_disjoint(&snapshot.outline.shallow_edge) {
        warnings.push(
            "this clone is shallow, so its oldest commits and all before them are not searched; \
             `git fetch --unshallow` brings them"
                .to_owned(),
        );
    }
    let mut gaps = snapshot
        .coverage
        .gaps
        .iter()
        .filter(|gap| commits.contains(gap.commit));
    if let Some(first) = gaps.next() {
        warnings.push(format!(
            "this clone is partial: {} commit(s) change files that it lacks, such as object {}, and \
             those files are not searched; `git fetch --refetch --no-filter` brings them",
            1 + gaps.count(),
            first.object,
        ));
    }
    warnings
}
