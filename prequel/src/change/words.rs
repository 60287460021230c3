//! The tokens of the regions that a change touches, in the form in which they are compared.

use std::hash::{BuildHasher, Hash};

use prequel_syntax::{TokenKind, lexer};
use rustc_hash::FxBuildHasher;

use super::version::Version;

pub struct Word<'a> {
    pub text: &'a [u8],
    pub start: usize,
    pub kind: TokenKind,
    /// Equal for tokens that mean the same. A member's key takes in what it is a member of.
    pub key: u64,
    /// The hunk that holds its line.
    pub hunk: Option<usize>,
    /// It is the last of a statement, a directive, or an entry in braces.
    pub ends_clause: bool,
    /// Names the function that it stands in.
    pub function: u64,
}

pub fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

pub fn read<'a>(version: &Version<'a>) -> Vec<Word<'a>> {
    let mut words = Vec::new();
    for region in version
        .regions()
        .iter()
        .filter(|region| version.is_touched(&region.bytes))
    {
        let mut reader = Reader::default();
        for token in lexer::tokens_in(version.src, region.bytes.clone()) {
            match token.kind {
                TokenKind::Comment => {}
                TokenKind::DirectiveEnd => end_clause(&mut words),
                kind => {
                    let text = token.text(version.src);
                    let (key, ends_clause) = reader.next(text);
                    words.push(Word {
                        text,
                        start: token.range.start,
                        kind,
                        key,
                        hunk: version.hunks_in(&token.range).next(),
                        ends_clause,
                        function: reader.function,
                    });
                }
            }
        }
        end_clause(&mut words);
    }
    words
}

fn end_clause(words: &mut [Word]) {
    if let Some(last) = words.last_mut() {
        last.ends_clause = true;
    }
}

/// Follows the brackets of one region.
#[derive(Default)]
struct Reader<'a> {
    /// The last three tokens, the latest first.
    recent: [&'a [u8]; 3],
    /// For each open parenthesis, whether it follows `if` or the like.
    parentheses: Vec<bool>,
    /// For each open brace, what it initialises.
    braces: Vec<u64>,
    last_tag: u64,
    function: u64,
}

impl<'a> Reader<'a> {
    /// The token's key, and whether it ends a clause.
    fn next(&mut self, text: &'a [u8]) -> (u64, bool) {
        let initialized = self.braces.last().copied().unwrap_or(0);
        let key = match self.recent {
            [b".", b"{" | b",", _] => hash((text, initialized)),
            [b"." | b"->", object, _] => hash((text, object)),
            _ => hash(text),
        };
        let mut ends_clause = matches!(text, b"{" | b"}" | b"else");
        match (text, self.recent) {
            (b"(", [name, ..]) => {
                self.parentheses
                    .push(matches!(name, b"if" | b"for" | b"while" | b"switch"));
                if self.function == 0 {
                    self.function = hash(name);
                }
            }
            (b")", _) => ends_clause = self.parentheses.pop() == Some(true),
            (b"{", [b"=", member, b"."]) => self.braces.push(hash(member)),
            (b"{", [b"{" | b",", ..]) => self.braces.push(initialized),
            (b"{", _) => self.braces.push(self.last_tag),
            (b"}", _) => _ = self.braces.pop(),
            (b";" | b"," | b":", _) => ends_clause = self.parentheses.is_empty(),
            (_, [b"struct" | b"union", ..]) => self.last_tag = key,
            _ => {}
        }
        self.recent = [text, self.recent[0], self.recent[1]];
        (key, ends_clause)
    }
}
