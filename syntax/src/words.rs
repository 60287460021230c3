//! Tokens that carry their text, and the ways of walking over them that all readers share.

use std::ops::Range;

use crate::lexer::{Token, TokenKind, tokens_in};

#[derive(Debug, Clone, Copy)]
pub struct Word<'a> {
    pub kind: TokenKind,
    pub text: &'a [u8],
    pub start: usize,
    /// White space or a comment comes before it.
    pub spaced: bool,
}

impl<'a> Word<'a> {
    pub fn new(src: &'a [u8], token: &Token, previous: Option<&Word<'_>>) -> Self {
        let start = token.range.start;
        let spaced = previous.is_none_or(|previous| previous.end() != start);
        Self {
            kind: token.kind,
            text: token.text(src),
            start,
            spaced,
        }
    }

    #[inline]
    pub fn is(&self, text: &str) -> bool {
        self.text == text.as_bytes()
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_identifier(&self) -> bool {
        self.kind == TokenKind::Identifier
    }

    pub fn keyword(&self) -> Option<Keyword> {
        keyword(self.text)
    }

    /// An identifier that is not a keyword.
    pub fn is_name(&self) -> bool {
        self.is_identifier() && self.keyword().is_none()
    }

    pub fn opens(&self) -> bool {
        matches!(self.text, b"(" | b"[" | b"{")
    }

    pub fn closes(&self) -> bool {
        matches!(self.text, b")" | b"]" | b"}")
    }

    pub fn string(&self) -> String {
        String::from_utf8_lossy(self.text).into_owned()
    }
}

/// The words of a range, without comments.
pub fn read(src: &[u8], range: Range<usize>) -> Vec<Word<'_>> {
    let mut words = Vec::with_capacity((range.len() / 4).min(1024));
    for token in tokens_in(src, range) {
        if !matches!(token.kind, TokenKind::Comment | TokenKind::DirectiveEnd) {
            words.push(Word::new(src, &token, words.last()));
        }
    }
    words
}

/// As [`read`] of all of `src`, but one word at a time. A large file's words take much memory.
pub fn each(src: &[u8]) -> impl Iterator<Item = Word<'_>> {
    let is_code = |it: &Token| !matches!(it.kind, TokenKind::Comment | TokenKind::DirectiveEnd);
    let code = tokens_in(src, 0..src.len()).filter(is_code);
    code.scan(None, |previous, token| {
        *previous = Some(Word::new(src, &token, previous.as_ref()));
        *previous
    })
}

/// The text of the word at `index`, or nothing past the end.
#[inline]
pub fn text_at<'a>(words: &[Word<'a>], index: usize) -> &'a [u8] {
    words.get(index).map_or(b"", |word| word.text)
}

/// The index after the bracket that closes the one at `open`, or the end if none does.
pub fn group_end(words: &[Word<'_>], open: usize) -> usize {
    let mut depth = 0_usize;
    for (index, word) in words.iter().enumerate().skip(open) {
        if word.opens() {
            depth += 1;
        } else if word.closes() {
            depth = depth.saturating_sub(1);
        }
        if depth == 0 {
            return index + 1;
        }
    }
    words.len()
}

/// What lies between the brackets of the group at `open`.
pub fn inside(words: &[Word<'_>], open: usize) -> Range<usize> {
    open + 1..group_end(words, open).saturating_sub(1).max(open + 1)
}

/// The first index in `range` that is outside brackets and holds `wanted`, or the range's end.
pub fn find_outside(words: &[Word<'_>], range: Range<usize>, wanted: &str) -> usize {
    let words = &words[..range.end];
    let mut at = range.start;
    while at < words.len() && !words[at].is(wanted) {
        at = group_end(words, at);
    }
    at
}

/// The parts of `range` between the separators that are outside brackets.
pub fn split<'w>(
    words: &'w [Word<'_>],
    mut range: Range<usize>,
    separator: &'w str,
) -> impl Iterator<Item = Range<usize>> + 'w {
    std::iter::from_fn(move || {
        if range.is_empty() {
            return None;
        }
        let part = range.start..find_outside(words, range.clone(), separator);
        range.start = part.end + 1;
        Some(part)
    })
}

