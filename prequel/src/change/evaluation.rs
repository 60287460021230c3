//! Works through a query's rules for one file: their conditions, inheritance and two sides.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::alignment::Fate;
use super::fate::Judge;
use super::finding::Wanted;
use super::pairing::{Pairing, Reach};
use super::{Change, Site};
use crate::language::{Form, Pattern, Query, Rule, Side, Sides, Variant};
use crate::matcher::{Bindings, Budget, Match};
use crate::{Error, Result};

/// A rule's match on one side, or its two matches that belong together.
type Hit = [Option<Match>; 2];

pub struct Evaluation<'e, 'a> {
    query: &'e Query,
    change: &'e Change<'a>,
    budget: Budget,
    /// The hits of the rules that have been needed so far.
    hits: Vec<Option<Rc<[Hit]>>>,
}

impl<'e, 'a> Evaluation<'e, 'a> {
    pub fn new(query: &'e Query, change: &'e Change<'a>) -> Self {
        Self {
            query,
            change,
            budget: Budget::default(),
            hits: vec![None; query.rules.len()],
        }
    }

    pub fn sites(mut self) -> Result<Vec<Site>> {
        let mut sites = Vec::new();
        for (number, rule) in self
            .query
            .rules
            .iter()
            .enumerate()
            .filter(|(_, rule)| rule.gives_results)
        {
            let hits = self.hits(number)?;
            sites.extend(
                hits.iter()
                    .map(|hit| Site::new(self.query, rule, self.change, hit)),
            );
        }
        Ok(sites)
    }

    fn hits(&mut self, number: usize) -> Result<Rc<[Hit]>> {
        if let Some(hits) = &self.hits[number] {
            return Ok(hits.clone());
        }
        let rule = &self.query.rules[number];
        let mut hits = Vec::new();
        // Marks rule out most files, and more cheaply than the rules of a condition do.
        if self.may_be_enabled(number) && self.may_have_changed(rule) {
            for inherited in self.inheritances(number)? {
                hits.extend(
                    self.rule_hits(number, &inherited)
                        .map_err(|error| error.in_rule(&self.query.rules[number].name))?,
                );
            }
        }
        for &needed in &rule.needs_rules {
            if !hits.is_empty() && self.may_be_enabled(number) {
                self.hits(needed)?;
            }
        }
        if !hits.is_empty() && !self.may_be_enabled(number) {
            self.change
                .ruled_out
                .update(|was| was || rule.gives_results);
            hits.clear();
        }
        Ok(self.hits[number].insert(hits.into()).clone())
    }

    /// Most changes are inside functions. A rule about a head rules those out before any parsing.
    fn may_have_changed(&self, rule: &Rule) -> bool {
        let mut patterns = rule.variants.iter().flat_map(Variant::patterns);
        !rule.is_marked()
            || !patterns.all(|(_, pattern)| pattern.marks_only_head)
            || Side::BOTH
                .into_iter()
                .any(|side| self.change.version(side).touches_a_head())
    }

    fn may_be_enabled(&self, number: usize) -> bool {
        let matched = |rule: usize| self.hits[rule].as_ref().map(|hits| !hits.is_empty());
        self.query.rules[number].is_enabled(&matched) != Some(false)
    }

    /// Each consistent choice of values from the rules that this one inherits from. A rule that
    /// did not match gives none, so that only the alternatives that use them fail.
    fn inheritances(&mut self, number: usize) -> Result<Vec<Bindings>> {
        let mut choices = vec![Bindings::default()];
        for &source in &self.query.rules[number].inherits {
            let offered = self.exports(source)?;
            let cost = choices.len() * offered.len() * self.query.variables.len();
            self.budget
                .spend(cost)
                .map_err(|spent| Error::from(spent).in_rule(&self.query.rules[number].name))?;
            let extend = |choice: &Bindings| {
                let fitting = offered
                    .iter()
                    .filter(|offer| choice.agrees(offer, |_| true));
                let joined: Vec<_> = fitting.map(|offer| choice.with(offer)).collect();
                if joined.is_empty() {
                    vec![choice.clone()]
                } else {
                    joined
                }
            };
            choices = choices.iter().flat_map(extend).collect();
        }
        Ok(choices)
    }

    fn exports(&mut self, number: usize) -> Result<Vec<Bindings>> {
        let hits = self.hits(number)?;
        let views = hits.iter().flat_map(|hit| match hit {
            [Some(before), Some(after)] => vec![
                before.bindings.with(&after.bindings),
                after.bindings.with(&before.bindings),
            ],
            _ => hit
                .iter()
                .flatten()
                .map(|found| found.bindings.clone())
                .collect(),
        });
        let mut seen = FxHashSet::default();
        let exports = views.filter_map(|mut bindings| {
            bindings
                .0
                .retain(|(id, _)| self.query.variables[*id].is_inherited);
            seen.insert(bindings.keys()).then_some(bindings)
        });
        Ok(exports.collect())
    }

