//! Makes a rule's change with the fewest edits, so that the driver's line breaks and comments stay.

use super::rule::{self, Match, Piece, Rule};
use crate::code::{Code, Span};
use crate::edit::{self, Edit};
use crate::sequence;

pub fn edits(code: &Code<'_>, rule: &Rule, found: &Match) -> Option<Vec<Edit>> {
    if rule.deletes() {
        return Some(vec![edit::delete_clause(code, &found.span)]);
    }
    let writer = Writer { code, rule, found };
    let mut edits = Vec::new();
    let mut next = (0, 0);
    for (old, new) in writer
        .kept()
        .into_iter()
        .chain([(rule.before.len(), rule.after.len())])
    {
        if next != (old, new) {
            edits.push(writer.edit(next.0..old, next.1..new)?);
        }
        next = (old + 1, new + 1);
    }
    if needs_parentheses(rule) && !code.stands_alone(&found.span) {
        let bytes = code.bytes(found.span.clone());
        edits.insert(0, Edit::insert(bytes.start, "("));
        edits.push(Edit::insert(bytes.end, ")"));
    }
    Some(edits)
}

/// Whether the result has a binary operator outside all brackets, where the original had none.
fn needs_parentheses(rule: &Rule) -> bool {
    let is_loose = |pieces: &[Piece]| {
        let text = rule::show(pieces, |_| "x".into());
        let code = Code::new(text.as_bytes());
        !code.is_operand(code.all()) && !code.is_tag(1)
    };
    is_loose(&rule.after)
        && !is_loose(&rule.before)
        && rule.after.iter().any(|piece| {
            matches!(
                piece.text(),
                "&" | "|"
                    | "^"
                    | "+"
                    | "-"
                    | "*"
                    | "/"
                    | "<<"
                    | ">>"
                    | "=="
                    | "!="
                    | "<"
                    | ">"
                    | "<="
                    | ">="
                    | "&&"
                    | "||"
                    | "?"
                    | "="
            )
        })
}

struct Writer<'a> {
    code: &'a Code<'a>,
    rule: &'a Rule,
    found: &'a Match,
}

impl Writer<'_> {
    /// The pieces that stay where they are.
    fn kept(&self) -> Vec<(usize, usize)> {
        let Rule { before, after, .. } = self.rule;
        let score = |old: usize, new: usize| match &before[old] {
            piece if *piece != after[new] => 0,
            Piece::Word(_) if old + 1 == before.len() && new + 1 == after.len() => 2,
            Piece::Word(_) => 1,
            Piece::Hole(_)
                if !rule::fits(after, new, self.code, self.found.pieces[old].clone()) =>
            {
                0
            }
            _ => 10,
        };
        sequence::align(before.len(), after.len(), score)
    }

    /// Replaces a run of old pieces, and the white space around it, with a run of new ones.
    fn edit(&self, old: Span, new: Span) -> Option<Edit> {
        let bytes = |piece: usize| self.code.bytes(self.found.pieces[piece].clone());
        let whole = self.code.bytes(self.found.span.clone());
        let start = old
            .start
            .checked_sub(1)
            .map_or(whole.start, |piece| bytes(piece).end);
        let end = if old.end < self.rule.before.len() {
            bytes(old.end).start
        } else {
            whole.end
        };
        let src = self.code.src;
        let (mut leading, mut trailing) = if old.is_empty() {
            (&src[..0], &src[start..end])
        } else {
            (
                &src[start..bytes(old.start).start],
                &src[bytes(old.end - 1).end..end],
            )
        };
        let spaced =
            |piece| piece < self.rule.after.len() && rule::is_spaced(&self.rule.after, piece);
        if old.is_empty() && !spaced(new.end) || new.is_empty() && !trailing.contains(&b'\n') {
            (leading, trailing) = (
                if leading.is_empty() {
                    trailing
                } else {
                    leading
                },
                &src[..0],
            );
        } else if new.is_empty() {
            (leading, trailing) = (trailing, &src[..0]);
        }
        let mut text = gap(leading, spaced(new.start)).to_vec();
        if !new.is_empty() {
            text.extend(self.write(new.clone())?);
            text.extend(gap(trailing, spaced(new.end)));
        }
        Some(Edit::replace(start..end, text))
    }

    fn write(&self, pieces: Span) -> Option<Vec<u8>> {
        let after = &self.rule.after;
        let mut text = Vec::new();
        for position in pieces.clone() {
            if position > pieces.start && rule::is_spaced(after, position) {
                text.push(b' ');
            }
            match &after[position] {
                Piece::Word(word) => text.extend(word.bytes()),
                variable @ Piece::Variable { .. } => {
                    text.extend(variable.resolve(self.code, self.found.span.start)?.bytes());
                }
                hole => {
                    let value = self.rule.value(self.found, hole)?;
                    let written = &self.code.src[self.code.bytes(value.clone())];
                    if *hole == Piece::Rest || rule::fits(after, position, self.code, value) {
                        text.extend(written);
                    } else {
                        text.extend([b"(", written, b")"].concat());
                    }
                }
            }
        }
        Some(text)
    }
}

/// What to put between two pieces, given what the driver has there. A comment always stays.
fn gap(present: &[u8], is_spaced: bool) -> &[u8] {
    match (present.trim_ascii().is_empty(), is_spaced) {
        (true, false) => b"",
        (true, true) if present.is_empty() => b" ",
        _ => present,
    }
}
