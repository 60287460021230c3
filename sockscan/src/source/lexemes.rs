//! Compact tokens for C and C++, from the shared C lexer.

use std::hash::BuildHasher;
use std::ops::Range;

use prequel_syntax::lexer::{self, TokenKind, Tokens};
use rustc_hash::FxBuildHasher;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Name,
    Number,
    String,
    Punct,
    Comment,
    DirectiveStart,
    DirectiveEnd,
    Header,
    Other,
    /// `#if`, `#else` and `#endif`, where they choose between whole statements or single values.
    Fork,
    Alternative,
    Join,
}

#[derive(Debug, Clone, Copy)]
pub struct Lexeme {
    pub kind: Kind,
    /// The character of a one-character punctuator, else 0.
    pub symbol: u8,
    /// For [`super::NameFilter`]; 0 for what is not a name.
    hash: u16,
    pub start: u32,
    pub end: u32,
}

impl Lexeme {
    #[inline]
    pub fn text<'a>(&self, source: &'a str) -> &'a str {
        let range = self.start as usize..self.end as usize;
        source.get(range).unwrap_or_default()
    }

    #[inline]
    pub fn hash(&self) -> u16 {
        self.hash
    }

    pub fn is_marker(&self) -> bool {
        matches!(self.kind, Kind::Fork | Kind::Alternative | Kind::Join)
    }
}

#[inline]
fn hash(name: &[u8]) -> u16 {
    (FxBuildHasher.hash_one(name) as u16).max(1)
}

/// As [`Lexeme::hash`] has it.
pub fn name_hash(name: &str) -> u16 {
    hash(name.as_bytes())
}

/// The value of an integer literal.
pub fn integer(literal: &str) -> Option<i64> {
    let digits = literal.trim_end_matches(['u', 'U', 'l', 'L']);
    match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => i64::from_str_radix(&digits[2..], 16).ok(),
        [b'0', ..] => i64::from_str_radix(digits, 8).ok(),
        _ => digits.parse().ok(),
    }
}

/// Adds what C++ has beyond C: `::`, raw strings and digit separators.
pub struct Lexemes<'a> {
    source: &'a [u8],
    tokens: Tokens<'a>,
    in_directive: bool,
}

impl<'a> Lexemes<'a> {
    pub fn new(source: &'a str) -> Self {
        Self {
            source: source.as_bytes(),
            tokens: lexer::tokens(source.as_bytes()),
            in_directive: false,
        }
    }

    #[cold]
    fn raw_string_end(&self, prefix: &Range<usize>) -> Option<usize> {
        const MAX_DELIMITER: usize = 16;
        let raw = matches!(
            &self.source[prefix.clone()],
            b"R" | b"LR" | b"uR" | b"UR" | b"u8R"
        );
        let rest = self.source.get(prefix.end + 1..).filter(|_| raw)?;
        let open = rest
            .iter()
            .take(MAX_DELIMITER + 1)
            .position(|&b| b == b'(')?;
        let close = [b")", &rest[..open], b"\""].concat();
        let length = memchr::memmem::find(rest, &close).map_or(rest.len(), |at| at + close.len());
        Some(prefix.end + 1 + length)
    }

    #[cold]
    fn separated_number_end(&self, from: usize) -> usize {
        let digits = self.source[from..].iter();
        from + digits
            .take_while(|&&b| b == b'\'' || b.is_ascii_alphanumeric())
            .count()
    }

    fn resume_at(&mut self, offset: usize) -> usize {
        self.tokens = lexer::tokens_in(self.source, offset..self.source.len());
        offset
    }
}

impl Iterator for Lexemes<'_> {
    type Item = Lexeme;

    #[inline]
    fn next(&mut self) -> Option<Lexeme> {
        let token = self.tokens.next()?;
        let Range { start, mut end } = token.range;
        let following = self.source.get(end).copied().unwrap_or(0);
        let (mut symbol, mut name_hash) = (0, 0);
        let kind = match token.kind {
            TokenKind::Identifier => {
                if following == b'"'
                    && !self.in_directive
                    && let Some(close) = self.raw_string_end(&(start..end))
                {
                    end = self.resume_at(close);
                    Kind::String
                } else {
                    name_hash = hash(&self.source[start..end]);
                    Kind::Name
                }
            }
            TokenKind::Punct => {
                if self.source[start] == b':' && following == b':' {
                    end = self.tokens.next()?.range.end;
                } else if end == start + 1 {
                    symbol = self.source[start];
                }
                Kind::Punct
            }
            TokenKind::Number => {
                if following == b'\'' && !self.in_directive {
                    end = self.resume_at(self.separated_number_end(end));
                }
                Kind::Number
            }
            TokenKind::String => Kind::String,
            TokenKind::Comment => Kind::Comment,
            TokenKind::HeaderName => Kind::Header,
            TokenKind::Char | TokenKind::Other => Kind::Other,
            TokenKind::DirectiveStart => {
                self.in_directive = true;
                Kind::DirectiveStart
            }
            TokenKind::DirectiveEnd => {
                self.in_directive = false;
                Kind::DirectiveEnd
            }
        };
        Some(Lexeme {
            kind,
            symbol,
            hash: name_hash,
            start: start as u32,
            end: end as u32,
        })
    }
}
