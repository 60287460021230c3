//! Asks the index which file changes can match. It only narrows, and never loses a match.
//!
//! A marked word must be on a changed line. The other words of a marked pattern are in the same
//! top-level item as a changed line. An unmarked pattern can match anywhere in the file, so its
//! words only have to be ones that the file may hold. A negated rule rules out nothing.

use prequel_indexer::{Error, IdFile, Index, Monitor, Posting, Result, Scope, Unwatched};
use roaring::RoaringBitmap;

use super::results::Stage;
use crate::language::{Condition, Form, Need, Pattern, Query, Side, Variant, is_name};

/// File changes, by their ids in the index.
#[derive(Debug, Clone, Default)]
pub struct Plan {
    /// Every change that can match.
    pub candidates: RoaringBitmap,
    /// Those that also have the words of unmarked rules in an item that they touch.
    pub likely: RoaringBitmap,
}

pub fn plan(query: &Query, index: &Index, scope: &Scope) -> Result<Plan> {
    let candidates = Planner::new(query, index, &scope.changes).candidates()?;
    let mut guesser = Planner::new(query, index, &candidates);
    guesser.guesses = true;
    let likely = guesser.candidates()?;
    Ok(Plan { candidates, likely })
}

pub(super) struct Planner<'a> {
    query: &'a Query,
    index: &'a Index,
    all: &'a RoaringBitmap,
    pub monitor: &'a dyn Monitor,
    pub reference: Option<&'a IdFile>,
    /// Takes every word to be near the change.
    guesses: bool,
    /// For each rule, the changes that it was planned among, and those that it left.
    planned: Vec<Option<(RoaringBitmap, RoaringBitmap)>>,
    /// Each look-up that was made, with the candidates of its rule that it left.
    pub steps: Vec<Stage>,
}

impl<'a> Planner<'a> {
    pub fn new(query: &'a Query, index: &'a Index, all: &'a RoaringBitmap) -> Self {
        Self {
            query,
            index,
            all,
            monitor: &Unwatched,
            reference: None,
            guesses: false,
            planned: vec![None; query.rules.len()],
            steps: Vec::new(),
        }
    }

    pub fn candidates(&mut self) -> Result<RoaringBitmap> {
        let mut candidates = RoaringBitmap::new();
        for (number, _) in self
            .query
            .rules
            .iter()
            .enumerate()
            .filter(|(_, rule)| rule.gives_results)
        {
            candidates |= self.rule(number, self.all)?;
        }
        Ok(candidates)
    }

    fn rule(&mut self, number: usize, among: &RoaringBitmap) -> Result<RoaringBitmap> {
        // A rule that is asked for twice is planned for good, so that no query plans for long.
        let wide = match &self.planned[number] {
            Some((earlier, left)) if among.is_subset(earlier) => return Ok(left & among),
            Some(_) => self.all,
            None => among,
        };
        let rule = &self.query.rules[number];
        let mut left = RoaringBitmap::new();
        for variant in rule
            .variants
            .iter()
            .filter(|variant| variant.is_marked() == rule.is_marked())
        {
            left |= self.variant(variant, wide)?;
        }
        left = self.condition(&rule.condition, left)?;
        let wanted = &left & among;
        self.planned[number] = Some((wide.clone(), left));
        Ok(wanted)
    }

    fn variant(&mut self, variant: &Variant, among: &RoaringBitmap) -> Result<RoaringBitmap> {
        let mut left = among.clone();
        // Without marks, both sides have one pattern, and its words are the same.
        let count = if variant.is_marked() { 2 } else { 1 };
        for (side, pattern) in variant.patterns().take(count) {
            left = self.need(&pattern.need, side, pattern, left)?;
        }
        Ok(left)
    }

    fn may_hold(&self, token: &str, among: &RoaringBitmap) -> Result<RoaringBitmap> {
        let left = self.index.may_hold(token, among)?;
        match self.reference.filter(|_| is_name(token)) {
            Some(reference) => reference.narrow(self.index, token, &left),
            None => Ok(left),
        }
    }

    fn condition(&mut self, condition: &Condition, among: RoaringBitmap) -> Result<RoaringBitmap> {
        match condition {
            Condition::Rule(rule) => self.rule(*rule, &among),
            Condition::Side(_) | Condition::Not(_) => Ok(among),
            Condition::All(parts) => parts
                .iter()
                .try_fold(among, |left, part| self.condition(part, left)),
            Condition::Any(parts) => parts.iter().try_fold(RoaringBitmap::new(), |left, part| {
                Ok(left | self.condition(part, among.clone())?)
            }),
        }
    }

    fn need(
        &mut self,
        need: &Need,
        side: Side,
        pattern: &Pattern,
        among: RoaringBitmap,
    ) -> Result<RoaringBitmap> {
        let (word, posting) = match need {
            _ if among.is_empty() => return Ok(among),
            _ if self.monitor.cancelled() => return Err(Error::Cancelled),
            Need::All(parts) => {
                return parts
                    .iter()
                    .try_fold(among, |left, part| self.need(part, side, pattern, left));
            }
            Need::Any(parts) => {
                return parts.iter().try_fold(RoaringBitmap::new(), |left, part| {
                    Ok(left | self.need(part, side, pattern, among.clone())?)
                });
            }
            Need::Inherited(id) => return self.rule(self.query.variables[*id].rule, &among),
            Need::Changed { word, .. } if side == Side::Before => (word, Some(Posting::Removed)),
            Need::Changed { word, .. } => (word, Some(Posting::Added)),
            // Directives between items belong to none.
            Need::Word(word) => (
                word,
                (self.guesses || (pattern.is_marked && pattern.form != Form::Directive))
                    .then_some(Posting::Nearby),
            ),
        };
        let token = word.trim_matches(['<', '>', '"']);
        let (left, place) = match posting {
            None => (self.may_hold(token, &among)?, "in the file"),
            Some(posting) => (
                self.index.postings(posting, token)? & among,
                describe(posting),
            ),
        };
        self.steps.push(Stage {
            name: format!("`{word}` {place}"),
            left: left.len(),
        });
        Ok(left)
    }
}

fn describe(posting: Posting) -> &'static str {
    match posting {
        Posting::Removed => "on a removed line",
        Posting::Added => "on an added line",
        Posting::Nearby => "in a changed item",
    }
}
