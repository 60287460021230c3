//! Finds one pattern on one side of a change, parsing only the items that can hold it.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Change;
use super::alignment::Fate;
use super::fate::Judge;
use crate::Result;
use crate::language::{Need, Pattern, Query, Side};
use crate::matcher::{Bindings, Budget, Match, Search};

/// What one search is for.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    pub query: &'a Query,
    /// The number of the rule.
    pub rule: usize,
    pub side: Side,
    pub pattern: &'a Pattern,
    /// The values of the metavariables that the rule inherits.
    pub inherited: &'a Bindings,
}

/// Finds patterns in place of the native matcher. Marks, sides, inheritance and conditions are
/// worked out from its matches in the same way.
pub(crate) trait Finder: Sync {
    /// The matches in `src`, one side of a changed file that holds the words the pattern needs.
    fn find(&self, wanted: Wanted, src: &[u8]) -> Result<Vec<Match>>;
}

impl Change<'_> {
    /// The matches of a pattern, whether or not its marked tokens have changed.
    pub(super) fn find(&self, wanted: Wanted, budget: &Budget) -> Result<Vec<Match>> {
        let version = self.version(wanted.side);
        if !self.may_hold(wanted, &(0..version.src.len()), false) {
            return Ok(Vec::new());
        }
        budget.spend(version.regions().len())?;
        let mut regions = version.regions().iter().filter(|region| {
            (!wanted.pattern.is_marked || version.is_touched(&region.bytes))
                && self.may_hold(wanted, &region.bytes, true)
        });
        let mut matches = Vec::new();
        if let Some(finder) = self.finder {
            if regions.next().is_some() {
                matches = finder.find(wanted, version.src)?;
            }
        } else {
            for code in regions.flat_map(|region| version.readings(region, wanted.pattern.form)) {
                let search = Search::new(
                    (wanted.query, wanted.rule),
                    wanted.inherited,
                    code,
                    &version.definitions,
                    budget,
                );
                matches.extend(search.all(&wanted.pattern.elements)?);
            }
        }
        let mut seen = FxHashSet::default();
        matches.retain(|found| {
            let marks: Vec<_> = found.marked().map(|piece| piece.bytes.clone()).collect();
            seen.insert((found.bytes.clone(), marks, found.bindings.keys()))
        });
        Ok(matches)
    }

    /// Whether `bytes` hold the words that the pattern needs. `closely` compares tokens too.
    fn may_hold(&self, wanted: Wanted, bytes: &Range<usize>, closely: bool) -> bool {
        let (version, side) = (self.version(wanted.side), wanted.side);
        let holds = |word: &str| version.find(word, bytes.clone()).next().is_some();
        wanted.pattern.need.is_met(&|need| match need {
            Need::Word(word) => holds(word),
            Need::Changed(word) => {
                let mut changed = version
                    .find(word, bytes.clone())
                    .filter(|found| version.is_touched(found));
                changed.any(|found| {
                    let judge = || Judge {
                        query: wanted.query,
                        alignment: self.alignment(),
                        side,
                    };
                    !closely || judge().of_tokens(&found) != Fate::Kept
                })
            }
            Need::Inherited(id) => wanted.inherited.get(*id).is_some_and(|value| {
                let is_name = crate::language::is_name(&value.key);
                !is_name || holds(&value.key)
            }),
            Need::All(_) | Need::Any(_) => true,
        })
    }
}
