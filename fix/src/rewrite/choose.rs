//! Picks the rule for one place in the driver, by how rules fare when replayed on history.

use std::collections::{HashMap, HashSet};

use super::check;
use super::history::{Site, Verdict};
use super::place::Place;
use super::rule::{Match, Piece, Rule};
use crate::code::is_null;
use crate::evidence::{Driver, Evidence};

/// The share of sites, in percent, that a rule must reproduce.
const AGREEMENT: usize = 75;
/// Only this many of the likeliest rules for a place are replayed.
const MOST_CANDIDATES: usize = 40;
/// How many sites more like the driver's it takes to overrule a general rule.
const OVERRULING_SITES: usize = 2;

/// A rule with its verdict on each site, where it applies.
#[derive(Clone)]
pub struct Tally {
    pub rule: Rule,
    pub verdicts: Vec<Option<Verdict>>,
}

pub struct Choice {
    pub tally: Tally,
    pub found: Match,
}

/// Why no rule was chosen. A later variant says more than an earlier one.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Objection {
    NoExample,
    Disagreement,
    TooFew,
    /// The examples agree, but their edit does not fit here.
    Unfit(String),
}

impl Tally {
    pub fn new(rule: Rule, sites: &[&Site<'_>]) -> Self {
        Self {
            verdicts: sites.iter().map(|site| site.replay(&rule)).collect(),
            rule,
        }
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.verdicts
            .iter()
            .filter(|found| **found == Some(verdict))
            .count()
    }

    pub fn is_agreed(&self) -> bool {
        let agreeing = self.count(Verdict::Agrees);
        agreeing * 100 >= AGREEMENT * (agreeing + self.count(Verdict::Differs))
            && self.count(Verdict::Silent) <= 2 * agreeing
    }

    /// Whether the sites that `narrower` picks out went against this rule.
    fn is_overruled_by(&self, narrower: &Self) -> bool {
        let both = self
            .verdicts
            .iter()
            .zip(&narrower.verdicts)
            .filter(|(_, other)| other.is_some());
        let count = |verdict| {
            both.clone()
                .filter(|(own, _)| **own == Some(verdict))
                .count()
        };
        let against = count(Verdict::Differs);
        against >= OVERRULING_SITES && against > count(Verdict::Agrees)
    }
}

pub struct Chooser<'a> {
    evidence: &'a Evidence<'a>,
    driver: &'a Driver<'a>,
    pub sites: Vec<&'a Site<'a>>,
    /// Every rule that some site suggests, the most often suggested first.
    rules: Vec<&'a Rule>,
    tallies: HashMap<&'a Rule, Tally>,
    /// The fewest sites that must agree with any rule.
    least: usize,
}

impl<'a> Chooser<'a> {
    pub fn new(
        evidence: &'a Evidence<'a>,
        driver: &'a Driver<'a>,
        sites: Vec<&'a Site<'a>>,
        least: usize,
    ) -> Self {
        let mut votes: HashMap<&Rule, usize> = HashMap::new();
        let mut rules = Vec::new();
        for rule in sites.iter().flat_map(|site| &site.rules) {
            let count = votes.entry(rule).or_default();
            rules.extend((*count == 0).then_some(rule));
            *count += 1;
        }
        rules.sort_by_key(|rule| std::cmp::Reverse(votes[rule]));
        Self {
            evidence,
            driver,
            sites,
            rules,
            tallies: HashMap::new(),
            least,
        }
    }

