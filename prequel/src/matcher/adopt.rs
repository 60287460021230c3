//! Turns the pieces that Coccinelle found into a match, as if the native search had found them.
//!
//! So values are spelt alike in both engines, and constraints, inherited values and types are
//! checked by the same code.

use std::ops::Range;

use super::search::{Flow, Search, Then};
use super::shapes::Class;
use super::typing::TypeCheck;
use super::{Match, OutOfSteps, Piece};
use crate::language::VariableKind;

impl<'a> Search<'a> {
    /// `None` if a metavariable may not stand for its piece.
    pub fn adopt(mut self, pieces: &[Piece]) -> Result<Option<Match>, OutOfSteps> {
        let mut adopted = None;
        let flow = self.take(pieces, &mut |search, _| {
            adopted = search.finish()?;
            Ok(())
        });
        flow.map(|()| adopted).map_err(|_| OutOfSteps)
    }

    fn take(&mut self, pieces: &[Piece], then: Then<'_, 'a>) -> Flow {
        let Some((piece, rest)) = pieces.split_first() else {
            return then(self, 0);
        };
        let tokens = self.tokens_of(&piece.bytes);
        let mut go_on = |search: &mut Self| search.take(rest, then);
        let Some(id) = piece.variable else {
            return self.record(tokens, piece.tag, None, go_on);
        };
        let variable = &self.query.variables[id];
        // spatch takes the `void` of `f(void)` for a parameter.
        let is_void = matches!(
            variable.kind,
            VariableKind::Parameter | VariableKind::ParameterList(_)
        ) && self.code.key(tokens.clone()) == "void";
        if variable.kind.length().is_some() {
            let tokens = if is_void {
                tokens.end..tokens.end
            } else {
                tokens
            };
            return self.cover_list(id, piece.tag, self.entry_count(&tokens), tokens, go_on);
        }
        if is_void {
            return Ok(());
        }
        if variable.types.is_empty() {
            return self.cover(id, piece.tag, tokens, go_on);
        }
        let mut shapes = self.code.shapes_at(tokens.start).iter();
        let shape =
            shapes.find(|shape| shape.end == tokens.end && shape.class == Class::Expression);
        let check = TypeCheck::Expression(shape.and_then(|shape| shape.node), &variable.types);
        self.checking(check, |search| {
            search.cover(id, piece.tag, tokens, &mut go_on)
        })
    }

    /// Without the commas at the edges, which a gap in a list takes in.
    fn tokens_of(&self, bytes: &Range<usize>) -> Range<usize> {
        let before = |offset| {
            self.code
                .tokens
                .partition_point(|token| token.bytes.start < offset)
        };
        let is_comma = |at: usize| usize::from(self.code.text(at) == b",");
        let (start, end) = (before(bytes.start), before(bytes.end));
        if start >= end {
            return start..start;
        }
        let start = start + is_comma(start);
        start..(end - is_comma(end - 1)).max(start)
    }

    fn entry_count(&self, tokens: &Range<usize>) -> usize {
        let (mut at, mut count) = (tokens.start, usize::from(!tokens.is_empty()));
        while at < tokens.end {
            count += usize::from(self.code.text(at) == b",");
            at = self.code.after(at);
        }
        count
    }
}
