//! The backtracking search. Each step calls `then` once for every way in which it can end.

use std::ops::Range;

use prequel_syntax::TokenKind;
use prequel_syntax::types::Definitions;

use super::shapes::Class;
use super::typing::TypeCheck;
use super::{Bindings, Budget, Code, Match, OutOfSteps, Piece};
use crate::language::{Element, Query, Tag, Telling, VariableKind};

/// What finishing a match costs, beyond its length, compared with trying one token.
const STEPS_PER_MATCH: usize = 50;

pub(super) enum Stop {
    /// The one match that was wanted.
    Found,
    OutOfSteps,
}

pub(super) type Flow = Result<(), Stop>;
pub(super) type Then<'t, 'a> = &'t mut dyn FnMut(&mut Search<'a>, usize) -> Flow;

/// What a metavariable of the current rule stands for.
#[derive(Clone)]
pub(super) enum Bound {
    Tokens(Range<usize>),
    Count(usize),
}

pub struct Search<'a> {
    pub(super) query: &'a Query,
    /// The number of the rule. Metavariables of earlier rules have only their `inherited` values.
    pub(super) rule: usize,
    pub(super) inherited: &'a Bindings,
    pub(super) code: &'a Code<'a>,
    pub(super) definitions: &'a dyn Definitions,
    budget: &'a Budget,
    pub(super) bound: Vec<(usize, Bound)>,
    /// Types are slow to work out, so they wait until all else has matched.
    pub(super) checks: Vec<TypeCheck<'a>>,
    trail: Vec<Piece>,
    /// A token at which a construct is being tried: optional tokens are not skipped there.
    pub(super) anchor: usize,
    pub(super) matches_seen: usize,
}

