//! Expands the macros in a condition, and works out `defined` and `__has_include`.

use std::borrow::Cow;

use super::{Environment, Macro, Meaning};
use crate::includes::Include;
use crate::lexer::{self, TokenKind};

/// How many tokens the macros of one condition may produce. `IS_ENABLED` takes about a hundred.
const MAX_PIECES: usize = 100_000;
/// How deeply macro calls may be nested in arguments.
const MAX_DEPTH: usize = 128;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Name,
    /// A name that was met inside its own expansion, and so is never expanded.
    Spent,
    /// It stands for a value that is not known.
    Unknown,
    /// A number, a literal or punctuation.
    Plain,
    /// Marks the end of a macro's expansion in the input.
    End,
}

#[derive(Debug, Clone)]
pub(super) struct Piece<'a> {
    pub sort: Sort,
    pub text: Cow<'a, str>,
}

impl<'a> Piece<'a> {
    fn new(sort: Sort, text: &'a str) -> Self {
        let text = Cow::Borrowed(text);
        Self { sort, text }
    }

    fn truth(value: Option<bool>) -> Self {
        match value {
            Some(value) => Self::new(Sort::Plain, if value { "1" } else { "0" }),
            None => Self::new(Sort::Unknown, ""),
        }
    }

    pub fn is(&self, text: &str) -> bool {
        self.text == text
    }
}

/// Names that the preprocessor itself provides, and that `defined` is true for.
pub(super) fn is_operator(name: &str) -> bool {
    matches!(name, "__has_include" | "__has_include_next")
}

pub(super) fn spell(pieces: &[Piece<'_>]) -> String {
    pieces.iter().map(|piece| &*piece.text).collect()
}

pub(super) fn expand<'a>(
    text: &'a str,
    environment: &'a dyn Environment,
) -> Option<Vec<Piece<'a>>> {
    let mut expander = Expander {
        environment,
        active: Vec::new(),
        budget: MAX_PIECES,
        pasted_unknown: false,
    };
    expander.expand(pieces(text), 0)
}

fn pieces(text: &str) -> Vec<Piece<'_>> {
    lexer::tokens(text.as_bytes())
        .filter(|token| !matches!(token.kind, TokenKind::Comment | TokenKind::DirectiveEnd))
        .map(|token| {
            let is_name = token.kind == TokenKind::Identifier;
            let sort = if is_name { Sort::Name } else { Sort::Plain };
            Piece::new(sort, text.get(token.range).unwrap_or_default())
        })
        .collect()
}

struct Expander<'a> {
    environment: &'a dyn Environment,
    /// The macros whose expansions are being read.
    active: Vec<&'a str>,
    budget: usize,
    /// `##` was applied to something unknown. The result may have been any macro, with commas or
    /// without, so nothing is known of the outermost call. That is how `IS_ENABLED` stays unknown.
    pasted_unknown: bool,
}

impl<'a> Expander<'a> {
    fn expand(&mut self, mut input: Vec<Piece<'a>>, depth: usize) -> Option<Vec<Piece<'a>>> {
        if depth > MAX_DEPTH {
            return None;
        }
        input.reverse();
        let (mut output, mut call_start) = (Vec::new(), 0);
        loop {
            self.leave_finished(&mut input);
            if depth == 0 && self.active.is_empty() {
                if std::mem::take(&mut self.pasted_unknown) {
                    output.truncate(call_start);
                    output.push(Piece::truth(None));
                }
                call_start = output.len();
            }
            let Some(piece) = input.pop() else {
                return Some(output);
            };
            match &*piece.text {
                _ if piece.sort != Sort::Name => output.push(piece),
                "defined" => output.push(Piece::truth(self.defined(&mut input)?)),
                name if is_operator(name) => {
                    output.push(Piece::truth(self.has_include(&mut input, depth)?));
                }
                _ => output.extend(self.name(piece, &mut input, depth)?),
            }
        }
    }

    fn leave_finished(&mut self, input: &mut Vec<Piece<'a>>) {
        while input.pop_if(|piece| piece.sort == Sort::End).is_some() {
            self.active.pop();
        }
    }

    fn next(&mut self, input: &mut Vec<Piece<'a>>) -> Option<Piece<'a>> {
        self.leave_finished(input);
        input.pop()
    }

    fn defined(&mut self, input: &mut Vec<Piece<'a>>) -> Option<Option<bool>> {
        let mut name = self.next(input)?;
        if name.is("(") {
            name = self.next(input)?;
            self.next(input).filter(|close| close.is(")"))?;
        }
        Some(match name.sort {
            Sort::Plain | Sort::End => None,
            _ if is_operator(&name.text) => Some(true),
            _ => self.environment.meaning(&name.text).is_defined(),
        })
    }

    fn has_include(&mut self, input: &mut Vec<Piece<'a>>, depth: usize) -> Option<Option<bool>> {
        let operand = self.arguments(input, 1)?.pop()?;
        let include = Include::parse(&spell(&operand))
            .or_else(|| Include::parse(&spell(&self.expand(operand, depth + 1)?)));
        Some(include.and_then(|include| self.environment.has_include(&include)))
    }

    /// Puts a macro's expansion back on the input. Any other name is given back.
    fn name(
        &mut self,
        piece: Piece<'a>,
        input: &mut Vec<Piece<'a>>,
        depth: usize,
    ) -> Option<Option<Piece<'a>>> {
        let next = input.iter().rfind(|next| next.sort != Sort::End);
        let is_call = next.is_some_and(|next| next.is("("));
        let sort = match self.environment.meaning(&piece.text) {
            Meaning::Defined(_) if self.active.contains(&&*piece.text) => Sort::Spent,
            Meaning::Defined(called) if is_call || !called.takes_arguments() => {
                let expansion = self.call(called, input, depth)?;
                self.budget = self.budget.checked_sub(expansion.len() + 1)?;
                self.active.push(called.name());
                input.push(Piece::new(Sort::End, ""));
                input.extend(expansion.into_iter().rev());
                return Some(None);
            }
            Meaning::Defined(_) | Meaning::Undefined => Sort::Name,
            Meaning::Opaque | Meaning::Unknown => Sort::Unknown,
        };
        Some(Some(Piece { sort, ..piece }))
    }

    /// Takes a call's parentheses off the input. The last of `most` arguments keeps its commas.
    fn arguments(
        &mut self,
        input: &mut Vec<Piece<'a>>,
        most: usize,
    ) -> Option<Vec<Vec<Piece<'a>>>> {
        self.next(input).filter(|open| open.is("("))?;
        let (mut arguments, mut depth) = (vec![Vec::new()], 0_usize);
        loop {
            let piece = self.next(input)?;
            match &*piece.text {
                ")" if depth == 0 => return Some(arguments),
                "," if depth == 0 && arguments.len() < most => {
                    arguments.push(Vec::new());
                    continue;
                }
                "(" => depth += 1,
                ")" => depth -= 1,
                _ => {}
            }
            arguments.last_mut()?.push(piece);
        }
    }

