//! Proposes rules that would explain one sighting. Replaying them on the others picks the good ones.
//!
//! Code that both sides share becomes a hole. New code must be the kernel's own names, come from
//! another clause that the author changed, or be a value of a type that the new call asks for.

use std::ops::Range;

use prequel_syntax::types::local_declaration;

use super::lesson::Lesson;
use super::sighting::Sighting;
use crate::code::signature::Signature;
use crate::code::{tokens, typing};
use crate::migration::Api;
use crate::pattern::clause;
use crate::pattern::rule::{Linked, Rule};
use crate::pattern::term::{Shape, Term};

/// How many terms above the use a rule may start.
const WIDEST: usize = 3;

/// A constant such as `NULL` says nothing of where it went, so each reading is proposed.
#[derive(Clone, Copy)]
struct Reading {
    /// Equal constants are paired from the last, and not from the first.
    from_end: bool,
    /// A dropped constant stands for any value.
    drops_any: bool,
}

pub fn rules(lesson: &Lesson, sighting: &Sighting) -> Vec<Rule> {
    let path = sighting.path();
    let mut extents: Vec<(usize, Option<&Term>)> = Vec::new();
    match sighting.parting() {
        None => extents.extend((path.len() <= WIDEST).then_some((0, None))),
        Some((depth, after)) => {
            extents.extend((path.len() - depth < WIDEST).then_some((depth - 1, Some(after))));
            let inner = likest_part(path[path.len() - 1], after).filter(|_| depth < path.len());
            extents.extend(inner.map(|inner| (path.len() - 1, Some(inner))));
            extents
                .extend(changed_assignment(sighting, &path).map(|new| (path.len() - 2, Some(new))));
        }
    }
    let mut found = Vec::new();
    for (top, after) in extents {
        for (from_end, drops_any) in [(false, false), (true, false), (false, true), (true, true)] {
            let sketch = Sketch::new(
                lesson,
                sighting,
                Reading {
                    from_end,
                    drops_any,
                },
            );
            let rule = sketch
                .rule(&path[top..], after)
                .filter(|rule| !found.contains(rule));
            found.extend(rule);
        }
    }
    found
}

/// The new form of an assignment to the API, if its value changed with it.
fn changed_assignment<'s>(sighting: &'s Sighting, path: &[&Term]) -> Option<&'s Term> {
    let ([old, used], Some(new)) = (path, &sighting.partner) else {
        return None;
    };
    (old.is_assignment()
        && new.is_assignment()
        && std::ptr::eq(&old.kids[0], *used)
        && !old.kids[2].is_same(&new.kids[2]))
    .then_some(new)
}

/// Where the code around a use changed too, the call that took over most of its operands.
fn likest_part<'t>(used: &Term, after: &'t Term) -> Option<&'t Term> {
    let shared = |part: &Term| {
        operands_of(used)
            .iter()
            .filter(|operand| part.kids.iter().any(|kid| kid.contains(operand)))
            .count()
    };
    let calls = after
        .all()
        .into_iter()
        .filter(|part| matches!(part.shape, Shape::Call | Shape::Member));
    calls
        .filter(|part| shared(part) > 0)
        .max_by_key(|part| (shared(part), usize::MAX - part.key.len()))
}

fn operands_of(term: &Term) -> Vec<&Term> {
    let kids = term.kids.iter().skip(usize::from(
        term.shape == Shape::Call && term.kids[0].kids.is_empty(),
    ));
    kids.filter(|kid| kid.shape != Shape::Mark).collect()
}