    fn rule_hits(&self, number: usize, inherited: &Bindings) -> Result<Vec<Hit>> {
        let rule = &self.query.rules[number];
        let (mut hits, mut claimed) = (Vec::new(), FxHashSet::default());
        for variant in &rule.variants {
            let find = |side, pattern: &Pattern| {
                self.change.find(
                    Wanted {
                        query: self.query,
                        rule: number,
                        side,
                        pattern,
                        inherited,
                    },
                    &self.budget,
                )
            };
            let is_exception = rule.is_marked() && !variant.is_marked();
            let sides = if is_exception {
                Sides::Unstated
            } else {
                rule.sides
            };
            let mut found = self.variant_hits(variant, sides, find)?;
            // As in SmPL, the first alternative to match claims the code.
            let places = |hit: &Hit| -> Vec<_> {
                let sides = hit.iter().enumerate();
                sides
                    .filter_map(|(side, found)| Some((side, found.as_ref()?.bytes.clone())))
                    .collect()
            };
            found.retain(|hit| !places(hit).iter().any(|place| claimed.contains(place)));
            claimed.extend(found.iter().flat_map(places));
            if !is_exception {
                hits.extend(found);
            }
        }
        Ok(hits)
    }

    fn variant_hits(
        &self,
        variant: &Variant,
        sides: Sides,
        find: impl Fn(Side, &Pattern) -> Result<Vec<Match>>,
    ) -> Result<Vec<Hit>> {
        if let [Some(old), Some(new)] = &variant.patterns
            && (sides == Sides::Both || variant.is_marked())
        {
            let before = self.changed_at_all(Side::Before, old, find(Side::Before, old)?);
            if before.is_empty() {
                return Ok(Vec::new());
            }
            let after = self.changed_at_all(Side::After, new, find(Side::After, new)?);
            return self.paired(old, before, after);
        }
        let mut hits = Vec::new();
        for (side, pattern) in variant.patterns() {
            let mut found = find(side, pattern)?;
            if pattern.is_marked {
                found.retain(|found| {
                    self.has_changed(side, pattern, found)
                        && (sides != Sides::Both || self.judge(side).keeps_context(found))
                });
            }
            hits.extend(found.into_iter().map(|found| {
                let mut hit = [None, None];
                hit[side as usize] = Some(found);
                hit
            }));
        }
        Ok(hits)
    }

    fn judge(&self, side: Side) -> Judge<'_, 'a> {
        Judge {
            query: self.query,
            alignment: self.change.alignment(),
            side,
        }
    }

    /// For a rule with marks on one side only.
    fn has_changed(&self, side: Side, pattern: &Pattern, found: &Match) -> bool {
        let judge = self.judge(side);
        match judge
            .of_lone_runs(found)
            .unwrap_or_else(|| judge.of_marks(found))
        {
            Fate::Changed => true,
            // Code that moves to another function has left the one that the pattern describes.
            Fate::MovedToOtherFunction => pattern.has_path,
            Fate::Moved | Fate::Kept => false,
        }
    }

    /// The matches that can be one side of a replacement.
    fn changed_at_all(&self, side: Side, pattern: &Pattern, mut found: Vec<Match>) -> Vec<Match> {
        let version = self.change.version(side);
        found.retain(|found| {
            !pattern.is_marked
                || self.judge(side).of_runs(found).map_or_else(
                    || found.marked().any(|piece| version.is_touched(&piece.bytes)),
                    |fate| fate != Fate::Kept,
                )
        });
        found
    }

    fn paired(&self, pattern: &Pattern, before: Vec<Match>, after: Vec<Match>) -> Result<Vec<Hit>> {
        let reach = match pattern.form {
            _ if !pattern.is_marked => Reach::File,
            Form::Directive => Reach::File,
            _ if pattern.has_path => Reach::Item,
            _ => Reach::Near,
        };
        let pairing = Pairing {
            query: self.query,
            change: self.change,
            budget: &self.budget,
            reach,
        };
        let pairs = pairing.pairs(&before, &after, |old, new| {
            !pattern.is_marked || self.is_replacement(old, new)
        })?;
        Ok(pairs
            .into_iter()
            .map(|(old, new)| [Some(before[old].clone()), Some(after[new].clone())])
            .collect())
    }

    /// One side at least must be more than a move, unless a move is all that the rule describes.
    fn is_replacement(&self, old: &Match, new: &Match) -> bool {
        let (before, after) = (self.judge(Side::Before), self.judge(Side::After));
        match before.of_runs(old).max(after.of_runs(new)) {
            Some(fate) => fate == Fate::Changed,
            None => {
                let alignment = self.change.alignment();
                let texts = |side, found: &Match| {
                    alignment.words(side)[alignment.within(side, &found.bytes)]
                        .iter()
                        .map(|word| word.text)
                };
                before.of_marks(old).max(after.of_marks(new)) != Fate::Kept
                    && !texts(Side::Before, old).eq(texts(Side::After, new))
            }
        }
    }
}
