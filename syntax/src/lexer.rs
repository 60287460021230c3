//! Cuts C into tokens. Any bytes are accepted, and nothing is allocated.

use std::ops::Range;

use memchr::{memchr, memchr_iter};

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum TokenKind {
    /// A name or a keyword.
    Identifier,
    Number,
    String,
    Char,
    Punct,
    Comment,
    /// The `#` and the name of a directive, as in `#define` or `# if`.
    DirectiveStart,
    /// An empty token at the line break that ends a directive.
    DirectiveEnd,
    /// The `<path>` or `"path"` of an `#include`.
    HeaderName,
    /// Bytes that are not C, such as an unclosed quote.
    Other,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub range: Range<usize>,
}

impl Token {
    #[inline]
    pub fn text<'a>(&self, src: &'a [u8]) -> &'a [u8] {
        &src[self.range.clone()]
    }
}

/// Every token of `src`, comments too.
pub fn tokens(src: &[u8]) -> Tokens<'_> {
    tokens_in(src, 0..src.len())
}

/// The tokens of a part of `src`, with offsets into the whole.
pub fn tokens_in(src: &[u8], range: Range<usize>) -> Tokens<'_> {
    let src = &src[..range.end];
    let marked = range.start == 0 && src.starts_with(BYTE_ORDER_MARK);
    Tokens {
        src,
        at: if marked {
            BYTE_ORDER_MARK.len()
        } else {
            range.start
        },
        in_directive: false,
        wants_header: false,
    }
}

/// The names and keywords in code: not in comments, strings or the paths of `#include` lines.
pub fn identifiers(src: &[u8]) -> impl Iterator<Item = &[u8]> {
    tokens(src)
        .filter(|token| token.kind == TokenKind::Identifier)
        .map(|token| token.text(src))
}

/// The `define` of a [`TokenKind::DirectiveStart`] such as `#  define`.
pub fn directive_name(start: &[u8]) -> &[u8] {
    start.get(1..).unwrap_or_default().trim_ascii_start()
}

const fn byte_set(members: &[u8]) -> [bool; 256] {
    let mut set = [false; 256];
    let mut index = 0;
    while index < members.len() {
        set[members[index] as usize] = true;
        index += 1;
    }
    set
}

static NAME_BYTES: [bool; 256] =
    byte_set(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$");
static NAME_OR_BLOCK_BYTES: [bool; 256] =
    byte_set(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_${}\"'/#");
/// Bytes are tested this many at a time, which the compiler does with vector instructions.
const TESTED_AT_ONCE: usize = 16;

/// Whether an identifier can hold this byte.
#[inline]
pub fn is_name_byte(byte: u8) -> bool {
    NAME_BYTES[usize::from(byte)]
}

#[derive(Debug, Clone)]
pub struct Tokens<'a> {
    src: &'a [u8],
    at: usize,
    in_directive: bool,
    wants_header: bool,
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    #[inline(always)]
    fn next(&mut self) -> Option<Token> {
        self.skip_space();
        let start = self.at;
        let kind = match self.src.get(start) {
            None | Some(b'\n') if self.in_directive => {
                (self.in_directive, self.wants_header) = (false, false);
                TokenKind::DirectiveEnd
            }
            None => return None,
            Some(b'0'..=b'9') => self.number(),
            Some(&byte) if is_name_byte(byte) => self.name(),
            Some(&byte) => self.symbol(byte),
        };
        Some(Token {
            kind,
            range: start..self.at,
        })
    }
}