    fn call(
        &mut self,
        called: &'a Macro,
        input: &mut Vec<Piece<'a>>,
        depth: usize,
    ) -> Option<Vec<Piece<'a>>> {
        let definition = pieces(called.text());
        if !called.takes_arguments() {
            return self.substitute(&definition[1..], &[], &[], depth);
        }
        let close = definition.iter().position(|piece| piece.is(")"))?;
        let parameters: Vec<&str> = definition[2..close]
            .split(|piece| piece.is(","))
            .filter_map(|parameter| parameter.first())
            .map(|first| match &*first.text {
                "..." => "__VA_ARGS__",
                name => name,
            })
            .collect();
        let mut arguments = self.arguments(input, parameters.len())?;
        arguments.resize(parameters.len(), Vec::new());
        self.substitute(&definition[close + 1..], &parameters, &arguments, depth)
    }

    fn substitute(
        &mut self,
        body: &[Piece<'a>],
        parameters: &[&str],
        arguments: &[Vec<Piece<'a>>],
        depth: usize,
    ) -> Option<Vec<Piece<'a>>> {
        let mut output: Vec<Piece<'a>> = Vec::with_capacity(body.len());
        let mut left_is_empty = true;
        for (at, piece) in body.iter().enumerate() {
            if piece.is("##") || piece.is("#") {
                continue;
            }
            let follows = |operator| at > 0 && body[at - 1].is(operator);
            let is_pasted = follows("##") || body.get(at + 1).is_some_and(|next| next.is("##"));
            let position = parameters.iter().position(|name| piece.is(name));
            let start = output.len();
            match position.map(|position| &arguments[position]) {
                None => output.push(piece.clone()),
                Some(argument) if follows("#") => output.push(Piece {
                    sort: Sort::Plain,
                    text: format!("\"{}\"", spell(argument)).into(),
                }),
                Some(argument) if is_pasted => output.extend_from_slice(argument),
                Some(argument) => output.extend(self.expand(argument.clone(), depth + 1)?),
            }
            let added = output.len() - start;
            self.budget = self.budget.checked_sub(added)?;
            if follows("##") && !left_is_empty {
                self.paste(&mut output, start)?;
            } else {
                left_is_empty = added == 0;
            }
        }
        Some(output)
    }

    /// Joins the piece at `right`, if there is one, to the piece before it.
    fn paste(&mut self, output: &mut Vec<Piece<'a>>, right: usize) -> Option<()> {
        let left = right.checked_sub(1)?;
        // In GNU C, `, ## arguments` only drops the comma when there are no arguments.
        if right == output.len() {
            output.pop_if(|last| last.is(","));
            return Some(());
        }
        if output[left].is(",") {
            return Some(());
        }
        let second = output.remove(right);
        let first = &mut output[left];
        self.pasted_unknown |= first.sort == Sort::Unknown || second.sort == Sort::Unknown;
        first.text.to_mut().push_str(&second.text);
        self.budget = self.budget.checked_sub(first.text.len() / 16)?;
        let is_name = first
            .text
            .starts_with(|start: char| start == '_' || start.is_ascii_alphabetic());
        first.sort = if is_name { Sort::Name } else { Sort::Plain };
        Some(())
    }
}
