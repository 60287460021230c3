//! Decides whether the code under a match's marks has really changed.

use std::ops::Range;

use prequel_syntax::TokenKind;

use super::alignment::{Alignment, Fate, common};
use super::words::{self, Word};
use crate::language::{Query, Side, Telling, VariableKind};
use crate::matcher::{Match, Piece};

pub struct Judge<'j, 'a> {
    pub query: &'j Query,
    pub alignment: &'j Alignment<'a>,
    pub side: Side,
}

impl Judge<'_, '_> {
    /// The fate of the least changed run, or `None` if no run has a token that could tell.
    pub fn of_runs(&self, found: &Match) -> Option<Fate> {
        self.least_run(found, |run| self.of_run(run))
    }

    /// As [`Self::of_runs`], for a rule that does not say what takes the marked code's place.
    pub fn of_lone_runs(&self, found: &Match) -> Option<Fate> {
        self.least_run(found, |run| {
            let fate = self.of_run(run)?;
            Some(if fate == Fate::Kept && self.has_lost_shape(run) {
                Fate::Changed
            } else {
                fate
            })
        })
    }

    fn least_run(&self, found: &Match, fate: impl Fn(&[&Piece]) -> Option<Fate>) -> Option<Fate> {
        let mut pieces: Vec<_> = found.marked().collect();
        pieces.sort_by_key(|piece| (piece.tag.run, piece.tag.role));
        pieces
            .chunk_by(|left, right| left.tag.run == right.tag.run)
            .filter_map(fate)
            .min()
    }

    fn of_run(&self, run: &[&Piece]) -> Option<Fate> {
        let best = Some(run[0].tag.role).filter(|role| *role < Telling::Arity)?;
        run.iter()
            .filter(|piece| piece.tag.role == best)
            .map(|piece| self.of_piece(piece))
            .max()
    }

    /// Whether a run's names live on in another construct: `x = f(a)` as `f(a)`, or as
    /// `x = f(a, b)`. One of them must be on a changed line, where the index looks for it.
    fn has_lost_shape(&self, run: &[&Piece]) -> bool {
        let words = self.alignment.words(self.side);
        let with_role = |role| {
            let pieces = run.iter().filter(move |piece| piece.tag.role == role);
            pieces.flat_map(|piece| self.alignment.within(self.side, &piece.bytes))
        };
        let has_other_length = |open| {
            let other = self.alignment.words(self.side.other());
            self.partner_list(open)
                .is_some_and(|partner| entries(words, open).len() != entries(other, partner).len())
        };
        with_role(Telling::Word).any(|at| words[at].hunk.is_some())
            && (with_role(Telling::Operator)
                .any(|at| self.alignment.fate(self.side, at) == Fate::Changed)
                || with_role(Telling::Arity).any(has_other_length))
    }

    /// The `(` on the other side that opens the same list.
    fn partner_list(&self, open: usize) -> Option<usize> {
        let other = self.alignment.words(self.side.other());
        let name = open
            .checked_sub(1)
            .and_then(|name| self.alignment.partner(self.side, name));
        let after_name = name
            .map(|name| name + 1)
            .filter(|&at| other.get(at).is_some_and(|word| word.text == b"("));
        after_name.or_else(|| self.alignment.partner(self.side, open))
    }

    /// The fate of the most changed token under any mark.
    pub fn of_marks(&self, found: &Match) -> Fate {
        found
            .marked()
            .map(|piece| self.of_tokens(&piece.bytes))
            .max()
            .unwrap_or(Fate::Kept)
    }

    /// Whether the unmarked names, and the code of metavariables, are on the other side too.
    pub fn keeps_context(&self, found: &Match) -> bool {
        found.context().all(|piece| match piece.variable {
            Some(id) => self.query.variables[id].flexible || self.of_piece(piece) != Fate::Changed,
            None => {
                piece.tag.role != Telling::Word || self.of_tokens(&piece.bytes) != Fate::Changed
            }
        })
    }

    fn of_tokens(&self, bytes: &Range<usize>) -> Fate {
        let fates = self
            .alignment
            .within(self.side, bytes)
            .map(|at| self.alignment.fate(self.side, at));
        fates.max().unwrap_or(Fate::Kept)
    }