impl Tokens<'_> {
    /// The next token that can open or close something: a brace, one of `brackets`, a directive, a
    /// comment or a literal. Several times faster than reading the tokens in between.
    #[inline]
    pub(crate) fn next_structural(&mut self, brackets: [u8; 2]) -> Option<Token> {
        let [open, close] = brackets;
        // With no branch, so that it can be applied to a whole chunk.
        let stops = |byte: u8| {
            let is = |stop: u8| byte == stop;
            is(b'{') | is(b'}') | is(b'"') | is(b'\'') | is(b'/') | is(b'#') | is(open) | is(close)
        };
        for chunk in self.src[self.at..].as_chunks::<TESTED_AT_ONCE>().0 {
            let mut marks = [0; TESTED_AT_ONCE];
            for (mark, byte) in marks.iter_mut().zip(chunk) {
                *mark = u8::from(stops(*byte));
            }
            let marks = u128::from_le_bytes(marks);
            self.at += marks.trailing_zeros() as usize / 8;
            if marks != 0 {
                return self.next();
            }
        }
        self.advance_while(|byte| !stops(byte));
        self.next()
    }

    /// As `next`, but outside directives it passes over all operators except braces.
    #[inline]
    pub fn next_name_or_block(&mut self) -> Option<Token> {
        if !self.in_directive {
            self.advance_while(|byte| !NAME_OR_BLOCK_BYTES[usize::from(byte)]);
        }
        self.next()
    }

    /// Passes the rest of the current directive, and gives the end of its last token of code.
    pub(crate) fn finish_directive(&mut self) -> usize {
        let mut end = self.at;
        while self.in_directive {
            match self.next() {
                Some(Token {
                    kind: TokenKind::Comment | TokenKind::DirectiveEnd,
                    ..
                })
                | None => {}
                Some(token) => end = token.range.end,
            }
        }
        end
    }

    pub(crate) fn next_code(&mut self) -> Option<Token> {
        self.find(|token| token.kind != TokenKind::Comment)
    }

    pub(crate) fn offset(&self) -> usize {
        self.at
    }

    #[inline]
    fn byte(&self, ahead: usize) -> u8 {
        self.src.get(self.at + ahead).copied().unwrap_or(0)
    }

    #[inline]
    fn advance_while(&mut self, wanted: impl Fn(u8) -> bool) {
        let mut at = self.at;
        while at < self.src.len() && wanted(self.src[at]) {
            at += 1;
        }
        self.at = at;
    }

    #[inline]
    fn skip_space(&mut self) {
        while let Some(byte) = self.src.get(self.at) {
            self.at += match byte {
                b' ' | b'\t' | b'\r' | 0x0B | 0x0C => 1,
                b'\n' if !self.in_directive => 1,
                b'\\' => match self.splice_length() {
                    Some(length) => length,
                    None => return,
                },
                _ => return,
            };
        }
    }

    /// The length of a backslash and its line break. Compilers allow blanks between the two.
    fn splice_length(&self) -> Option<usize> {
        let rest = &self.src[self.at + 1..];
        let blanks = rest
            .iter()
            .position(|byte| !matches!(byte, b' ' | b'\t' | b'\r'))?;
        (rest[blanks] == b'\n').then_some(blanks + 2)
    }

    #[inline(always)]
    fn name(&mut self) -> TokenKind {
        let start = self.at;
        self.advance_while(is_name_byte);
        let next = self.byte(0);
        if matches!(next, b'"' | b'\'')
            && matches!(&self.src[start..self.at], b"L" | b"u" | b"U" | b"u8")
        {
            return self.quoted(next);
        }
        TokenKind::Identifier
    }

    fn number(&mut self) -> TokenKind {
        loop {
            self.advance_while(is_name_byte);
            let after_exponent = matches!(self.src[self.at - 1], b'e' | b'E' | b'p' | b'P');
            match (self.byte(0), self.byte(1)) {
                (b'.', next) if next != b'.' => self.at += 1,
                (b'+' | b'-', b'0'..=b'9') if after_exponent => self.at += 1,
                _ => return TokenKind::Number,
            }
        }
    }

    fn symbol(&mut self, first: u8) -> TokenKind {
        let length = match (first, self.byte(1), self.byte(2)) {
            (b'/', b'*', _) => return self.block_comment(),
            (b'/', b'/', _) => return self.line_comment(),
            (b'<' | b'"', ..) if self.wants_header => return self.header_name(first),
            (b'"' | b'\'', ..) => return self.quoted(first),
            (b'#', ..) if !self.in_directive && self.starts_line() => return self.directive(),
            (b'.', b'0'..=b'9', _) => {
                self.at += 1;
                return self.number();
            }
            (b'.', b'.', b'.') | (b'<', b'<', b'=') | (b'>', b'>', b'=') => 3,
            (b'-', b'>', _) => 2,
            (b'+' | b'-' | b'&' | b'|' | b'<' | b'>' | b'#', second, _) if second == first => 2,
            (b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', b'=', _) => 2,
            (b'<' | b'>' | b'=' | b'!', b'=', _) => 2,
            (b'@' | b'`' | b'\\' | ..=0x1F | 0x7F.., ..) => {
                self.at += 1;
                self.advance_while(|byte| !byte.is_ascii());
                return TokenKind::Other;
            }
            _ => 1,
        };
        self.at += length;
        TokenKind::Punct
    }

    fn starts_line(&self) -> bool {
        let before = &self.src[..self.at];
        let last = before
            .iter()
            .rposition(|byte| !matches!(byte, b' ' | b'\t' | 0x0C));
        let before = &before[..last.map_or(0, |last| last + 1)];
        matches!(
            before,
            [] | [.., b'\n' | b'\r'] | [.., b'*', b'/'] | BYTE_ORDER_MARK
        )
    }

    fn directive(&mut self) -> TokenKind {
        self.at += 1;
        self.advance_while(|byte| matches!(byte, b' ' | b'\t'));
        let name_start = self.at;
        self.advance_while(is_name_byte);
        self.wants_header = self.src[name_start..self.at].starts_with(b"include");
        self.in_directive = true;
        TokenKind::DirectiveStart
    }

    fn header_name(&mut self, open: u8) -> TokenKind {
        let close = if open == b'<' { b'>' } else { b'"' };
        self.wants_header = false;
        self.at += 1;
        self.advance_while(|byte| byte != close && byte != b'\n');
        if self.byte(0) != close {
            return TokenKind::Other;
        }
        self.at += 1;
        TokenKind::HeaderName
    }

    fn block_comment(&mut self) -> TokenKind {
        let body = self.at + 2;
        let rest = &self.src[body..];
        let end = memchr_iter(b'/', rest).find(|slash| rest[..*slash].ends_with(b"*"));
        self.at = end.map_or(self.src.len(), |slash| body + slash + 1);
        TokenKind::Comment
    }

    fn line_comment(&mut self) -> TokenKind {
        while let Some(length) = memchr(b'\n', &self.src[self.at..]) {
            self.at += length;
            if !matches!(self.src[..self.at], [.., b'\\'] | [.., b'\\', b'\r']) {
                self.at -= usize::from(self.src[self.at - 1] == b'\r');
                return TokenKind::Comment;
            }
            self.at += 1;
        }
        self.at = self.src.len();
        TokenKind::Comment
    }

    /// An unclosed quote takes the rest of its line, as it does for a compiler.
    fn quoted(&mut self, quote: u8) -> TokenKind {
        self.at += 1;
        loop {
            self.advance_while(|byte| byte != quote && byte != b'\\' && byte != b'\n');
            match self.byte(0) {
                b'\\' => {
                    let length = self.splice_length().unwrap_or(2);
                    self.at = (self.at + length).min(self.src.len());
                }
                byte if byte == quote => {
                    self.at += 1;
                    return if quote == b'"' {
                        TokenKind::String
                    } else {
                        TokenKind::Char
                    };
                }
                _ => return TokenKind::Other,
            }
        }
    }
}
