//! Turns one edit of one example into the rules that could have made it.

use super::extents::Extent;
use super::rule::{self, Piece, Rule};
use crate::code::{Code, Span};
use crate::pair::Pair;
use crate::sequence;

/// For each argument of the new form, the argument of the old form that it is, if any.
pub type Layout = Vec<Option<usize>>;

pub struct Change<'a> {
    pub pair: &'a Pair<'a>,
    /// The symbol, in the old file.
    pub at: usize,
    pub extent: &'a Extent,
    /// What replaced the extent; empty if it was deleted.
    pub after: Span,
}

/// Which code of the old extent shows up where in the new.
struct Carried {
    /// For each slot, the part of it that is carried over.
    cores: Vec<Option<Span>>,
    /// Each place in the new code that holds a core, with its slot.
    places: Vec<(Span, usize)>,
}

impl Change<'_> {
    /// `declared` is how the declarations say that the arguments moved, if they do.
    pub fn rules(&self, declared: Option<&Layout>) -> Vec<Rule> {
        let mut rules = Vec::new();
        for pairing in self.argument_pairings(declared) {
            let carried = self.carry(pairing);
            for keeps_dropped_values in [true, false] {
                let rule = self.rule(&carried, keeps_dropped_values);
                rules.extend(with_rest(&rule));
                rules.push(rule);
            }
        }
        rules.retain(|rule| rule.before != rule.after);
        rules
    }

    /// The ways to pair slots with the arguments of a new call. Position matters here, since a
    /// `NULL` or a `0` may be old or new.
    fn argument_pairings(&self, declared: Option<&Layout>) -> Vec<Vec<(Span, usize)>> {
        let (before, after, slots) = (&self.pair.before, &self.pair.after, &self.extent.slots);
        let open = after.partner(self.after.end.wrapping_sub(1));
        if self.after.is_empty() || after.text(open) != "(" || open <= self.after.start {
            return vec![Vec::new()];
        }
        let arguments = after.split_commas(after.inside(open));
        let same = |slot: usize, argument: usize| {
            let is_declared = declared
                .filter(|layout| layout.len() == arguments.len())
                .is_none_or(|layout| layout[argument] == Some(slot));
            u32::from(
                is_declared && before.same(slots[slot].clone(), after, arguments[argument].clone()),
            )
        };
        let placed = |pairs: Vec<(usize, usize)>| {
            pairs
                .into_iter()
                .map(|(slot, argument)| (arguments[argument].clone(), slot))
                .collect()
        };
        sequence::alignments(slots.len(), arguments.len(), same)
            .into_iter()
            .map(placed)
            .collect()
    }

    fn carry(&self, places: Vec<(Span, usize)>) -> Carried {
        let (before, after, slots) = (&self.pair.before, &self.pair.after, &self.extent.slots);
        let mut carried = Carried {
            cores: vec![None; slots.len()],
            places,
        };
        for (_, slot) in &carried.places {
            carried.cores[*slot] = Some(slots[*slot].clone());
        }
        let mut longest_first: Vec<usize> = (0..slots.len()).collect();
        longest_first.sort_by_key(|&slot| std::cmp::Reverse(slots[slot].len()));
        for slot in longest_first {
            let whole = slots[slot].clone();
            let options = match carried.cores[slot] {
                Some(_) if before.is_constant(whole.clone()) => Vec::new(),
                None if before.is_null(whole.clone()) => Vec::new(),
                Some(_) => vec![whole],
                None => cores(before, whole),
            };
            for core in options {
                let mut free = after.occurrences(self.after.clone(), before, core.clone());
                free.retain(|found| {
                    let apart = |(taken, _): &(Span, _)| {
                        found.end <= taken.start || taken.end <= found.start
                    };
                    let is_cut_short =
                        after.postfix_end(found.end).is_some() && !after.is_postfix(found.clone());
                    carried.places.iter().all(apart) && !is_cut_short
                });
                if !free.is_empty() {
                    carried.cores[slot] = Some(core);
                    carried
                        .places
                        .extend(free.into_iter().map(|found| (found, slot)));
                    break;
                }
            }
        }
        carried
    }

    /// For each slot, the code that becomes a hole and the slot whose hole it is.
    fn holes(&self, carried: &Carried, keeps_dropped_values: bool) -> Vec<(Span, usize)> {
        let (before, slots) = (&self.pair.before, &self.extent.slots);
        let hole = |slot: usize| {
            if let Some(core) = &carried.cores[slot] {
                return Some((core.clone(), slot));
            }
            let own = slots[slot].clone();
            let is_twin = |other: &usize| {
                let is_hole =
                    carried.cores[*other].is_some() || !keeps_dropped_values && *other < slot;
                is_hole
                    && carried.cores[*other]
                        .as_ref()
                        .is_none_or(|core| *core == slots[*other])
                    && before.same(slots[*other].clone(), before, own.clone())
            };
            let twin = (0..slots.len())
                .find(is_twin)
                .filter(|_| !before.is_constant(own.clone()));
            twin.or((!keeps_dropped_values).then_some(slot))
                .map(|slot| (own, slot))
        };
        (0..slots.len()).filter_map(hole).collect()
    }

    fn rule(&self, carried: &Carried, keeps_dropped_values: bool) -> Rule {
        let (old, new) = (&self.pair.before, &self.pair.after);
        let holes = self.holes(carried, keeps_dropped_values);
        let mut order: Vec<usize> = Vec::new();
        for (_, slot) in &holes {
            if !order.contains(slot) {
                order.push(*slot);
            }
        }
        let pieces = |span: Span, holes: &[(Span, usize)], word: &dyn Fn(usize) -> Piece| {
            let (mut pieces, mut at) = (Vec::new(), span.start);
            while at < span.end {
                let hole = holes.iter().find(|(hole, _)| hole.start == at);
                let number =
                    hole.and_then(|(_, slot)| order.iter().position(|other| other == slot));
                pieces.push(number.map_or_else(|| word(at), Piece::Hole));
                at = hole.map_or(at + 1, |(hole, _)| hole.end);
            }
            pieces
        };
        let old_word = |at| Piece::word(old.text(at));
        let span = self.extent.span.clone();
        Rule {
            anchor: pieces(span.start..self.at, &holes, &old_word).len(),
            before: pieces(span, &holes, &old_word),
            after: pieces(self.after.clone(), &carried.places, &|at| new_word(new, at)),
        }
    }
}

