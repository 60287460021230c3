//! A C file as tokens with matched brackets.
//!
//! Fixes are learnt and made on tokens, not trees, so that they reach the bodies of macros and
//! every branch of a conditional, and leave each other byte of a file as it was.

mod conditions;
mod expressions;
mod functions;
mod statements;

use std::ops::Range;

use prequel_syntax::{Item, LineIndex, TokenKind, is_keyword, items, lexer};

pub use conditions::{Activity, KernelVersion};
pub use expressions::is_null;
pub use functions::{Function, Parameter, Signature};

/// A run of tokens, by their positions in a [`Code`].
pub type Span = Range<usize>;

pub const DIRECTIVE_END: &str = "#end";

#[derive(Debug, Clone)]
pub struct Word<'a> {
    /// For the start of a directive, its name without the `#`.
    pub text: &'a str,
    pub kind: TokenKind,
    pub bytes: Range<usize>,
    /// The other end of a bracket or directive; for anything else, the word itself.
    partner: usize,
    /// The bracket or directive that this word is directly inside.
    parent: Option<usize>,
}

pub struct Code<'a> {
    pub src: &'a [u8],
    pub words: Vec<Word<'a>>,
    pub items: Vec<Item>,
    pub lines: LineIndex,
}

impl<'a> Code<'a> {
    pub fn new(src: &'a [u8]) -> Self {
        let mut words: Vec<Word<'a>> = (lexer::tokens(src))
            .filter(|token| token.kind != TokenKind::Comment)
            .enumerate()
            .map(|(position, token)| Word {
                text: spelling(token.kind, token.text(src)),
                kind: token.kind,
                bytes: token.range,
                partner: position,
                parent: None,
            })
            .collect();
        match_brackets(&mut words);
        Self {
            src,
            words,
            items: items::split(src),
            lines: LineIndex::new(src),
        }
    }

    pub fn all(&self) -> Span {
        0..self.words.len()
    }

    /// The empty string beyond either end of the file.
    pub fn text(&self, at: usize) -> &'a str {
        self.words.get(at).map_or("", |word| word.text)
    }

    pub fn text_before(&self, at: usize) -> &'a str {
        self.text(at.wrapping_sub(1))
    }

    pub fn is_kind(&self, at: usize, kind: TokenKind) -> bool {
        self.words.get(at).is_some_and(|word| word.kind == kind)
    }

    /// Whether the word is an identifier other than a keyword.
    pub fn is_name(&self, at: usize) -> bool {
        self.is_kind(at, TokenKind::Identifier) && !is_keyword(self.text(at).as_bytes())
    }

    pub fn is_directive(&self, at: usize) -> bool {
        self.is_kind(at, TokenKind::DirectiveStart)
    }

    /// Whether the word follows `.` or `->`.
    pub fn is_member(&self, at: usize) -> bool {
        matches!(self.text_before(at), "." | "->")
    }

    pub fn partner(&self, at: usize) -> usize {
        self.words.get(at).map_or(at, |word| word.partner)
    }

    pub fn parent(&self, at: usize) -> Option<usize> {
        self.words.get(at)?.parent
    }

    /// The position after the word, or after the whole group that it opens.
    pub fn skip(&self, at: usize) -> usize {
        self.partner(at).max(at) + 1
    }

    /// What the bracket at `open` holds.
    pub fn inside(&self, open: usize) -> Span {
        open + 1..self.partner(open).max(open + 1)
    }

    /// The first word of each word or group that is directly in the span.
    pub fn elements(&self, span: Span) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(span.start), |&at| Some(self.skip(at)))
            .take_while(move |&at| at < span.end)
    }

    pub fn texts(&self, span: Span) -> impl Iterator<Item = &'a str> + Clone {
        self.words[span].iter().map(|word| word.text)
    }

    pub fn same(&self, span: Span, other: &Code<'_>, other_span: Span) -> bool {
        span.len() == other_span.len() && self.texts(span).eq(other.texts(other_span))
    }

    /// The bytes from the first word of a span that is not empty to its last.
    pub fn bytes(&self, span: Span) -> Range<usize> {
        self.words[span.start].bytes.start..self.words[span.end - 1].bytes.end
    }

    pub fn line(&self, at: usize) -> u32 {
        self.lines.line(self.words[at].bytes.start)
    }

    pub fn span_of(&self, bytes: Range<usize>) -> Span {
        let first_from = |offset| self.words.partition_point(|word| word.bytes.start < offset);
        first_from(bytes.start)..first_from(bytes.end)
    }

    pub fn item_at(&self, at: usize) -> Option<&Item> {
        items::at(&self.items, self.words.get(at)?.bytes.start)
    }

    /// Whether white space parts the word from the one before.
    pub fn is_spaced(&self, at: usize) -> bool {
        at > 0 && self.words[at - 1].bytes.end < self.words[at].bytes.start
    }

    /// The span on one line.
    pub fn show(&self, span: Span) -> String {
        let mut shown = String::new();
        for at in span.clone() {
            if at > span.start && self.is_spaced(at) && self.text_before(at) != "(" {
                shown.push(' ');
            }
            shown.push_str(self.text(at));
        }
        shown
    }

    /// Where `name` is an identifier in the span.
    pub fn find(&self, name: &str, span: Span) -> impl Iterator<Item = usize> {
        span.filter(move |&at| self.text(at) == name && self.is_kind(at, TokenKind::Identifier))
    }

    /// Where `name` stands for a variable, function or macro: not for a member or a tag.
    pub fn uses(&self, name: &str, span: Span) -> impl Iterator<Item = usize> {
        self.find(name, span)
            .filter(|&at| !self.is_member(at) && !self.is_tag(at))
    }

    pub fn is_tag(&self, at: usize) -> bool {
        matches!(self.text_before(at), "struct" | "union" | "enum")
    }

    /// Where the words of `wanted` stand in the span as an expression of their own.
    pub fn occurrences(&self, span: Span, other: &Code<'_>, wanted: Span) -> Vec<Span> {
        let starts = span.start..(span.end + 1).saturating_sub(wanted.len());
        starts
            .map(|start| start..start + wanted.len())
            .filter(|found| self.same(found.clone(), other, wanted.clone()))
            .filter(|found| !self.is_member(found.start) && !self.is_tag(found.start))
            .collect()
    }

    pub fn holds_directive(&self, span: Span) -> bool {
        span.into_iter().any(|at| self.is_directive(at))
    }
}

