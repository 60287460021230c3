//! Pairs each use of an API in an example with what its author made of it.
//!
//! Uses that say nothing are dropped here: those that did not change, those in code that was
//! deleted or rewritten whole, and those of another struct's member.

use std::sync::Arc;

use prequel_syntax::types::{Definitions, Scope};
use prequel_syntax::{Item, ItemKind, Node, Tree, declarations};
use rayon::prelude::*;

use super::lesson::{Example, Lesson, by_frequency, cite};
use crate::code::source::Source;
use crate::code::{tokens, uses};
use crate::migration::{Api, Observed};
use crate::pattern::clause;
use crate::pattern::term::{Shape, Term};

/// One file's hundred uses must not outvote other authors.
const MOST_IN_A_FILE: usize = 12;
/// Two clauses that share less than this part of their words are not the same clause.
const LEAST_LIKENESS: f64 = 0.3;
/// Beyond this many pairs of clauses, the code was rewritten.
const MOST_PAIRS: usize = 2500;

/// A clause before and after. One side is missing if it was added or deleted.
pub type Pair = (Option<Term>, Option<Term>);

pub struct Sighting {
    /// A position in the study's examples.
    pub example: usize,
    pub before: Arc<Tree>,
    pub after: Arc<Tree>,
    /// The node of the API's name in `before`.
    pub name: u32,
    pub clause: Term,
    /// `None` if the clause was deleted, with nothing in its place.
    pub partner: Option<Term>,
    /// The other changes in the same function or definition.
    pub others: Vec<Pair>,
}

impl Sighting {
    pub fn name(&self) -> Node<'_> {
        self.before.node(self.name)
    }

    /// The terms from the clause down to the smallest that is a whole use of the API.
    pub fn path(&self) -> Vec<&Term> {
        let mut path = self.clause.path_to(self.name().range().start);
        if let [.., outer, last] = path[..]
            && (last.shape == Shape::Mark
                && matches!(outer.shape, Shape::Member | Shape::Initializer)
                || outer.shape == Shape::Call && std::ptr::eq(&outer.kids[0], last))
        {
            path.pop();
        }
        path
    }

    /// Walks down both clauses while they have the same form. Gives how many terms of
    /// [`Self::path`] lead to where they part, and the partner's term there.
    pub fn parting(&self) -> Option<(usize, &Term)> {
        let (path, mut after) = (self.path(), self.partner.as_ref()?);
        for (depth, pair) in path.windows(2).enumerate() {
            let (outer, inner) = (pair[0], pair[1]);
            let at = outer.kids.iter().position(|kid| std::ptr::eq(kid, inner))?;
            let marks = |term: &Term| {
                term.kids
                    .iter()
                    .enumerate()
                    .filter(|(own, kid)| kid.shape == Shape::Mark && *own != at)
                    .map(|(_, kid)| kid.key.clone())
                    .collect::<Vec<_>>()
            };
            let has_same_form = outer.shape == after.shape
                && outer.kids.len() == after.kids.len()
                && (at == 0 || outer.callee() == after.callee())
                && marks(outer) == marks(after)
                && !outer.kids.iter().any(|kid| kid.is_same(after));
            if !has_same_form {
                return Some((depth + 1, after));
            }
            after = &after.kids[at];
        }
        Some((path.len(), after))
    }

    /// The one name that stands where the API's did, with the same tokens on either side.
    pub fn renamed(&self) -> Option<String> {
        let leaves = |tree: &'_ Tree, term: &Term| {
            tree.node(term.node)
                .leaves()
                .map(|leaf| (leaf.id(), tokens::string(leaf.text())))
                .collect::<Vec<_>>()
        };
        let (old, new) = (
            leaves(&self.before, &self.clause),
            leaves(&self.after, self.partner.as_ref()?),
        );
        let at = old.iter().position(|(id, _)| *id == self.name)?;
        let stretches = tokens::align(
            old.iter().map(|(_, text)| text),
            new.iter().map(|(_, text)| text),
        );
        let (_, is) = stretches
            .into_iter()
            .find(|(was, is)| *was == (at..at + 1) && is.len() == 1)?;
        Some(new[is.start].1.clone()).filter(|name| tokens::is_name(name))
    }

    pub fn added(&self) -> impl Iterator<Item = &Term> {
        self.others.iter().filter_map(|(_, after)| after.as_ref())
    }

    pub fn removed(&self) -> impl Iterator<Item = &Term> {
        self.others.iter().filter_map(|(before, _)| before.as_ref())
    }

    /// Whether the author went on to use this value in another clause.
    pub fn uses_elsewhere(&self, value: &Term) -> bool {
        let count = |clauses: &mut dyn Iterator<Item = &Term>| {
            clauses.filter(|clause| clause.contains(value)).count()
        };
        !value.is_literal() && count(&mut self.added()) > count(&mut self.removed())
    }
}

