//! Reads the tokens of a header or of declarations, one at a time.

use std::ops::Range;

use prequel_syntax::{Token, TokenKind, lexer};

use super::error::{Parsed, fault};
use super::sections::Source;

pub(super) struct Cursor<'a> {
    source: &'a Source,
    tokens: Vec<Token>,
    next: usize,
    end: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a Source, range: Range<usize>) -> Self {
        Self {
            source,
            end: range.end,
            tokens: lexer::tokens_in(&source.bytes, range).collect(),
            next: 0,
        }
    }

    pub fn is_done(&self) -> bool {
        self.next >= self.tokens.len()
    }

    pub fn offset(&self) -> usize {
        let token = self.tokens.get(self.next);
        token.map_or(self.end, |token| token.range.start)
    }

    /// The text of the token `ahead` places on; empty past the end.
    pub fn peek(&self, ahead: usize) -> &'a str {
        let token = self.tokens.get(self.next + ahead);
        let text = token.map(|token| token.text(&self.source.bytes));
        text.and_then(|text| str::from_utf8(text).ok())
            .unwrap_or("")
    }

    pub fn is(&self, ahead: usize, kind: TokenKind) -> bool {
        let token = self.tokens.get(self.next + ahead);
        token.is_some_and(|token| token.kind == kind)
    }

    pub fn take(&mut self) -> &'a str {
        let text = self.peek(0);
        self.next += 1;
        text
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek(0) == text;
        self.next += usize::from(found);
        found
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) {
            return Ok(());
        }
        self.expected(&format!("`{text}`"))
    }

    pub fn name(&mut self, what: &str) -> Parsed<&'a str> {
        if self.is(0, TokenKind::Identifier) {
            return Ok(self.take());
        }
        self.expected(what)
    }

    pub fn expected<T>(&self, what: &str) -> Parsed<T> {
        let found = if self.is_done() { "@" } else { self.peek(0) };
        fault(
            self.offset(),
            format!("expected {what}, but found `{found}`"),
        )
    }
}
