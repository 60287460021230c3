//! Orders the file changes that could match, from the index alone, so that few need be read.

use prequel_indexer::{CommitRecord, FileChange, Posting, RoaringBitmap};
use prequel_pql::Query;
use prequel_reduce::Kind;
use rustc_hash::FxHashMap;

use super::Search;
use crate::Result;
use crate::findings::is_signature_change;

/// Of the driver's names, this many of the longest are looked up: short ones are locals.
const TELLING_NAMES: usize = 16;
/// For each read, this many candidates are weighed.
const WEIGHED_PER_READ: usize = 16;
/// Each further file of one commit promises this much less, which leaves room for other commits.
const REPEAT_DISCOUNT: f64 = 0.08;

pub fn in_order(search: &Search, query: &Query, most: usize) -> Result<Vec<FileChange>> {
    let index = search.context.index;
    let plan = prequel_pql::plan(query, index, &search.context.scope)?;
    let mut candidates = plan.candidates;
    if search.issue.kind == Kind::MissingInclude {
        candidates = index.may_hold(
            search.issue.symbol.as_deref().unwrap_or_default(),
            &candidates,
        )?;
    }
    let likeness = Likeness::new(search, &candidates)?;

    let leavers = leavers(search)?;

    let mut by_commit: FxHashMap<_, Vec<FileChange>> = FxHashMap::default();
    for id in nearest(
        search,
        &candidates,
        &plan.likely,
        most.saturating_mul(WEIGHED_PER_READ),
    ) {
        let change = index.change(id)?;
        by_commit.entry(change.commit).or_default().push(change);
    }
    let mut weighed = Vec::new();
    for (number, changes) in by_commit {
        let commit = index.commit(number)?;
        let promise = |change: FileChange| {
            let likely =
                f64::from(plan.likely.contains(change.id)) - f64::from(leavers.contains(change.id));
            (
                of_commit(search, &commit)
                    + of_change(search, &change)
                    + likeness.of(&change)
                    + likely,
                change,
            )
        };
        let mut changes: Vec<_> = changes.into_iter().map(promise).collect();
        changes.sort_by(|left, right| {
            right
                .0
                .total_cmp(&left.0)
                .then(left.1.path.cmp(&right.1.path))
        });
        weighed.extend(
            changes
                .into_iter()
                .enumerate()
                .map(|(rank, (promise, change))| {
                    (promise - REPEAT_DISCOUNT * rank as f64, commit.id, change)
                }),
        );
    }
    weighed.sort_by(|left, right| right.0.total_cmp(&left.0).then(left.1.cmp(&right.1)));
    Ok(weighed
        .into_iter()
        .take(most)
        .map(|(.., change)| change)
        .collect())
}

/// The changes that drop a name whose signature changed, rather than adapt to it.
fn leavers(search: &Search) -> Result<RoaringBitmap> {
    let Some(name) = search
        .issue
        .symbol
        .as_ref()
        .filter(|_| is_signature_change(search.issue.kind))
    else {
        return Ok(RoaringBitmap::new());
    };
    let (from, to) = search.context.oriented(Posting::Removed, Posting::Added);
    Ok(search.context.index.postings(from, name)? - search.context.index.postings(to, name)?)
}

/// Change numbers follow history closely enough to find the API change's neighbours.
fn nearest(
    search: &Search,
    candidates: &RoaringBitmap,
    likely: &RoaringBitmap,
    most: usize,
) -> Vec<u32> {
    let centre = search.event.map_or(u32::MAX, |event| event.file_change);
    let mut ids: Vec<u32> = candidates.iter().collect();
    if ids.len() > most {
        ids.select_nth_unstable_by_key(most, |&id| (!likely.contains(id), id.abs_diff(centre)));
        ids.truncate(most);
    }
    ids
}

fn of_commit(search: &Search, commit: &CommitRecord) -> f64 {
    search.nearness(commit) + 2.0 * f64::from(search.is_api_commit(commit))
}

/// A small change that both removes and adds is the likeliest conversion.
fn of_change(search: &Search, change: &FileChange) -> f64 {
    if change.old_blob.is_none() || change.new_blob.is_none() {
        return -4.0;
    }
    let (_, on_target_side) = search
        .context
        .oriented(change.lines_removed, change.lines_added);
    let lines = f64::from(change.lines_removed + change.lines_added);
    0.3 * f64::from(on_target_side > 0) + 1.0 / (1.0 + lines / 40.0)
}

/// Which candidates change code that shares the driver's names, rare names counting most.
struct Likeness(Vec<(RoaringBitmap, f64)>);

impl Likeness {
    fn new(search: &Search, candidates: &RoaringBitmap) -> Result<Self> {
        let mut names: Vec<&String> = search.surroundings.item.iter().collect();
        names.sort_by_key(|name| (usize::MAX - name.len(), *name));
        let mut weighted = Vec::new();
        for name in names.into_iter().take(TELLING_NAMES) {
            let sharing = search.context.index.postings(Posting::Nearby, name)? & candidates;
            if !sharing.is_empty() {
                let rarity = (candidates.len() as f64 / sharing.len() as f64).ln();
                weighted.push((sharing, rarity));
            }
        }
        Ok(Self(weighted))
    }

    /// From 0 to 1.
    fn of(&self, change: &FileChange) -> f64 {
        let shared = self
            .0
            .iter()
            .filter(|(sharing, _)| sharing.contains(change.id));
        let weight: f64 = shared.map(|(_, rarity)| rarity).sum();
        weight / (weight + 10.0)
    }
}