pub fn all(api: &Api, examples: &[Example], kernel: &(dyn Definitions + Sync)) -> Vec<Sighting> {
    if !api.is_code() {
        return Vec::new();
    }
    let each = examples.par_iter().enumerate();
    each.flat_map_iter(|(number, example)| in_example(api, number, example, kernel))
        .collect()
}

fn in_example(
    api: &Api,
    number: usize,
    example: &Example,
    kernel: &dyn Definitions,
) -> Vec<Sighting> {
    let (before, after) = (
        Source::whole("", &example.before),
        Source::whole("", &example.after),
    );
    let definitions = Scope::of_file(&example.before, kernel);
    let mut found = Vec::new();
    for item in before.items_with(api.name()) {
        let Some((name, later)) = same_item(&before, item, &after) else {
            continue;
        };
        if name == api.name() && api.container().is_none() {
            // The file defines the name, so it shows the provider's change and not a user's.
            return Vec::new();
        }
        if before.live()[item.range.clone()] == after.live()[later.range.clone()]
            || found.len() >= MOST_IN_A_FILE
        {
            continue;
        }
        let (old, new) = (Arc::new(before.parse(item)), Arc::new(after.parse(later)));
        let is_meant = |usage: &uses::Use<'_>| {
            usage.is_sure
                || example
                    .lines
                    .iter()
                    .any(|lines| lines.contains(&usage.name.line()))
        };
        let names: Vec<Node<'_>> = uses::of(api, &old, &definitions)
            .into_iter()
            .filter(is_meant)
            .map(|usage| usage.name)
            .collect();
        let changes = if names.is_empty() {
            Vec::new()
        } else {
            changed_clauses(&old, &new)
        };
        for name in names {
            let holds = |change: &Change| {
                change
                    .pair
                    .0
                    .as_ref()
                    .is_some_and(|own| own.range.contains(&name.range().start))
            };
            let Some(at) = changes.iter().position(holds) else {
                continue;
            };
            let Change {
                pair: (Some(clause), partner),
                is_alone,
            } = changes[at].clone()
            else {
                continue;
            };
            if partner.is_some() || is_alone {
                let others = changes.iter().enumerate().filter(|(other, _)| *other != at);
                let others = others.map(|(_, change)| change.pair.clone()).collect();
                found.push(Sighting {
                    example: number,
                    before: old.clone(),
                    after: new.clone(),
                    name: name.id(),
                    clause,
                    partner,
                    others,
                });
            }
        }
    }
    found.truncate(MOST_IN_A_FILE);
    found
}

/// The item's name, and the item of that name afterwards. A macro's call is known by its first
/// argument, or else by the macro.
pub fn same_item<'s>(
    before: &Source,
    item: &Item,
    after: &'s Source,
) -> Option<(String, &'s Item)> {
    let names = |source: &Source, item: &Item| -> Vec<String> {
        let declared = declarations::of_item(source.live(), item).into_iter();
        let mut names: Vec<String> = declared.take(1).map(|own| own.name).collect();
        if item.kind == ItemKind::MacroCall || names.is_empty() {
            let words = prequel_syntax::words::read(source.live(), item.range.clone());
            let open = words.iter().position(|word| word.is("(")).unwrap_or(0);
            let argument = words
                .get(open + 1)
                .map(|word| word.string().replace('"', ""));
            names.extend(argument.filter(|name| tokens::is_name(name)));
        }
        names
    };
    names(before, item).into_iter().find_map(|name| {
        let mut found = tokens::occurrences(after.live(), &name)
            .filter_map(|at| prequel_syntax::items::at(after.items(), at));
        let later =
            found.find(|later| later.kind == item.kind && names(after, later).contains(&name))?;
        drop(found);
        Some((name, later))
    })
}

#[derive(Clone)]
struct Change {
    pair: Pair,
    /// It was deleted with little else, and nothing new took its place.
    is_alone: bool,
}

