//! Expands macros: in a condition, with `defined` and `__has_include`, or in code.

use std::borrow::Cow;

use crate::condition::{Environment, Macro, Meaning};
use crate::includes::Include;
use crate::lexer::{self, TokenKind};

/// How many tokens one outermost call may produce. `IS_ENABLED` takes about a hundred.
const MAX_PIECES: usize = 1_000_000;
/// How many tokens a whole file may expand to.
const MAX_OUTPUT: usize = 20_000_000;
/// How deeply macro calls may be nested in arguments.
const MAX_DEPTH: usize = 128;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sort {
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

/// One token of an expansion.
#[derive(Debug, Clone)]
pub struct Piece<'a> {
    pub(crate) sort: Sort,
    pub text: Cow<'a, str>,
    /// Where the text has this token, or else the call that produced it.
    pub offset: usize,
    /// The macro whose body spells it. `None` for a token of the text itself.
    pub maker: Option<&'a str>,
    /// White space comes before it.
    spaced: bool,
}

/// A call of a macro with the wrong number of arguments. It is left as it is.
#[derive(Debug, Clone)]
pub struct Miscall<'a> {
    pub name: Piece<'a>,
    pub given: usize,
    pub expected: usize,
}

/// Says whether to expand a macro that is met inside so many braces.
pub type Choice<'a> = dyn Fn(&Macro, usize) -> bool + 'a;

/// Expands the chosen macros in code that has no directives. `None` if that goes beyond the
/// limits, or a call is never closed.
pub fn expand_code<'a>(
    code: &'a str,
    environment: &'a dyn Environment,
    choice: &'a Choice<'a>,
) -> Option<(Vec<Piece<'a>>, Vec<Miscall<'a>>)> {
    let mut expander = Expander::new(environment, Some(choice));
    let pieces = expander.expand(pieces(code), 0)?;
    Some((pieces, expander.miscalls))
}

