//! Which fixes the examples show, and how widely each is agreed on.

use prequel_fix::likeness;
use prequel_reduce::Kind;
use rustc_hash::FxHashMap;

use super::edit::{Term, TermKind};
use super::{Example, Search, score};
use crate::Result;
use crate::findings::is_signature_change;
use crate::timeline::Subject;

/// Only this many of the most gained names are checked against the headers.
const CONTENDERS: usize = 8;

/// What an example does about the issue.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Approach {
    Uses(Term),
    Deletes,
    /// It edits the code in place, and brings in no name that others do.
    Adapts,
}

pub struct Consensus {
    /// The kernel's names that examples gain, strongest first.
    contenders: Vec<Term>,
    /// The name is still there, so adapting its use is the direct fix.
    name_stays: bool,
    /// For each approach, its share of the weight and its number of examples.
    support: FxHashMap<Approach, (f64, usize)>,
}

impl Consensus {
    pub fn of(search: &Search, examples: &[Example]) -> Result<Self> {
        let weights = weights(search, examples);
        let mut consensus = Self {
            contenders: contenders(search, examples, &weights)?,
            name_stays: is_signature_change(search.issue.kind),
            support: FxHashMap::default(),
        };
        let total: f64 = weights.iter().sum();
        for (example, weight) in examples.iter().zip(&weights) {
            let (share, count) = consensus
                .support
                .entry(consensus.approach(example))
                .or_default();
            *share += weight / total;
            *count += 1;
        }
        Ok(consensus)
    }

    pub fn approach(&self, example: &Example) -> Approach {
        if self.name_stays && !example.drops_the_call() {
            return Approach::Adapts;
        }
        match self
            .contenders
            .iter()
            .find(|term| example.edit.gained.contains(term))
        {
            Some(term) => Approach::Uses(term.clone()),
            None if example.edit.only_deletes || self.name_stays => Approach::Deletes,
            None => Approach::Adapts,
        }
    }

    /// From 0 to 1, where the approach that a user should take first has 1. Putting something in
    /// the name's place teaches more than deleting its use.
    pub fn agreement(&self, approach: &Approach) -> f64 {
        let worth = |approach: &Approach| match approach {
            Approach::Uses(_) => self.share(approach),
            Approach::Adapts if self.name_stays => 1.0 + self.share(approach),
            Approach::Adapts => 0.7 * self.share(approach),
            Approach::Deletes => 0.4 * self.share(approach),
        };
        worth(approach)
            / self
                .support
                .keys()
                .map(worth)
                .fold(f64::MIN_POSITIVE, f64::max)
    }

    fn share(&self, approach: &Approach) -> f64 {
        self.support.get(approach).map_or(0.0, |(share, _)| *share)
    }

    pub fn count(&self, approach: &Approach) -> usize {
        self.support.get(approach).map_or(0, |(_, count)| *count)
    }
}

/// A tight edit made for the API change says most. One commit's hundred files do not count a hundredfold.
fn weights(search: &Search, examples: &[Example]) -> Vec<f64> {
    let mut files: FxHashMap<_, f64> = FxHashMap::default();
    for example in examples {
        *files.entry(example.commit.number).or_default() += 1.0;
    }
    let weight = |example: &Example| {
        let tightness = 1.0 / (1.0 + example.edit.lines as f64 / 8.0);
        // In a backport, a deletion is only a new use of the API, and those outnumber conversions.
        let is_new_use = example.edit.only_deletes && search.context.is_backport();
        tightness
            * score::trust(search, example)
            * (0.2 + search.nearness(&example.commit))
            * if is_new_use { 0.2 } else { 1.0 }
            / files[&example.commit.number].sqrt()
    };
    examples.iter().map(weight).collect()
}

fn contenders(search: &Search, examples: &[Example], weights: &[f64]) -> Result<Vec<Term>> {
    let symbol = search.issue.symbol.as_deref().unwrap_or_default();
    let mut votes: FxHashMap<&Term, f64> = FxHashMap::default();
    // The values that callers pass to a changed signature are their own, and no successor.
    let replaces = |(example, _): &(&Example, _)| {
        !is_signature_change(search.issue.kind) || example.drops_the_call()
    };
    for (example, weight) in examples.iter().zip(weights).filter(replaces) {
        for term in example
            .edit
            .gained
            .iter()
            .filter(|term| term.name != symbol)
        {
            *votes.entry(term).or_default() += weight;
        }
    }
    // Where several names come in together, the one most like the old name is its successor.
    let strength = |(term, votes): (&Term, f64)| {
        (
            votes * fitness(search.issue.kind, term.role) * (1.0 + likeness(symbol, &term.name)),
            term.clone(),
        )
    };
    let mut ranked: Vec<_> = votes
        .into_iter()
        .map(strength)
        .filter(|(strength, _)| *strength > 0.0)
        .collect();
    ranked.sort_by(|left, right| right.0.total_cmp(&left.0).then(left.1.cmp(&right.1)));
    let mut contenders = Vec::new();
    for (_, term) in ranked.into_iter().take(CONTENDERS) {
        if is_of_the_api(search, &term)? {
            contenders.push(term);
        }
    }
    Ok(contenders)
}

/// How well a name in this role could stand in for the name of an issue of this kind.
fn fitness(kind: Kind, role: TermKind) -> f64 {
    use Kind::*;
    match (kind, role) {
        (MissingHeader, TermKind::Header) => 1.0,
        (MissingHeader | MissingInclude | Redefinition | CallbackType, _)
        | (_, TermKind::Header) => 0.0,
        (UnknownField | UnknownMember, TermKind::Member)
        | (UnknownIdentifier, TermKind::Constant)
        | (UnknownType | IncompleteType, TermKind::Type) => 1.0,
        (UnknownField | UnknownIdentifier | UnknownType | IncompleteType, _) => 0.5,
        (_, TermKind::Call) => 1.0,
        _ => 0.4,
    }
}

/// A driver's own helper or variable is no answer for another driver.
fn is_of_the_api(search: &Search, term: &Term) -> Result<bool> {
    let context = search.context;
    let subject = match term.role {
        TermKind::Header => return Ok(true),
        TermKind::Member if search.issue.container.is_none() => return Ok(true),
        TermKind::Member => Subject::Member {
            container: search.issue.container.clone(),
            name: term.name.clone(),
        },
        _ => Subject::Name(term.name.clone()),
    };
    // A name from a middle step is in neither version.
    Ok(!context.declared(context.target, &subject)?.is_empty()
        || !crate::timeline::events(context, &subject)?.is_empty())
}
