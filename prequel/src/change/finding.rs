//! Finds one pattern on one side of a change, parsing only the items that can hold it.

use std::ops::Range;

use prequel_syntax::ItemKind;
use rustc_hash::FxHashSet;

use super::Change;
use super::version::Region;
use crate::Result;
use crate::coccinelle::Engine;
use crate::language::{Form, Need, Pattern, Query, Side};
use crate::matcher::{Bindings, Budget, Code, Match, Outline, Search};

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

impl Change<'_> {
    /// The matches of a pattern, whether or not its marked tokens have changed.
    pub(super) fn find(&self, wanted: Wanted, budget: &Budget) -> Result<Vec<Match>> {
        let version = self.version(wanted.side);
        if !self.may_hold(wanted, &(0..version.src.len())) {
            return Ok(Vec::new());
        }
        budget.spend(version.regions().len())?;
        let regions = version.regions().iter().filter(|region| {
            (!wanted.pattern.is_marked || version.is_touched(&region.bytes))
                && self.may_hold(wanted, &region.bytes)
        });
        let mut regions: Vec<_> = regions.collect();
        let mut matches = match self.engine.filter(|engine| engine.takes(wanted.pattern)) {
            Some(engine) => self.find_with(engine, wanted, &mut regions, budget)?,
            None => Vec::new(),
        };
        if wanted.pattern.form == Form::Code {
            let outline = Outline::of(&wanted.pattern.elements, wanted.query);
            regions.retain(|region| outline.may_be_in(&version.src[region.bytes.clone()]));
        }
        for code in regions
            .into_iter()
            .flat_map(|region| version.readings(region, wanted.pattern.form))
        {
            matches.extend(
                self.search(wanted, code, budget)
                    .all(&wanted.pattern.elements)?,
            );
        }
        let mut seen = FxHashSet::default();
        matches.retain(|found| {
            let marks: Vec<_> = found.marked().map(|piece| piece.bytes.clone()).collect();
            seen.insert((found.bytes.clone(), marks, found.bindings.keys()))
        });
        Ok(matches)
    }

    /// Coccinelle's matches. Leaves in `regions` those that it could not search.
    fn find_with(
        &self,
        engine: &Engine,
        wanted: Wanted,
        regions: &mut Vec<&Region>,
        budget: &Budget,
    ) -> Result<Vec<Match>> {
        let version = self.version(wanted.side);
        // spatch sees into a macro call between items only if the rule declares that macro.
        let is_code = |region: &Region| {
            region
                .item
                .as_ref()
                .is_some_and(|item| item.kind != ItemKind::MacroCall)
        };
        let items: Vec<_> = regions
            .iter()
            .filter(|region| is_code(region))
            .map(|region| region.bytes.clone())
            .collect();
        if items.is_empty() {
            return Ok(Vec::new());
        }
        let findings = engine.search(wanted, version.src, version.lines(), &items);
        regions.retain(|region| !is_code(region) || findings.missed.contains(&region.bytes.start));
        let mut matches = Vec::new();
        for pieces in &findings.matches {
            let Some(first) = pieces.first() else {
                continue;
            };
            let code = version.readings(version.region_at(first.bytes.start), Form::Code);
            if let Some(code) = code.first() {
                matches.extend(self.search(wanted, code, budget).adopt(pieces)?);
            }
        }
        matches.sort_by_key(|found| (found.bytes.start, found.bytes.end));
        Ok(matches)
    }

    fn search<'s>(
        &'s self,
        wanted: Wanted<'s>,
        code: &'s Code<'s>,
        budget: &'s Budget,
    ) -> Search<'s> {
        let definitions = &self.version(wanted.side).definitions;
        Search::new(
            (wanted.query, wanted.rule),
            wanted.inherited,
            code,
            definitions,
            budget,
        )
    }

    /// Whether `bytes` hold the words that the pattern needs.
    fn may_hold(&self, wanted: Wanted, bytes: &Range<usize>) -> bool {
        let version = self.version(wanted.side);
        let holds = |word: &str| version.find(word, bytes.clone()).next().is_some();
        wanted.pattern.need.is_met(&|need| match need {
            Need::Word(word) => holds(word),
            Need::Changed { word, is_member } => version.find(word, bytes.clone()).any(|found| {
                version.is_touched(&found) && (!is_member || version.may_be_member(found.start))
            }),
            Need::Inherited(id) => wanted.inherited.get(*id).is_some_and(|value| {
                let is_name = crate::language::is_name(&value.key);
                !is_name || holds(&value.key)
            }),
            Need::All(_) | Need::Any(_) => true,
        })
    }
}