impl<'a> Search<'a> {
    pub fn new(
        (query, rule): (&'a Query, usize),
        inherited: &'a Bindings,
        code: &'a Code<'a>,
        definitions: &'a dyn Definitions,
        budget: &'a Budget,
    ) -> Self {
        Self {
            query,
            rule,
            inherited,
            code,
            definitions,
            budget,
            bound: Vec::new(),
            checks: Vec::new(),
            trail: Vec::new(),
            anchor: 0,
            matches_seen: 0,
        }
    }

    /// Every match of a whole pattern, in the order of the code. One place may come up twice.
    pub fn all(mut self, pattern: &'a [Element]) -> Result<Vec<Match>, OutOfSteps> {
        let (code, mut matches) = (self.code, Vec::new());
        let limit = code.len();
        let runs_to_end = matches!(pattern.last(), Some(Element::Path(_)));
        let takes_qualifiers = self.starts_with_type(pattern);
        let starts = match pattern.first() {
            Some(Element::Path(_)) => (0..limit)
                .find(|&at| code.text(at) == b"{")
                .map_or(0..0, |at| at + 1..at + 2),
            _ => 0..limit,
        };
        for start in starts.filter(|&at| !(takes_qualifiers && at > 0 && code.is_qualifier(at - 1)))
        {
            self.anchor = start;
            let flow = self.sequence(pattern, start, limit, &mut |search, end| {
                if end == limit || !runs_to_end {
                    matches.extend(search.finish()?);
                }
                Ok(())
            });
            flow.map_err(|_| OutOfSteps)?;
        }
        Ok(matches)
    }

    fn starts_with_type(&self, pattern: &[Element]) -> bool {
        match pattern.first() {
            Some(Element::Whole(inner)) => self.starts_with_type(inner),
            Some(Element::Variable(id, _)) => self.query.variables[*id].kind == VariableKind::Type,
            _ => false,
        }
    }

    pub(super) fn finish(&mut self) -> Result<Option<Match>, Stop> {
        let length = self.bound.iter().map(|(_, bound)| match bound {
            Bound::Tokens(tokens) => tokens.len(),
            Bound::Count(_) => 1,
        });
        self.spend(STEPS_PER_MATCH + self.trail.len() + length.sum::<usize>())?;
        let mut bindings = self.bindings();
        let Some(types_known) = self.check_types(&self.checks, &mut bindings) else {
            return Ok(None);
        };
        let start = self.trail.iter().map(|piece| piece.bytes.start).min();
        let end = self.trail.iter().map(|piece| piece.bytes.end).max();
        self.matches_seen += 1;
        Ok(start.zip(end).map(|(start, end)| Match {
            bytes: start..end,
            pieces: self.trail.clone(),
            bindings,
            types_known,
        }))
    }

    #[inline]
    pub(super) fn spend(&self, steps: usize) -> Flow {
        self.budget.spend(steps).map_err(|_| Stop::OutOfSteps)
    }

    /// Matches `elements` from the token `at`, using no token from `limit` on.
    pub(super) fn sequence(
        &mut self,
        elements: &'a [Element],
        at: usize,
        limit: usize,
        then: Then<'_, 'a>,
    ) -> Flow {
        self.spend(1)?;
        match elements {
            [] => then(self, at),
            [only] => self.element(only, at, limit, then),
            [first, rest @ ..] => self.element(first, at, limit, &mut |search, next| {
                search.sequence(rest, next, limit, then)
            }),
        }
    }

    fn element(
        &mut self,
        element: &'a Element,
        at: usize,
        limit: usize,
        then: Then<'_, 'a>,
    ) -> Flow {
        match element {
            Element::Token(text, tag) => {
                match self.find(at, limit, |at| self.code.spells(at, text))? {
                    Some(at) => self.record(at..at + 1, *tag, None, |search| then(search, at + 1)),
                    None => Ok(()),
                }
            }
            Element::Variable(id, tag) => self.variable(*id, *tag, at, limit, then),
            Element::Span(tag) => self.span(*tag, at, limit, then),
            Element::Path(path) => self.path(path, at, limit, then),
            Element::Nest(inner) => self.nest(inner, at, limit, then),
            Element::Whole(inner) => self.whole(inner, at, limit, then),
            Element::Any(branches) => self.first_of(branches, at, limit, then),
            Element::All(branches) => self.all_of(branches, at, limit, then),
            Element::Group(group) => self.group(group, at, limit, then),
            Element::Typed(tag, group) => self.typed_braces(tag, group, at, limit, then),
        }
    }

    /// The first token from `at` that is wanted, with only optional ones before it.
    pub(super) fn find(
        &self,
        at: usize,
        limit: usize,
        wanted: impl Fn(usize) -> bool,
    ) -> Result<Option<usize>, Stop> {
        for next in at..limit {
            // The punctuation of a skipped attribute is not the code's.
            let token = &self.code.tokens[next];
            if wanted(next) && (next == at || !token.is_hidden || token.kind != TokenKind::Punct) {
                return Ok(Some(next));
            }
            if at == self.anchor || !self.code.is_optional(next) {
                break;
            }
            self.spend(1)?;
        }
        Ok(None)
    }

    /// Goes on with `tokens` noted as matched.
    pub(super) fn record(
        &mut self,
        tokens: Range<usize>,
        tag: Tag,
        variable: Option<usize>,
        then: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let length = self.trail.len();
        if !tokens.is_empty() && (tag.role != Telling::Dots || tag.run.is_some()) {
            let bytes = self.code.bytes(&tokens);
            self.trail.push(Piece {
                bytes,
                tag,
                variable,
            });
        }
        let flow = then(self);
        self.trail.truncate(length);
        flow
    }

    /// Goes on with a construct being tried at exactly `at`.
    pub(super) fn anchored(&mut self, at: usize, then: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let outer = std::mem::replace(&mut self.anchor, at);
        let flow = then(self);
        self.anchor = outer;
        flow
    }

    fn whole(&mut self, inner: &'a [Element], at: usize, limit: usize, then: Then<'_, 'a>) -> Flow {
        let code = self.code;
        let visible = if at == self.anchor {
            at
        } else {
            code.visible_from(at, limit)
        };
        for start in [at, visible].into_iter().skip(usize::from(at == visible)) {
            self.sequence(inner, start, limit, &mut |search, end| {
                if code.is_whole(start..end) {
                    then(search, end)
                } else {
                    Ok(())
                }
            })?;
        }
        Ok(())
    }

    /// As in SmPL, a branch that leads to a match hides the later ones.
    fn first_of(
        &mut self,
        branches: &'a [Vec<Element>],
        at: usize,
        limit: usize,
        then: Then<'_, 'a>,
    ) -> Flow {
        let seen = self.matches_seen;
        for branch in branches {
            self.sequence(branch, at, limit, then)?;
            if self.matches_seen > seen {
                break;
            }
        }
        Ok(())
    }

    fn all_of(
        &mut self,
        branches: &'a [Vec<Element>],
        at: usize,
        limit: usize,
        then: Then<'_, 'a>,
    ) -> Flow {
        let Some((first, others)) = branches.split_first() else {
            return then(self, at);
        };
        self.sequence(first, at, limit, &mut |search, end| {
            search.also(others, at..end, then)
        })
    }

    /// The other branches match the same tokens or, in a statement, a part of them.
    fn also(
        &mut self,
        branches: &'a [Vec<Element>],
        tokens: Range<usize>,
        then: Then<'_, 'a>,
    ) -> Flow {
        let Some((branch, others)) = branches.split_first() else {
            return then(self, tokens.end);
        };
        let mut shapes = self.code.shapes_at(tokens.start).iter();
        let is_statement =
            shapes.any(|shape| shape.end == tokens.end && shape.class == Class::Statement);
        let mut rest = |search: &mut Self, _| search.also(others, tokens.clone(), then);
        if is_statement {
            return self.somewhere(branch, tokens.clone(), &mut rest);
        }
        self.exactly(branch, tokens.clone(), &mut rest)
    }

    /// Matches `elements` against all of `tokens`.
    pub(super) fn exactly(
        &mut self,
        elements: &'a [Element],
        tokens: Range<usize>,
        then: Then<'_, 'a>,
    ) -> Flow {
        self.sequence(elements, tokens.start, tokens.end, &mut |search, end| {
            if search.code.visible_from(end, tokens.end) == tokens.end {
                then(search, tokens.end)
            } else {
                Ok(())
            }
        })
    }

    /// Matches `elements` against any one construct within `tokens`.
    pub(super) fn somewhere(
        &mut self,
        elements: &'a [Element],
        tokens: Range<usize>,
        then: Then<'_, 'a>,
    ) -> Flow {
        tokens.clone().try_for_each(|start| {
            self.anchored(start, |search| {
                search.whole(elements, start, tokens.end, &mut |search, _| {
                    then(search, tokens.end)
                })
            })
        })
    }
}