fn changed_clauses(before: &Tree, after: &Tree) -> Vec<Change> {
    const MOST_DELETED_TOGETHER: usize = 4;
    let terms = |tree: &Tree| {
        clause::all(tree.root())
            .into_iter()
            .map(Term::of)
            .collect::<Vec<_>>()
    };
    let (old, new) = (terms(before), terms(after));
    let mut changes = Vec::new();
    for (was, is) in tokens::align(
        old.iter().map(|term| &term.key),
        new.iter().map(|term| &term.key),
    ) {
        let (was, is) = (&old[was], &new[is]);
        let partners = partners(was, is);
        let left: Vec<&Term> = (0..is.len())
            .filter(|at| !partners.contains(&Some(*at)))
            .map(|at| &is[at])
            .collect();
        let is_alone =
            left.is_empty() && was.len() - is.len().min(was.len()) <= MOST_DELETED_TOGETHER;
        for (own, partner) in was.iter().zip(&partners) {
            // A clause that only moved did not change.
            let has_moved = partner.is_none() && new.iter().any(|other| other.key == own.key);
            let pair = (Some(own.clone()), partner.map(|at| is[at].clone()));
            changes.extend((!has_moved).then_some(Change { pair, is_alone }));
        }
        changes.extend(left.into_iter().map(|own| Change {
            pair: (None, Some(own.clone())),
            is_alone: false,
        }));
    }
    changes
}

/// For each old clause, the new one most like it. The likest pairs are settled first.
fn partners(old: &[Term], new: &[Term]) -> Vec<Option<usize>> {
    let mut partners = vec![None; old.len()];
    if old.len() * new.len() > MOST_PAIRS {
        return partners;
    }
    let parts = |term: &Term| -> Vec<String> {
        let words = term.key.split(|letter: char| !letter.is_alphanumeric());
        words
            .filter(|word| word.len() > 1 || word.starts_with(char::is_alphabetic))
            .map(str::to_owned)
            .collect()
    };
    let (old_parts, new_parts): (Vec<_>, Vec<_>) = (
        old.iter().map(parts).collect(),
        new.iter().map(parts).collect(),
    );
    let mut scored = Vec::new();
    for (from, left) in old_parts.iter().enumerate() {
        for (to, right) in new_parts.iter().enumerate() {
            let mut rest = right.clone();
            let shared = left
                .iter()
                .filter(|word| {
                    rest.iter()
                        .position(|own| own == *word)
                        .map(|at| rest.swap_remove(at))
                        .is_some()
                })
                .count();
            let is_in_place = old.len() == new.len() && from == to;
            let share = 2.0 * shared as f64 / (left.len() + right.len()).max(1) as f64;
            let bonus = if !is_in_place {
                0.0
            } else if old.len() == 1 {
                LEAST_LIKENESS
            } else {
                0.15
            };
            scored.push((share + bonus, from, to));
        }
    }
    scored.sort_by(|left, right| right.0.total_cmp(&left.0));
    for (_, from, to) in scored
        .into_iter()
        .take_while(|(score, ..)| *score >= LEAST_LIKENESS)
    {
        if partners[from].is_none() && !partners.contains(&Some(to)) {
            partners[from] = Some(to);
        }
    }
    partners
}

/// The commonest things that authors did, each with one use that shows it.
pub fn observed(lesson: &Lesson) -> Vec<Observed> {
    const MOST_SHOWN: usize = 3;
    let gained = |sighting: &Sighting| -> Vec<String> {
        let words = sighting
            .parting()
            .into_iter()
            .flat_map(|(_, after)| after.all());
        let new = words.filter(|word| word.kids.is_empty() && !sighting.clause.contains(word));
        new.map(|word| word.key.clone())
            .filter(|key| key.starts_with(char::is_alphanumeric))
            .collect()
    };
    let ways: Vec<_> = lesson
        .sightings
        .iter()
        .map(|own| (own.partner.is_some(), gained(own)))
        .collect();
    let shown = by_frequency(&ways)
        .into_iter()
        .take(MOST_SHOWN)
        .filter_map(|(way, sites)| {
            let alike = lesson
                .sightings
                .iter()
                .zip(&ways)
                .filter(|(_, own)| *own == way)
                .map(|(own, _)| own);
            let first = alike.clone().next()?;
            Some(Observed {
                before: tokens::show(first.before.node(first.clause.node)),
                after: first.partner.as_ref().map_or(String::new(), |own| {
                    tokens::show(first.after.node(own.node))
                }),
                sites,
                commits: cite(alike.map(|own| &lesson.examples[own.example])),
            })
        });
    shown.collect()
}