    pub fn choose(&mut self, place: &Place<'_>) -> Result<Choice, Objection> {
        let matching = self
            .rules
            .iter()
            .filter_map(|&rule| Some((rule, place.find(rule)?)));
        let mut matching: Vec<(&Rule, Match)> = matching.take(MOST_CANDIDATES).collect();
        // How a member is read says nothing against a rule for writing to it.
        let is_for_reading =
            |(rule, found): &(&Rule, Match)| check::assigns_to_a_call(place.code, rule, found);
        if !matching.iter().all(is_for_reading) {
            matching.retain(|candidate| !is_for_reading(candidate));
        }
        for &(rule, _) in &matching {
            self.tallies
                .entry(rule)
                .or_insert_with(|| Tally::new(rule.clone(), &self.sites));
        }
        let tallies: Vec<&Tally> = matching
            .iter()
            .map(|(rule, _)| &self.tallies[rule])
            .collect();
        let mut objection = if self.sites.is_empty() {
            Objection::NoExample
        } else {
            Objection::Disagreement
        };
        let mut sound: Vec<Choice> = Vec::new();
        for (&tally, (_, found)) in tallies.iter().zip(matching) {
            match self.judge(tally, &tallies, place, &found) {
                Ok(()) => sound.push(Choice {
                    tally: tally.clone(),
                    found,
                }),
                Err(raised) => objection = objection.max(raised),
            }
        }
        sound.sort_by_key(|choice| std::cmp::Reverse(choice.tally.count(Verdict::Agrees)));
        let Some((best, others)) = sound.split_first() else {
            return Err(objection);
        };
        let outcome = |choice: &Choice| place.outcome(&choice.tally.rule, &choice.found);
        let is_rival = |other: &Choice| {
            2 * other.tally.count(Verdict::Agrees) > best.tally.count(Verdict::Agrees)
                && outcome(other) != outcome(best)
        };
        if others.iter().any(is_rival) {
            return Err(Objection::Disagreement);
        }
        Ok(sound.swap_remove(0))
    }

    fn judge(
        &self,
        tally: &Tally,
        all: &[&Tally],
        place: &Place<'_>,
        found: &Match,
    ) -> Result<(), Objection> {
        let is_overruled = all.iter().any(|other| tally.is_overruled_by(other));
        if tally.count(Verdict::Agrees) == 0 || !tally.is_agreed() || is_overruled {
            return Err(Objection::Disagreement);
        }
        // A narrow rule that few sites happen to share must not slip past a general disagreement.
        if self.is_exception(tally, all) {
            return Err(Objection::Disagreement);
        }
        if !self.has_enough_sites(tally) {
            return Err(Objection::TooFew);
        }
        check::fits(self.evidence, self.driver, place, &tally.rule, found).map_err(Objection::Unfit)
    }

    /// Whether the rule rests on one file, while most sites like the driver's went another way.
    fn is_exception(&self, tally: &Tally, all: &[&Tally]) -> bool {
        let alike = |&site: &usize| {
            all.iter().any(|other| {
                matches!(
                    other.verdicts[site],
                    Some(Verdict::Agrees | Verdict::Differs)
                )
            })
        };
        let alike = (0..self.sites.len()).filter(alike).count();
        self.agreeing_files(tally) < 2 && tally.count(Verdict::Agrees) * 100 < AGREEMENT * alike
    }

    fn agreeing(&self, tally: &Tally) -> impl Iterator<Item = &&'a Site<'a>> {
        let sites = self.sites.iter().zip(&tally.verdicts);
        sites
            .filter(|(_, verdict)| **verdict == Some(Verdict::Agrees))
            .map(|(site, _)| site)
    }

    fn agreeing_files(&self, tally: &Tally) -> usize {
        self.agreeing(tally)
            .map(|site| &site.example.path)
            .collect::<HashSet<_>>()
            .len()
    }

    /// A new value needs several authors' word, and a hole must have been seen to vary.
    fn has_enough_sites(&self, tally: &Tally) -> bool {
        let rule = &tally.rule;
        let brings_value = rule
            .new_values()
            .any(|piece| matches!(piece, Piece::Word(word) if !is_null(word)));
        let seen: Vec<_> = self
            .agreeing(tally)
            .filter_map(|site| site.variety(rule))
            .collect();
        let Some((first_dropped, first_rest)) = seen.first() else {
            return false;
        };
        let dropped_vary = (0..first_dropped.len()).all(|hole| {
            seen.iter()
                .any(|(dropped, _)| dropped[hole] != first_dropped[hole])
        });
        let rest_varies = seen.iter().any(|(_, rest)| rest != first_rest);
        seen.len() >= self.least
            && (!brings_value || self.agreeing_files(tally) >= 2)
            && (dropped_vary || self.has_nowhere_to_go(rule))
            && (rest_varies || !rule.before.contains(&Piece::Rest))
    }

    /// Whether the rule drops only what the API itself dropped: a parameter or a member.
    fn has_nowhere_to_go(&self, rule: &Rule) -> bool {
        let only_drops = rule.after.iter().all(|piece| rule.before.contains(piece));
        let is_same_function = rule.anchor == 0 && rule.after.first() == rule.before.first();
        !self.evidence.backport
            && only_drops
            && (is_same_function
                || rule.deletes() && (self.evidence.is_member() || rule.anchor == 0))
    }
}