/// The words on one line, with at most one space between two.
pub fn join<'w, 'a: 'w>(words: impl IntoIterator<Item = &'w Word<'a>>) -> String {
    let mut line = Vec::with_capacity(64);
    let mut previous: Option<&Word<'_>> = None;
    for word in words {
        let spaced = match (previous.map(|previous| previous.text), word.text) {
            (None | Some(b"(" | b"["), _) | (_, b")" | b"]" | b"," | b";") => false,
            (Some(b","), _) => true,
            _ => word.spaced || previous.is_some_and(|previous| previous.end() != word.start),
        };
        if spaced {
            line.push(b' ');
        }
        line.extend_from_slice(word.text);
        previous = Some(word);
    }
    String::from_utf8(line).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into())
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keyword {
    /// A storage class or a function specifier.
    Storage,
    Qualifier,
    Primitive,
    /// `struct`, `union` or `enum`.
    Tag,
    Typeof,
    /// Takes parentheses, and says nothing of the type.
    Attribute,
    Asm,
    /// `sizeof` and its like.
    Operator,
    Statement,
}

pub fn keyword(name: &[u8]) -> Option<Keyword> {
    Some(match name {
        b"static" | b"extern" | b"typedef" | b"register" | b"auto" | b"inline" | b"__inline"
        | b"__inline__" | b"_Noreturn" | b"_Thread_local" | b"__thread" | b"__extension__" => {
            Keyword::Storage
        }
        b"const" | b"__const" | b"__const__" | b"volatile" | b"__volatile" | b"__volatile__"
        | b"restrict" | b"__restrict" | b"__restrict__" | b"_Atomic" => Keyword::Qualifier,
        b"void" | b"char" | b"short" | b"int" | b"long" | b"float" | b"double" | b"signed"
        | b"__signed" | b"__signed__" | b"unsigned" | b"_Bool" | b"_Complex" | b"__int128"
        | b"__auto_type" => Keyword::Primitive,
        b"struct" | b"union" | b"enum" => Keyword::Tag,
        b"typeof" | b"__typeof" | b"__typeof__" | b"typeof_unqual" | b"__typeof_unqual__" => {
            Keyword::Typeof
        }
        b"__attribute__" | b"__attribute" | b"__declspec" | b"_Alignas" | b"_Pragma" => {
            Keyword::Attribute
        }
        b"asm" | b"__asm" | b"__asm__" => Keyword::Asm,
        b"sizeof" | b"_Alignof" | b"__alignof" | b"__alignof__" | b"_Generic" => Keyword::Operator,
        b"if" | b"else" | b"for" | b"while" | b"do" | b"switch" | b"case" | b"default"
        | b"break" | b"continue" | b"return" | b"goto" => Keyword::Statement,
        _ => return None,
    })
}

/// Whether this is a keyword of C or of GNU C.
pub fn is_keyword(name: &[u8]) -> bool {
    keyword(name).is_some()
}

/// Whether a name is spelt as macros are.
pub fn is_upper_case(name: &[u8]) -> bool {
    !name.iter().any(u8::is_ascii_lowercase)
}

/// Whether a name is spelt as typedefs are: `size_t`, `u32`, `__be16`.
pub fn looks_like_typedef(name: &[u8]) -> bool {
    let bare = name.strip_prefix(b"__").unwrap_or(name);
    let digits = bare
        .iter()
        .rev()
        .take_while(|byte| byte.is_ascii_digit())
        .count();
    let (stem, bits) = bare.split_at(bare.len() - digits);
    let sized = matches!(bits, b"8" | b"16" | b"32" | b"64" | b"128")
        && matches!(
            stem,
            b"u" | b"s" | b"le" | b"be" | b"sum" | b"virtio" | b"uint" | b"int"
        );
    sized
        || name.ends_with(b"_t")
        || matches!(
            bare,
            b"bool" | b"uint" | b"ulong" | b"ushort" | b"uchar" | b"wsum"
        )
        || matches!(bare, b"u_char" | b"u_short" | b"u_int" | b"u_long")
}