/// A rule in the making: which code of each side has become which hole.
struct Sketch<'s> {
    lesson: &'s Lesson<'s>,
    sighting: &'s Sighting,
    reading: Reading,
    before: Vec<(&'s Term, String)>,
    after: Vec<(&'s Term, String)>,
    rule: Rule,
    count: u8,
}

impl<'s> Sketch<'s> {
    fn new(lesson: &'s Lesson<'s>, sighting: &'s Sighting, reading: Reading) -> Self {
        Self {
            lesson,
            sighting,
            reading,
            before: Vec::new(),
            after: Vec::new(),
            rule: Rule::default(),
            count: 0,
        }
    }

    fn rule(mut self, path: &[&'s Term], after: Option<&'s Term>) -> Option<Rule> {
        let (top, sighting) = (path[0], self.sighting);
        let is_on_path = |term: &Term| path.iter().any(|own| std::ptr::eq(*own, term));
        let mut operands: Vec<&Term> = path.iter().flat_map(|term| operands_of(term)).collect();
        operands.retain(|operand| !is_on_path(operand));
        operands.sort_by_key(|operand| operand.range.start);
        let dropped = self.share(&operands, after);
        let is_statement = clause::statement_of(sighting.before.node(top.node)).is_some();
        if let Some(after) = after {
            self.take_from_other_clauses(after);
            self.take_from_scope(after)?;
        }
        let mut write = after.map_or(String::new(), |after| self.new_text(after));
        let mut end = if after.is_none() && top.shape != Shape::Initializer {
            ";"
        } else {
            ""
        };
        for value in dropped
            .into_iter()
            .filter(|value| sighting.uses_elsewhere(value))
        {
            if let Some(added) = self.give_to_other_clause(value)? {
                let is_first = after.is_some_and(|after| added.range.start < after.range.start);
                let mut statements = [write, self.new_text(added)];
                statements.rotate_left(usize::from(is_first));
                write = statements
                    .iter()
                    .filter(|code| !code.is_empty())
                    .cloned()
                    .collect::<Vec<_>>()
                    .join("; ");
                end = ";";
            }
        }
        // An assignment of the API's result to a variable went with that variable's other uses.
        let loses_result = after.is_none()
            && top.is_assignment()
            && path.len() > 1
            && std::ptr::eq(path[1], &top.kids[2])
            && !path[path.len() - 1].kids.is_empty();
        if !end.is_empty() && !is_statement || top.shape == Shape::Mark || loses_result {
            return None;
        }
        let find = self.old_text(top);
        self.rule.find = find + end;
        self.rule.write = if write.is_empty() { write } else { write + end };
        (self.rule.find != self.rule.write || !self.rule.with.is_empty()).then_some(self.rule)
    }

    fn fresh(&mut self) -> String {
        self.count += 1;
        match self.count {
            ..=26 => format!("${}", char::from(b'a' + self.count - 1)),
            count => format!("$v{count}"),
        }
    }

    fn is_constant(&self, term: &Term) -> bool {
        let is_kernels = |name: &str| {
            name.len() > 2
                && !name.contains(char::is_lowercase)
                && Api::named(name).is_in(self.lesson.old)
        };
        let is_global = |word: &Term| {
            word.shape == Shape::Word
                && word.key.contains('_')
                && local_declaration(self.sighting.before.node(word.node)).is_none()
                && Api::Name(word.key.clone()).is_in(self.lesson.old)
        };
        term.is_literal()
            || term.shape == Shape::Word && is_kernels(&term.key)
            || term.operator() == Some("&") && is_global(&term.kids[1])
    }

    fn is_taken(&self, term: &Term) -> bool {
        self.after.iter().any(|(own, _)| {
            covers(&own.range, &term.range)
                && !(term.is_implied && !own.is_implied && own.range == term.range)
        })
    }

    /// Makes holes of what the operands share with the new code. Gives the operands that it drops.
    fn share(&mut self, operands: &[&'s Term], after: Option<&'s Term>) -> Vec<&'s Term> {
        let parts: Vec<&Term> = after.map_or(Vec::new(), Term::all);
        let mut leaves: Vec<&Term> = Vec::new();
        let mut pending: Vec<&Term> = operands.iter().rev().copied().collect();
        while let Some(operand) = pending.pop() {
            let is_in_after = |term: &Term| {
                parts
                    .iter()
                    .any(|part| part.is_same(term) || part.key == format!("\"{}\"", term.key))
            };
            let has_shared_part = || {
                operands_of(operand)
                    .iter()
                    .flat_map(|kid| kid.all())
                    .any(|part| {
                        part.shape != Shape::Mark
                            && !self.is_constant(part)
                            && is_in_after(part)
                            && !operands.iter().any(|other| other.is_same(part))
                    })
            };
            match !is_in_after(operand) && has_shared_part() {
                true => pending.extend(operands_of(operand).into_iter().rev()),
                false => leaves.push(operand),
            }
        }
        let names: Vec<String> = leaves.iter().map(|_| self.fresh()).collect();
        let mut order: Vec<usize> = (0..leaves.len()).collect();
        order.sort_by_key(|&at| std::cmp::Reverse(leaves[at].key.len()));
        let mut dropped = Vec::new();
        for at in order {
            let (operand, quoted) = (leaves[at], format!("\"{}\"", leaves[at].key));
            let twins: Vec<usize> = (0..leaves.len())
                .filter(|&other| leaves[other].is_same(operand))
                .collect();
            if twins[0] != at {
                continue;
            }
            let mut places: Vec<&Term> = parts
                .iter()
                .copied()
                .filter(|part| part.is_same(operand) || part.key == quoted)
                .collect();
            places.retain(|place| !self.is_taken(place) && !is_callee(place, &parts));
            let is_constant = self.is_constant(operand);
            let (mut twins, is_paired) = (twins, is_constant || places.len() == 1);
            if self.reading.from_end {
                twins.reverse();
                places.reverse();
            }
            for (position, &twin) in twins.iter().enumerate() {
                let own: Vec<&Term> = match is_paired || places.len() == twins.len() {
                    true => places.get(position).copied().into_iter().collect(),
                    false => places.clone(),
                };
                let name = if own.len() > 1 {
                    &names[twins[0]]
                } else {
                    &names[twin]
                };
                if !own.is_empty() || !is_constant || self.reading.drops_any {
                    self.before.push((leaves[twin], name.clone()));
                }
                dropped.extend(places.is_empty().then_some(leaves[twin]));
                for place in own {
                    self.after.push((
                        place,
                        if place.key == quoted {
                            format!("\"{name}\"")
                        } else {
                            name.clone()
                        },
                    ));
                }
            }
        }
        dropped
    }

    /// Gives the known holes their names in another clause. Tells whether there were any.
    fn reuse_holes(&mut self, clause: &'s Term, is_before: bool) -> bool {
        let mut pending = vec![clause];
        let mut found = Vec::new();
        while let Some(term) = pending.pop() {
            match self
                .before
                .iter()
                .find(|(own, _)| own.is_same(term) && !own.is_literal())
            {
                Some((_, name)) => found.push((term, name.clone())),
                None => pending.extend(operands_of(term)),
            }
        }
        let has_any = !found.is_empty();
        if is_before {
            &mut self.before
        } else {
            &mut self.after
        }
        .extend(found);
        has_any
    }

    /// A new argument may be the value of an assignment that went, or an argument that another call
    /// lost.
    fn take_from_other_clauses(&mut self, after: &'s Term) {
        for (old, new) in &self.sighting.others {
            let Some(old) = old else {
                continue;
            };
            let is_deleted_setter =
                new.is_none() && old.operator() == Some("=") && old.kids[0].shape == Shape::Member;
            let values: Vec<&Term> = match new {
                None if is_deleted_setter => vec![&old.kids[2]],
                Some(new) if old.callee().is_some() && old.callee() == new.callee() => {
                    operands_of(old)
                        .into_iter()
                        .filter(|own| !new.contains(own))
                        .collect()
                }
                None if old
                    .callee()
                    .is_some_and(|name| Api::named(name).is_in(self.lesson.old)) =>
                {
                    operands_of(old)
                }
                _ => continue,
            };
            let wanted = |value: &Term| {
                let mut arguments = after
                    .all()
                    .into_iter()
                    .filter(|own| own.shape == Shape::Call)
                    .flat_map(operands_of);
                arguments.find(|own| {
                    own.is_same(value)
                        && !self.is_taken(own)
                        && (is_deleted_setter || !own.is_literal())
                })
            };
            let Some((value, place)) = values
                .into_iter()
                .find_map(|value| Some((value, wanted(value)?)))
            else {
                continue;
            };
            let known = self.before.len();
            if !self.reuse_holes(old, true) {
                continue;
            }
            let name = self.fresh();
            self.before.truncate(known);
            self.before.push((value, name.clone()));
            self.after.push((place, name));
            self.link(old, new.as_ref());
        }
    }

    /// Adds the edit of another clause. Its operands that have no hole yet get one.
    fn link(&mut self, old: &'s Term, new: Option<&'s Term>) {
        self.reuse_holes(old, true);
        for operand in operands_of(old)
            .into_iter()
            .filter(|_| old.shape == Shape::Call)
        {
            if !self
                .before
                .iter()
                .any(|(own, _)| covers(&operand.range, &own.range))
            {
                let name = self.fresh();
                self.before.push((operand, name.clone()));
                let place = new
                    .into_iter()
                    .flat_map(operands_of)
                    .find(|own| own.is_same(operand) && !self.is_taken(own));
                self.after.extend(place.map(|place| (place, name)));
            }
        }
        new.into_iter()
            .for_each(|new| _ = self.reuse_holes(new, false));
        let find = self.old_text(old) + if new.is_none() { ";" } else { "" };
        let write = new.map_or(String::new(), |new| self.new_text(new));
        self.rule.with.push(Linked { find, write });
    }

    /// A dropped value went to another call, or to a new statement, which is then given back.
    /// `None` if that cannot be said in a rule.
    fn give_to_other_clause(&mut self, value: &'s Term) -> Option<Option<&'s Term>> {
        let gains = |(old, new): &&'s super::sighting::Pair| {
            new.as_ref().is_some_and(|new| new.contains(value))
                && !old.as_ref().is_some_and(|old| old.contains(value))
        };
        let (old, new) = self.sighting.others.iter().find(gains)?;
        let new = new.as_ref()?;
        match old {
            Some(old) if old.callee().is_some() => self.link(old, Some(new)),
            Some(_) => return None,
            None => {
                clause::statement_of(self.sighting.after.node(new.node))?;
                self.reuse_holes(new, false);
            }
        }
        self.free_words(new)
            .is_empty()
            .then_some(old.is_none().then_some(new))
    }

    /// The names in new code that are neither holes nor the kernel's.
    fn free_words(&self, after: &'s Term) -> Vec<&'s Term> {
        let is_free = |word: &&Term| {
            word.shape == Shape::Word
                && !word.is_literal()
                && !self.is_taken(word)
                && (local_declaration(self.sighting.after.node(word.node)).is_some()
                    || !Api::Name(word.key.clone()).is_in(self.lesson.new))
        };
        after.all().into_iter().filter(is_free).collect()
    }

    /// An argument that is the driver's own becomes a hole of the parameter's type.
    fn take_from_scope(&mut self, after: &'s Term) -> Option<()> {
        while let Some(word) = self.free_words(after).first() {
            let path = after.path_to(word.range.start);
            let at = path
                .iter()
                .rposition(|term| term.shape == Shape::Call && term.kids[0].range != word.range)?;
            let (call, argument) = (path[at], path[at + 1]);
            let position = operands_of(call)
                .iter()
                .position(|own| std::ptr::eq(*own, argument))?;
            let signature = Signature::of(&Api::Name(call.callee()?.to_owned()), self.lesson.new)?;
            let ty = &signature.parameters.get(position)?.ty;
            typing::tag_behind(ty)?;
            if self
                .after
                .iter()
                .any(|(own, _)| covers(&argument.range, &own.range))
            {
                return None;
            }
            let name = self.fresh();
            self.rule.types.insert(name.clone(), ty.to_string());
            self.after.push((argument, name));
        }
        Some(())
    }

    /// How many designators come before the API's own, as `.a` does in `.a.b = v`.
    fn outer_designators(&self) -> usize {
        let name = self.sighting.name().range().start;
        let all = designators(&self.sighting.clause);
        let own = all.iter().position(|own| own.range.contains(&name));
        own.unwrap_or(all.len())
    }

    fn old_text(&self, term: &Term) -> String {
        let source = &self.lesson.examples[self.sighting.example].before;
        spell(term, source, &self.before, self.outer_designators())
    }

    fn new_text(&self, term: &Term) -> String {
        let source = &self.lesson.examples[self.sighting.example].after;
        spell(term, source, &self.after, self.outer_designators())
    }
}

fn designators(term: &Term) -> Vec<&Term> {
    let is_designator = |kid: &&Term| term.shape == Shape::Initializer && kid.shape == Shape::Mark;
    term.kids.iter().filter(is_designator).collect()
}

fn covers(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

fn is_callee(term: &Term, parts: &[&Term]) -> bool {
    parts
        .iter()
        .any(|part| part.shape == Shape::Call && std::ptr::eq(&part.kids[0], term))
}

/// The term's code with its holes. An initialiser loses its first `outer` designators.
fn spell(term: &Term, source: &[u8], holes: &[(&Term, String)], outer: usize) -> String {
    let hole = |term: &Term| {
        holes
            .iter()
            .find(|(own, _)| std::ptr::eq(*own, term))
            .map(|(_, name)| name)
    };
    let all = designators(term);
    let own = all.get(outer).or(all.last());
    let (mut code, mut done) = (
        Vec::new(),
        own.map_or(term.range.start, |own| own.range.start),
    );
    let mut pending = vec![term];
    while let Some(part) = pending.pop() {
        let object = part
            .kids
            .first()
            .filter(|base| part.shape == Shape::Member && base.is_implied);
        let replaced = match (hole(part), object.and_then(hole)) {
            (Some(name), _) => Some((part.range.clone(), name.clone())),
            (_, Some(name)) => Some((
                part.range.start..part.kids[1].range.start,
                format!("{name}->"),
            )),
            _ => None,
        };
        match replaced {
            Some((range, text)) if range.start >= done => {
                code.extend(&source[done..range.start]);
                code.extend(text.bytes());
                done = range.end;
            }
            _ => pending.extend(part.kids.iter().rev()),
        }
    }
    code.extend(&source[done..term.range.end.max(done)]);
    tokens::one_line(&code)
}
