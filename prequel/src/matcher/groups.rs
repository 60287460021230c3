//! Matches brackets and the lists inside them.

use std::ops::Range;

use super::search::{Bound, Flow, Search, Then};
use super::shapes::Class;
use super::typing::TypeCheck;
use crate::language::{Body, Element, Entry, Group, Length, Tag, VariableKind};

/// The code's side of a list.
struct List {
    entries: Vec<Range<usize>>,
    close: usize,
    holds: Holds,
}

#[derive(Clone, Copy, PartialEq)]
enum Holds {
    Arguments,
    /// What other parentheses hold: a condition, a cast.
    Operand,
    Parameters,
    Initializers,
}

impl<'a> Search<'a> {
    pub(super) fn group(
        &mut self,
        group: &'a Group,
        at: usize,
        limit: usize,
        then: Then<'_, 'a>,
    ) -> Flow {
        let code = self.code;
        let Some(open) = self.find(at, limit, |at| code.text(at) == [group.bracket])? else {
            return Ok(());
        };
        let Some(close) = code.tokens[open].close.filter(|&close| close < limit) else {
            return Ok(());
        };
        let mut closed = |search: &mut Self, _| {
            search.record(close..close + 1, group.close, None, |search| {
                then(search, close + 1)
            })
        };
        self.record(open..open + 1, group.open, None, |search| {
            match &group.body {
                Body::Sequence(inner) => search.exactly(inner, open + 1..close, &mut closed),
                Body::List(entries) => {
                    let list = search.list_at(open, entries)?;
                    search.list(entries, &list, 0, &mut closed)
                }
                Body::Set(wanted) => {
                    let list = search.list_at(open, &[])?;
                    search.set(wanted, &list.entries, &[], &mut closed)
                }
            }
        })
    }

    pub(super) fn typed_braces(
        &mut self,
        tag: &'a str,
        group: &'a Group,
        at: usize,
        limit: usize,
        then: Then<'_, 'a>,
    ) -> Flow {
        let code = self.code;
        if at == limit {
            return Ok(());
        }
        // A compound literal that starts a pattern is found at its brace, like any other.
        let open = if code.text(at) == b"(" && at != self.anchor {
            code.after(at)
        } else {
            at
        };
        let braces = code
            .shapes_at(open)
            .iter()
            .find(|shape| shape.class == Class::Braces);
        match braces.and_then(|shape| shape.node) {
            Some(node) => self.checking(TypeCheck::Initializes(node, tag), |search| {
                search.group(group, open, limit, then)
            }),
            None => Ok(()),
        }
    }

    fn list_at(&self, open: usize, pattern: &[Entry]) -> Result<List, super::search::Stop> {
        let code = self.code;
        let mut entries = code.entries(open);
        self.spend(entries.len())?;
        let holds = match code.text(open) {
            b"{" => Holds::Initializers,
            _ if code.tokens[open].opens_parameters => Holds::Parameters,
            _ if open > 0 && code.is_name(open - 1) => Holds::Arguments,
            _ => Holds::Operand,
        };
        let is_void = holds == Holds::Parameters
            && matches!(&entries[..], [only] if only.len() == 1 && code.text(only.start) == b"void");
        if is_void
            && !matches!(pattern, [Entry::One(only)] if matches!(&only[..], [word] if word.is("void")))
        {
            entries.clear();
        }
        Ok(List {
            entries,
            close: code.after(open) - 1,
            holds,
        })
    }

    /// Matches `pattern` against the entries from `next` on.
    fn list(&mut self, pattern: &'a [Entry], list: &List, next: usize, then: Then<'_, 'a>) -> Flow {
        self.spend(1)?;
        let left = list.entries.len() - next;
        match pattern {
            [] if left == 0 => then(self, list.close),
            [Entry::One(elements), rest @ ..] if left > 0 => self.entry(
                elements,
                list.entries[next].clone(),
                list.holds,
                &mut |search, _| search.list(rest, list, next + 1, then),
            ),
            [Entry::Many(variable, tag), rest @ ..] => {
                let fewest = if rest.is_empty() { left } else { 0 };
                (fewest..=left).try_for_each(|count| {
                    self.many(*variable, *tag, list, next..next + count, |search| {
                        search.list(rest, list, next + count, then)
                    })
                })
            }
            _ => Ok(()),
        }
    }

    fn many(
        &mut self,
        variable: Option<usize>,
        tag: Tag,
        list: &List,
        entries: Range<usize>,
        then: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let tokens = match &list.entries[entries.clone()] {
            [] => list.close..list.close,
            all => all[0].start..all[all.len() - 1].end,
        };
        let Some(id) = variable else {
            return self.record(tokens, tag, None, then);
        };
        let kind = self.query.variables[id].kind;
        if matches!(kind, VariableKind::ParameterList(_)) != (list.holds == Holds::Parameters) {
            return Ok(());
        }
        self.cover_list(id, tag, entries.len(), tokens, then)
    }

    /// Goes on with a list metavariable standing for `length` entries, if it may.
    pub(super) fn cover_list(
        &mut self,
        id: usize,
        tag: Tag,
        length: usize,
        tokens: Range<usize>,
        then: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        match self.query.variables[id].kind.length() {
            Some(Length::Exactly(count)) if count != length => Ok(()),
            Some(Length::Named(count)) => self.bind(count, Bound::Count(length), |search| {
                search.cover(id, tag, tokens, then)
            }),
            _ => self.cover(id, tag, tokens, then),
        }
    }

    fn entry(
        &mut self,
        elements: &'a [Element],
        tokens: Range<usize>,
        holds: Holds,
        then: Then<'_, 'a>,
    ) -> Flow {
        let code = self.code;
        if let [Element::Variable(id, tag)] = elements {
            // A macro's argument need not parse as anything.
            let variable = &self.query.variables[*id];
            let fits = match variable.kind {
                VariableKind::Parameter => holds == Holds::Parameters,
                VariableKind::Expression => holds == Holds::Arguments && variable.types.is_empty(),
                VariableKind::Type => {
                    matches!(holds, Holds::Arguments | Holds::Operand)
                        && tokens.len() == 1
                        && code.is_name(tokens.start)
                }
                _ => false,
            };
            if fits {
                return self.cover(*id, *tag, tokens.clone(), |search| then(search, tokens.end));
            }
        }
        // In a table, `[3] = { ... }` is an element like any other.
        let value = code.after(tokens.start) + 1;
        if holds == Holds::Initializers && code.text(tokens.start) == b"[" && value < tokens.end {
            return self.exactly(elements, value..tokens.end, then);
        }
        self.exactly(elements, tokens, then)
    }

    /// Finds each of `wanted` among the entries that are not `taken`.
    fn set(
        &mut self,
        wanted: &'a [Vec<Element>],
        entries: &[Range<usize>],
        taken: &[usize],
        then: Then<'_, 'a>,
    ) -> Flow {
        let Some((first, rest)) = wanted.split_first() else {
            return then(self, 0);
        };
        for entry in entries.iter().filter(|entry| !taken.contains(&entry.start)) {
            self.exactly(first, entry.clone(), &mut |search, _| {
                search.set(rest, entries, &[taken, &[entry.start]].concat(), then)
            })?;
        }
        Ok(())
    }
}