impl<'a> Piece<'a> {
    fn new(sort: Sort, text: &'a str) -> Self {
        Self {
            sort,
            text: Cow::Borrowed(text),
            offset: 0,
            maker: None,
            spaced: false,
        }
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
pub(crate) fn is_operator(name: &str) -> bool {
    matches!(name, "__has_include" | "__has_include_next")
}

pub(crate) fn spell(pieces: &[Piece<'_>]) -> String {
    pieces.iter().map(|piece| &*piece.text).collect()
}

pub(crate) fn expand<'a>(
    text: &'a str,
    environment: &'a dyn Environment,
) -> Option<Vec<Piece<'a>>> {
    Expander::new(environment, None).expand(pieces(text), 0)
}

/// What a call of one macro stands for. `None` if it has the wrong number of arguments.
pub(crate) fn expand_call(call: &str, called: &Macro) -> Option<String> {
    let (pieces, miscalls) = expand_code(call, called, &|_, _| true)?;
    let spelt = pieces
        .iter()
        .flat_map(|it| [if it.spaced { " " } else { "" }, &it.text]);
    miscalls.is_empty().then(|| spelt.collect())
}

fn pieces(text: &str) -> Vec<Piece<'_>> {
    lexer::tokens(text.as_bytes())
        .filter(|token| !matches!(token.kind, TokenKind::Comment | TokenKind::DirectiveEnd))
        .map(|token| {
            let is_name = token.kind == TokenKind::Identifier;
            let sort = if is_name { Sort::Name } else { Sort::Plain };
            Piece {
                offset: token.range.start,
                spaced: text.as_bytes()[..token.range.start]
                    .last()
                    .is_some_and(u8::is_ascii_whitespace),
                ..Piece::new(sort, text.get(token.range).unwrap_or_default())
            }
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
    /// `None` in a condition, where every macro is expanded.
    choice: Option<&'a Choice<'a>>,
    /// How many braces are open in the output.
    braces: usize,
    miscalls: Vec<Miscall<'a>>,
}

impl<'a> Expander<'a> {
    fn new(environment: &'a dyn Environment, choice: Option<&'a Choice<'a>>) -> Self {
        Self {
            environment,
            active: Vec::new(),
            budget: MAX_PIECES,
            pasted_unknown: false,
            choice,
            braces: 0,
            miscalls: Vec::new(),
        }
    }

    fn expand(&mut self, mut input: Vec<Piece<'a>>, depth: usize) -> Option<Vec<Piece<'a>>> {
        if depth > MAX_DEPTH {
            return None;
        }
        input.reverse();
        let (mut output, mut call_start) = (Vec::new(), 0);
        loop {
            self.leave_finished(&mut input);
            if depth == 0 && self.active.is_empty() {
                if std::mem::take(&mut self.pasted_unknown) && self.choice.is_none() {
                    output.truncate(call_start);
                    output.push(Piece::truth(None));
                }
                call_start = output.len();
                self.budget = MAX_PIECES.min(MAX_OUTPUT.checked_sub(call_start)?);
            }
            let Some(piece) = input.pop() else {
                return Some(output);
            };
            match &*piece.text {
                text if piece.sort != Sort::Name => {
                    match text {
                        "{" if depth == 0 => self.braces += 1,
                        "}" if depth == 0 => self.braces = self.braces.saturating_sub(1),
                        _ => {}
                    }
                    output.push(piece);
                }
                _ if self.choice.is_some() => output.extend(self.name(piece, &mut input, depth)?),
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
                let Some(expansion) = self.call(called, &piece, input, depth)? else {
                    let sort = Sort::Spent;
                    return Some(Some(Piece { sort, ..piece }));
                };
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

    /// The inner `None` is a call that stays as it is.
    fn call(
        &mut self,
        called: &'a Macro,
        name: &Piece<'a>,
        input: &mut Vec<Piece<'a>>,
        depth: usize,
    ) -> Option<Option<Vec<Piece<'a>>>> {
        let mut definition = pieces(called.text());
        for piece in &mut definition {
            (piece.offset, piece.maker) = (name.offset, Some(called.name()));
        }
        let is_chosen = self.choice.is_none_or(|choice| choice(called, self.braces));
        if !called.takes_arguments() {
            let body = is_chosen.then(|| self.substitute(&definition[1..], &[], &[], depth));
            return body.map_or(Some(None), |body| body.map(Some));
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
        let is_variadic = definition[close - 1].is("...");
        let (given, expected) = (
            count_arguments(input)?,
            parameters.len() - usize::from(is_variadic),
        );
        // `CALL()` passes one empty argument as well as none.
        if (given > expected && !is_variadic) || given.max(1) < expected {
            let name = name.clone();
            self.miscalls.push(Miscall {
                name,
                given,
                expected,
            });
            return Some(None);
        }
        if !is_chosen {
            return Some(None);
        }
        let mut arguments = self.arguments(input, parameters.len())?;
        arguments.resize(parameters.len(), Vec::new());
        let body = with_optional_parts(&definition[close + 1..], given > expected);
        self.substitute(&body, &parameters, &arguments, depth)
            .map(Some)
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
                    text: format!("\"{}\"", spell(argument).escape_default()).into(),
                    ..piece.clone()
                }),
                Some(argument) if is_pasted => output.extend_from_slice(argument),
                Some(argument) => output.extend(self.expand(argument.clone(), depth + 1)?),
            }
            if let Some(first) = output.get_mut(start) {
                first.spaced = piece.spaced;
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

/// How many arguments the call at the end of the reversed `input` has.
fn count_arguments(input: &[Piece<'_>]) -> Option<usize> {
    let (mut open, mut commas) = (0_usize, 0);
    for (passed, piece) in input
        .iter()
        .rev()
        .filter(|it| it.sort != Sort::End)
        .enumerate()
    {
        match &*piece.text {
            "(" => open += 1,
            ")" if open <= 1 => return Some(commas + usize::from(passed > 1)),
            ")" => open -= 1,
            "," if open == 1 => commas += 1,
            _ => {}
        }
    }
    None
}

/// Keeps or drops what is inside each `__VA_OPT__(...)`.
fn with_optional_parts<'a>(body: &[Piece<'a>], has_extra_arguments: bool) -> Vec<Piece<'a>> {
    let (mut kept, mut open) = (Vec::with_capacity(body.len()), 0_usize);
    let mut rest = body.iter();
    while let Some(piece) = rest.next() {
        if open == 0 && piece.is("__VA_OPT__") {
            rest.next();
            open = 1;
        } else if open == 0 {
            kept.push(piece.clone());
        } else {
            open = open + usize::from(piece.is("(")) - usize::from(piece.is(")"));
            kept.extend((open > 0 && has_extra_arguments).then(|| piece.clone()));
        }
    }
    kept
}