fn spelling(kind: TokenKind, text: &[u8]) -> &str {
    let text = match kind {
        TokenKind::DirectiveEnd => return DIRECTIVE_END,
        TokenKind::DirectiveStart => lexer::directive_name(text),
        _ => text,
    };
    str::from_utf8(text).unwrap_or("\u{fffd}")
}

/// Each branch of a conditional starts with the brackets that were open at its `#if`.
fn match_brackets(words: &mut [Word<'_>]) {
    // Conditionals are rarely inside more brackets, and copying more would take quadratic time.
    const REMEMBERED_DEPTH: usize = 64;
    let mut open: Vec<usize> = Vec::new();
    let mut at_conditionals: Vec<Option<Vec<usize>>> = Vec::new();
    for at in 0..words.len() {
        let mut opener = None;
        match (words[at].kind, words[at].text) {
            (TokenKind::DirectiveStart, "if" | "ifdef" | "ifndef") => {
                at_conditionals.push((open.len() <= REMEMBERED_DEPTH).then(|| open.clone()));
            }
            (TokenKind::DirectiveStart, "else" | "elif") => {
                if let Some(Some(saved)) = at_conditionals.last() {
                    open.clone_from(saved);
                }
            }
            (TokenKind::DirectiveStart, "endif") => drop(at_conditionals.pop()),
            (TokenKind::DirectiveEnd, _) => {
                opener = std::iter::from_fn(|| open.pop())
                    .find(|&start| words[start].kind == TokenKind::DirectiveStart);
            }
            (TokenKind::Punct, close @ (")" | "]" | "}")) => {
                let pairs = |start: &mut usize| {
                    matches!(
                        (words[*start].text, close),
                        ("(", ")") | ("[", "]") | ("{", "}")
                    )
                };
                opener = open.pop_if(pairs);
            }
            _ => {}
        }
        if let Some(start) = opener {
            (words[start].partner, words[at].partner) = (at, start);
        }
        words[at].parent = open.last().copied();
        let word = &words[at];
        if word.kind == TokenKind::DirectiveStart || matches!(word.text, "(" | "[" | "{") {
            open.push(at);
        }
    }
}
