//! Matches metavariables, and holds them to their earlier values and their constraints.

use std::ops::Range;

use prequel_syntax::TokenKind;

use super::search::{Bound, Flow, Search, Then};
use super::shapes::{Class, Shape};
use super::typing::TypeCheck;
use super::{Bindings, Value};
use crate::language::{Constraint, Operand, Tag, VariableKind};

impl<'a> Search<'a> {
    pub(super) fn variable(
        &mut self,
        id: usize,
        tag: Tag,
        at: usize,
        limit: usize,
        then: Then<'_, 'a>,
    ) -> Flow {
        let code = self.code;
        let variable = &self.query.variables[id];
        let shapes = |at| {
            code.shapes_at(at)
                .iter()
                .filter(move |shape| shape.end <= limit)
        };
        let is_token = matches!(
            variable.kind,
            VariableKind::Identifier | VariableKind::Count
        );
        let in_directive =
            at > 0 && at < limit && code.tokens[at - 1].kind == TokenKind::DirectiveStart;
        let may_start = |next: usize| {
            let is_skipped = code.tokens[next].is_hidden && next != self.anchor && !in_directive;
            !is_skipped
                && match variable.kind {
                    VariableKind::Identifier => code.is_name(next),
                    VariableKind::Count => code.tokens[next].kind == TokenKind::Number,
                    kind => shapes(next).any(|shape| self.fits(kind, shape)),
                }
        };
        let Some(start) = self.find(at, limit, may_start)? else {
            return Ok(());
        };
        if is_token {
            return self.cover(id, tag, start..start + 1, |search| then(search, start + 1));
        }
        for shape in shapes(start) {
            if !self.fits(variable.kind, shape) {
                continue;
            }
            let mut go_on = |search: &mut Self| {
                search.cover(id, tag, start..shape.end, |search| then(search, shape.end))
            };
            if variable.types.is_empty() {
                go_on(self)?;
            } else {
                self.checking(TypeCheck::Expression(shape.node, &variable.types), go_on)?;
            }
        }
        Ok(())
    }

    fn fits(&self, kind: VariableKind, shape: &Shape) -> bool {
        let is_expression = shape.class == Class::Expression;
        match kind {
            VariableKind::Expression => is_expression,
            VariableKind::NameExpression => {
                is_expression && shape.end == shape.start + 1 && self.code.is_name(shape.start)
            }
            VariableKind::Constant => is_expression && self.is_constant(shape.start..shape.end),
            VariableKind::Initializer => is_expression || shape.class == Class::Braces,
            VariableKind::Type => shape.class == Class::Type,
            VariableKind::Statement => matches!(shape.class, Class::Statement),
            VariableKind::Declaration | VariableKind::Parameter => {
                let is_parameter =
                    self.code.text(shape.end - 1) != b";" && self.code.text(shape.end - 1) != b"}";
                shape.class == Class::Declaration
                    && is_parameter == (kind == VariableKind::Parameter)
            }
            _ => false,
        }
    }

    /// A literal, perhaps negative, or a name in capitals.
    fn is_constant(&self, tokens: Range<usize>) -> bool {
        let code = self.code;
        let sign = usize::from(code.text(tokens.start) == b"-");
        (tokens.start + sign..tokens.end).all(|at| match code.tokens[at].kind {
            TokenKind::Number | TokenKind::String | TokenKind::Char => true,
            TokenKind::Identifier => sign == 0 && !code.text(at).iter().any(u8::is_ascii_lowercase),
            _ => false,
        })
    }

    /// Goes on with the metavariable standing for `tokens`, if it may.
    pub(super) fn cover(
        &mut self,
        id: usize,
        tag: Tag,
        tokens: Range<usize>,
        then: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        self.bind(id, Bound::Tokens(tokens.clone()), |search| {
            search.record(tokens, tag, Some(id), then)
        })
    }

    pub(super) fn bind(
        &mut self,
        id: usize,
        bound: Bound,
        then: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        self.spend(1)?;
        let variable = &self.query.variables[id];
        if variable.rule < self.rule || self.own(id).is_some() {
            return if self.stands_for(id, &bound) {
                then(self)
            } else {
                Ok(())
            };
        }
        if !variable
            .constraints
            .iter()
            .all(|constraint| self.allows(constraint, &bound))
        {
            return Ok(());
        }
        self.bound.push((id, bound));
        let flow = then(self);
        self.bound.pop();
        flow
    }

    fn own(&self, id: usize) -> Option<&Bound> {
        self.bound
            .iter()
            .find(|(own, _)| *own == id)
            .map(|(_, bound)| bound)
    }

    fn stands_for(&self, id: usize, bound: &Bound) -> bool {
        match (self.own(id), bound) {
            (Some(Bound::Tokens(earlier)), Bound::Tokens(tokens)) => self
                .code
                .words(earlier.clone())
                .eq(self.code.words(tokens.clone())),
            (Some(earlier), _) => self.key(earlier) == self.key(bound),
            (None, _) => self
                .inherited
                .get(id)
                .is_some_and(|value| self.spells(bound, &value.key)),
        }
    }

    fn spells(&self, bound: &Bound, key: &str) -> bool {
        let may_agree = match bound {
            Bound::Tokens(tokens) if !tokens.is_empty() => {
                let first = self.code.text(tokens.start);
                key.as_bytes().starts_with(first) || !first.is_ascii()
            }
            _ => true,
        };
        may_agree && self.key(bound) == key
    }

    fn allows(&self, constraint: &Constraint, bound: &Bound) -> bool {
        match constraint {
            Constraint::Regex { regex, wanted } => {
                regex.is_match(&self.value(bound).text) == *wanted
            }
            Constraint::Among { operands, wanted } => {
                let is_among = operands.iter().any(|operand| match operand {
                    Operand::Code(key) => self.spells(bound, key),
                    Operand::Variable(id) => self.stands_for(*id, bound),
                });
                is_among == *wanted
            }
        }
    }

    fn key(&self, bound: &Bound) -> String {
        match bound {
            Bound::Tokens(tokens) => self.code.key(tokens.clone()),
            Bound::Count(count) => count.to_string(),
        }
    }

    fn value(&self, bound: &Bound) -> Value {
        match bound {
            Bound::Tokens(tokens) => self.code.value(tokens.clone()),
            Bound::Count(count) => Value::plain(count.to_string()),
        }
    }

    pub(super) fn bindings(&self) -> Bindings {
        let own = self
            .bound
            .iter()
            .map(|(id, bound)| (*id, self.value(bound)));
        Bindings(own.collect()).with(self.inherited)
    }
}
