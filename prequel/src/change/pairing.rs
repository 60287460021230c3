//! Pairs each match before a change with the match after it that takes its place.

use rustc_hash::FxHashMap;

use super::Change;
use crate::language::{Query, Side, Telling};
use crate::matcher::{Budget, Match, OutOfSteps};

/// Changes this many lines apart are still one hunk to git.
const NEAR_LINES: u32 = 6;

/// How far apart the two sides of a change may be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Near,
    Item,
    File,
}

pub struct Pairing<'p, 'a> {
    pub query: &'p Query,
    pub change: &'p Change<'a>,
    pub budget: &'p Budget,
    pub reach: Reach,
}

impl Pairing<'_, '_> {
    /// Numbers in `before` and in `after`. A pair agrees on its metavariables, and `fits`.
    pub fn pairs(
        &self,
        before: &[Match],
        after: &[Match],
        fits: impl Fn(&Match, &Match) -> bool,
    ) -> Result<Vec<(usize, usize)>, OutOfSteps> {
        let is_shared = |id: usize| !self.query.variables[id].flexible;
        let always_bound: Vec<usize> = (0..self.query.variables.len())
            .filter(|&id| {
                is_shared(id)
                    && before
                        .iter()
                        .chain(after)
                        .all(|found| found.bindings.get(id).is_some())
            })
            .collect();
        let key = |found: &Match| -> Vec<_> {
            always_bound
                .iter()
                .filter_map(|&id| found.bindings.get(id))
                .map(|value| value.key.clone())
                .collect()
        };
        let mut candidates: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (number, found) in after.iter().enumerate() {
            candidates.entry(key(found)).or_default().push(number);
        }
        let (mut pairs, mut taken) = (Vec::new(), vec![false; after.len()]);
        for (number, old) in before.iter().enumerate() {
            let Some(candidates) = candidates.get(&key(old)) else {
                continue;
            };
            self.budget.spend(candidates.len())?;
            let distance = self.distance_from(old);
            let costs = candidates.iter().filter_map(|&new| {
                let distance = distance(&after[new])?;
                (old.bindings.agrees(&after[new].bindings, is_shared) && fits(old, &after[new]))
                    .then_some((distance, taken[new], new))
            });
            if let Some((_, _, new)) = costs.min() {
                taken[new] = true;
                pairs.push((number, new));
            }
        }
        Ok(pairs)
    }

    /// Gives 0 for a match that holds one of `old`'s own unmarked names, and else counts lines.
    fn distance_from(&self, old: &Match) -> impl Fn(&Match) -> Option<u32> {
        let (alignment, version) = (self.change.alignment(), self.change.version(Side::After));
        let names = old
            .context()
            .filter(|piece| piece.tag.role == Telling::Word);
        let mut words = names.flat_map(|piece| alignment.within(Side::Before, &piece.bytes));
        let anchor = words.find_map(|at| alignment.partner(Side::Before, at));
        let anchor = anchor.map(|at| alignment.words(Side::After)[at].start);
        let start = alignment.counterpart(Side::Before, old.bytes.start).start;
        let end = alignment
            .counterpart(Side::Before, old.bytes.end.saturating_sub(1))
            .end
            .max(start);
        let lines = version.lines().lines(&(start..end));
        let reach = self.reach;
        move |new| {
            if anchor.is_some_and(|anchor| new.bytes.contains(&anchor)) {
                return Some(0);
            }
            let own = version.lines().lines(&new.bytes);
            let gap = (own.start + 1)
                .saturating_sub(lines.end)
                .max((lines.start + 1).saturating_sub(own.end));
            let is_in_reach = match reach {
                Reach::File => true,
                Reach::Item => {
                    version.region_at(new.bytes.start).bytes.contains(&start) || gap <= NEAR_LINES
                }
                Reach::Near => gap <= NEAR_LINES,
            };
            is_in_reach.then_some(gap + 1)
        }
    }
}