/// A word that the author wrote. One of the function's own variables is known by its type.
fn new_word(code: &Code<'_>, at: usize) -> Piece {
    let is_plain_name = code.is_name(at) && !code.is_member(at) && !code.is_tag(at);
    let variables = if is_plain_name {
        code.variables_at(at)
    } else {
        Vec::new()
    };
    let own = variables
        .iter()
        .find(|variable| variable.name.as_deref() == Some(code.text(at)));
    own.map_or_else(|| Piece::word(code.text(at)), Piece::variable)
}

/// The expression, then what is left of it without operators, parentheses and its last members.
fn cores(code: &Code<'_>, whole: Span) -> Vec<Span> {
    let smaller = |span: &Span| {
        let Span { start, end } = *span;
        if span.len() < 2 {
            None
        } else if code.is_unary(start) && code.is_operand(span.clone()) {
            Some(start + 1..end)
        } else if code.text(start) == "(" && code.skip(start) == end {
            Some(start + 1..end - 1).filter(|inner| !inner.is_empty())
        } else {
            (span.len() > 2 && code.is_member(end - 1) && code.is_postfix(span.clone()))
                .then_some(start..end - 2)
        }
    };
    std::iter::successors(Some(whole), smaller).collect()
}

/// The rule for any number of arguments, if both sides end with the same ones.
fn with_rest(rule: &Rule) -> Option<Rule> {
    let (old, new) = (
        rule::arguments(&rule.before, 0)?,
        rule::arguments(&rule.after, 0)?,
    );
    let is_lone_hole = |argument: &[Piece]| matches!(argument, [hole @ Piece::Hole(_)] if rule.after.iter().filter(|p| *p == hole).count() == 1);
    let common = (old.iter().rev().zip(new.iter().rev()))
        .take_while(|(old, new)| old == new && is_lone_hole(old))
        .count();
    let shortened = |pieces: &[Piece], arguments: &[&[Piece]]| {
        let length: usize = arguments.iter().map(|argument| argument.len() + 1).sum();
        let kept = pieces
            .len()
            .checked_sub(2 * common)
            .filter(|_| pieces.len() == length + 2)?;
        Some([&pieces[..kept], &[Piece::Rest, Piece::word(")")]].concat())
    };
    (common > 0).then_some(())?;
    Some(Rule {
        before: shortened(&rule.before, &old)?,
        after: shortened(&rule.after, &new)?,
        anchor: rule.anchor,
    })
}
