//! A rewrite rule, and how it is matched at one use of an API.

use std::collections::BTreeMap;

use prequel_syntax::{Node, Type};
use serde::{Deserialize, Serialize};

use super::term::{Shape, Term};
use super::{Bindings, Pattern, clause, holes_in};
use crate::code::function::Function;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub find: String,
    /// Empty to delete a statement or an initialiser.
    pub write: String,
    /// The rule holds only where the value is tested for truth.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_condition: bool,
    /// The kernel has no more use for the function that the rule drops, so the driver's may go unused.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub needless: bool,
    /// What a person should look at wherever the rule is used.
    pub check: Option<String>,
    /// The types of holes. A hole that nothing binds takes the one variable of its type in scope.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub types: BTreeMap<String, String>,
    /// Edits elsewhere in the same function, which share the holes. Each must match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub with: Vec<Linked>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Linked {
    pub find: String,
    pub write: String,
}

/// A rule's match at one use: the code that each of its edits replaces, and the bindings.
pub(crate) struct Match {
    pub terms: Vec<Term>,
    pub bindings: Bindings,
}

/// A rule with its patterns parsed.
pub(crate) struct Compiled {
    pub rule: Rule,
    patterns: Vec<Pattern>,
}

impl Rule {
    pub fn new(find: impl Into<String>, write: impl Into<String>) -> Self {
        Self {
            find: find.into(),
            write: write.into(),
            ..Self::default()
        }
    }

    pub(crate) fn checked(&self, check: String) -> Self {
        Self {
            check: Some(check),
            ..self.clone()
        }
    }

    /// The same rule, for where the value is not used.
    pub(crate) fn as_statement(&self) -> Self {
        Self {
            find: format!("{};", self.find),
            write: format!("{};", self.write),
            ..self.clone()
        }
    }

    /// What each edit finds and writes, the main one first.
    pub fn edits(&self) -> Vec<(&str, &str)> {
        let linked = self
            .with
            .iter()
            .map(|linked| (&*linked.find, &*linked.write));
        [(&*self.find, &*self.write)]
            .into_iter()
            .chain(linked)
            .collect()
    }

    pub(crate) fn compile(&self) -> Result<Compiled, String> {
        let edits = self.edits();
        let bound: Vec<String> = edits.iter().flat_map(|(find, _)| holes_in(find)).collect();
        let mut written = edits.iter().flat_map(|(_, write)| holes_in(write));
        if let Some(hole) =
            written.find(|hole| !bound.contains(hole) && !self.types.contains_key(hole))
        {
            return Err(format!("nothing gives `{hole}` a value"));
        }
        if let Some(bad) = self.types.values().find(|text| Type::parse(text).is_none()) {
            return Err(format!("`{bad}` is not a type"));
        }
        Ok(Compiled {
            rule: self.clone(),
            patterns: edits
                .iter()
                .map(|(find, _)| Pattern::parse(find))
                .collect::<Result<_, _>>()?,
        })
    }

    /// The holes whose code is thrown away.
    pub fn dropped_holes(&self) -> Vec<String> {
        let edits = self.edits();
        let written: Vec<String> = edits
            .iter()
            .flat_map(|(_, write)| holes_in(write))
            .collect();
        let found = edits.iter().flat_map(|(find, _)| holes_in(find));
        found.filter(|hole| !written.contains(hole)).collect()
    }
}

impl Compiled {
    /// Matches the code around a use of the API, whose clause is `around`.
    pub fn at(&self, name: Node<'_>, around: &Term) -> Option<Match> {
        let (tree, main) = (name.tree(), &self.patterns[0]);
        let mut outwards = around.path_to(name.range().start).into_iter().rev();
        let mut found = outwards.find_map(|term| {
            let node = tree.node(term.node);
            let is_in_place = (!main.is_statement || is_statement(node))
                && (!self.rule.in_condition || clause::is_condition(node));
            let term = (is_in_place && !term.is_implied).then(|| from_designator(term, name))?;
            let bindings = main.matches(&term, &Bindings::new())?;
            // The name must be the pattern's own word, and not a part of what a hole took.
            let mut taken = bindings.values().flatten();
            let is_own = taken.all(|taken| !taken.range.contains(&name.range().start));
            is_own.then(|| Match {
                terms: vec![term],
                bindings,
            })
        })?;
        for pattern in &self.patterns[1..] {
            let (term, bindings) = linked_match(pattern, name, &found.bindings)?;
            found.terms.push(term);
            found.bindings = bindings;
        }
        Some(found)
    }

    /// Says why [`Self::at`] finds nothing, for whoever wrote the rule.
    pub fn why_not(&self, name: Node<'_>, around: &Term) -> String {
        let (main, path) = (&self.patterns[0], around.path_to(name.range().start));
        let mut outwards = path.iter().rev().map(|term| from_designator(term, name));
        let mut matched = outwards.clone().filter_map(|term| {
            Some((
                name.tree().node(term.node),
                main.matches(&term, &Bindings::new())?,
            ))
        });
        let why = match matched.next() {
            None => {
                let nearest = outwards.find(|term| term.shape == main.term.shape);
                main.difference(nearest.as_ref().unwrap_or(around), name.tree())
            }
            Some((node, _)) if main.is_statement && !is_statement(node) => {
                "ends in `;`, and here the value is used".to_owned()
            }
            Some((node, _)) if self.rule.in_condition && !clause::is_condition(node) => {
                "is for a condition, and this is none".to_owned()
            }
            Some((_, known)) => {
                let mut linked = self.patterns[1..].iter().zip(&self.rule.with);
                match linked.find(|(it, _)| linked_match(it, name, &known).is_none()) {
                    Some((_, lost)) => format!("finds no `{}` beside it", lost.find),
                    None => "has a hole where the API's own name must stand".to_owned(),
                }
            }
        };
        format!("`{}` {why}", self.rule.find)
    }
}

fn is_statement(node: Node<'_>) -> bool {
    clause::statement_of(node).is_some()
}

/// In `.a.b = v`, a rule about `b` sees `.b = v`.
fn from_designator(term: &Term, name: Node<'_>) -> Term {
    let mut term = term.clone();
    let own = term
        .kids
        .iter()
        .position(|kid| kid.range.contains(&name.range().start));
    if let (Shape::Initializer, Some(own)) =
        (term.shape, own.filter(|own| own + 1 < term.kids.len()))
    {
        term.kids.drain(..own);
        term.range.start = term.kids[0].range.start;
    }
    term
}

/// The nearest other code that a linked edit matches. A statement must be in the same block, so
/// that both run or neither does.
fn linked_match(pattern: &Pattern, name: Node<'_>, known: &Bindings) -> Option<(Term, Bindings)> {
    let own = clause::around(name);
    let block = |node: Node<'_>| {
        let statement = clause::statement_of(node).filter(|own| !clause::is_controlled(*own));
        statement.and_then(Node::parent).map(Node::id)
    };
    let mut others = clause::all(Function::around(name)?.body?);
    others.retain(|other| {
        *other != own
            && (!pattern.is_statement || block(*other).is_some() && block(*other) == block(own))
    });
    others.sort_by_key(|other| other.range().start.abs_diff(own.range().start));
    others.into_iter().find_map(|other| {
        let whole = Term::of(other);
        let mut parts =
            whole
                .all()
                .into_iter()
                .take(if pattern.is_statement { 1 } else { usize::MAX });
        parts.find_map(|part| Some((part.clone(), pattern.matches(part, known)?)))
    })
}