    /// An expression or type has also changed when it gained tokens: `x` to `&x`.
    fn of_piece(&self, piece: &Piece) -> Fate {
        let (fate, words) = (
            self.of_tokens(&piece.bytes),
            self.alignment.within(self.side, &piece.bytes),
        );
        let can_grow = piece.variable.is_some_and(|id| {
            let kind = self.query.variables[id].kind;
            kind.is_expression()
                || matches!(
                    kind,
                    VariableKind::Type | VariableKind::Parameter | VariableKind::Initializer
                )
        });
        if !can_grow || words.is_empty() || matches!(fate, Fate::Moved | Fate::MovedToOtherFunction)
        {
            return fate;
        }
        let is_kept = self
            .entry_is_kept(&words)
            .unwrap_or_else(|| fate == Fate::Kept && !self.has_grown(&words));
        if is_kept { Fate::Kept } else { Fate::Changed }
    }

    /// For a whole argument or parameter of a list that both sides have: whether it is in both.
    fn entry_is_kept(&self, entry: &Range<usize>) -> Option<bool> {
        let (own, other) = (
            self.alignment.words(self.side),
            self.alignment.words(self.side.other()),
        );
        let open = enclosing_parenthesis(own, entry.start)?;
        let partner = self.partner_list(open)?;
        let (own_entries, other_entries) = (entries(own, open), entries(other, partner));
        let position = own_entries.iter().position(|own| own == entry)?;
        let hashes = |words: &[Word], entries: &[Range<usize>]| {
            let hash = |entry: &Range<usize>| {
                words[entry.clone()]
                    .iter()
                    .fold(0, |hash, word| words::hash((hash, word.text)))
            };
            entries.iter().map(hash).collect::<Vec<_>>()
        };
        let mut lists = [hashes(own, &own_entries), hashes(other, &other_entries)];
        if lists[0].len() == lists[1].len() {
            return Some(lists[0][position] == lists[1][position]);
        }
        lists.rotate_left(self.side as usize);
        Some(
            common(lists)
                .iter()
                .any(|&(before, after)| position == [before, after][self.side as usize]),
        )
    }

    fn has_grown(&self, words: &Range<usize>) -> bool {
        let (alignment, side) = (self.alignment, self.side);
        let (Some(first), Some(last)) = (
            alignment.partner(side, words.start),
            alignment.partner(side, words.end - 1),
        ) else {
            return false;
        };
        let joins = |own: Option<usize>, other: Option<usize>| {
            let own = own.and_then(|at| alignment.words(side).get(at));
            let Some((at, word)) =
                other.and_then(|at| Some((at, alignment.words(side.other()).get(at)?)))
            else {
                return false;
            };
            alignment.fate(side.other(), at) == Fate::Changed
                && own.is_none_or(|own| own.text != word.text)
                && extends(word)
        };
        last + 1 != first + words.len()
            || joins(words.start.checked_sub(1), first.checked_sub(1))
            || joins(Some(words.end), Some(last + 1))
    }
}

/// Whether a word next to an expression or a type becomes part of it.
fn extends(word: &Word) -> bool {
    match word.text {
        b"const" | b"volatile" | b"unsigned" | b"signed" | b"long" | b"short" => true,
        b"=" | b"," => false,
        _ => word.kind == TokenKind::Punct && !word.ends_clause,
    }
}

fn depth_change(word: &Word) -> i32 {
    match word.text {
        b"(" | b"[" | b"{" => 1,
        b")" | b"]" | b"}" => -1,
        _ => 0,
    }
}

fn enclosing_parenthesis(words: &[Word], inside: usize) -> Option<usize> {
    let mut depth = 0;
    let open = (0..inside)
        .rev()
        .take_while(|&at| !words[at].ends_clause)
        .find(|&at| {
            depth += depth_change(&words[at]);
            depth == 1
        });
    open.filter(|&open| words[open].text == b"(")
}

fn entries(words: &[Word], open: usize) -> Vec<Range<usize>> {
    let (mut entries, mut start, mut depth) = (Vec::new(), open + 1, 0);
    for (at, word) in words.iter().enumerate().skip(open) {
        depth += depth_change(word);
        if depth <= 0 || (depth == 1 && word.text == b",") {
            entries.extend(Some(start..at).filter(|entry| !entry.is_empty()));
            start = at + 1;
        }
        if depth <= 0 {
            break;
        }
    }
    entries
}
