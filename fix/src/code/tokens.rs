//! Small questions about runs of tokens, and the one way in which two runs are aligned.

use std::ops::Range;

use prequel_indexer::diff;
use prequel_syntax::words::{self, Word};
use prequel_syntax::{LineIndex, Node, TokenKind, is_keyword, lexer};

pub fn of(text: &[u8]) -> Vec<Word<'_>> {
    words::read(text, 0..text.len())
}

/// For names and messages. Code that goes back into a file stays bytes.
pub fn string(text: &[u8]) -> String {
    String::from_utf8_lossy(text).into_owned()
}

/// The code on one line, without comments.
pub fn one_line(text: &[u8]) -> String {
    words::join(&of(text))
}

pub fn show(node: Node<'_>) -> String {
    one_line(node.text())
}

pub fn is_name(text: &str) -> bool {
    !text.starts_with(|first: char| first.is_ascii_digit())
        && !text.is_empty()
        && text.bytes().all(lexer::is_name_byte)
        && !is_keyword(text.as_bytes())
}

/// The offsets at which `name` stands as a whole word. Comments and strings count too.
pub fn occurrences<'a>(text: &'a [u8], name: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_boundary = |at: usize| text.get(at).is_none_or(|&byte| !lexer::is_name_byte(byte));
    memchr::memmem::find_iter(text, name.as_bytes())
        .filter(move |&at| is_boundary(at.wrapping_sub(1)) && is_boundary(at + name.len()))
}

pub fn mentions(text: &[u8], name: &str) -> bool {
    occurrences(text, name).next().is_some()
}

/// As [`mentions`], but comments and strings do not count.
pub fn has_identifier(text: &[u8], name: &str) -> bool {
    mentions(text, name) && lexer::identifiers(text).any(|word| word == name.as_bytes())
}

/// Whether the word at `at` follows `.` or `->`.
pub fn is_member(words: &[Word<'_>], at: usize) -> bool {
    matches!(words::text_at(words, at.wrapping_sub(1)), b"." | b"->")
}

pub fn is_tag(words: &[Word<'_>], at: usize) -> bool {
    let before = words::text_at(words, at.wrapping_sub(1));
    matches!(before, b"struct" | b"union" | b"enum")
}

/// Whether the word is an operator that assigns or steps.
pub fn is_write(word: &Word<'_>) -> bool {
    match word.text {
        b"==" | b"!=" | b"<=" | b">=" => false,
        b"++" | b"--" | [.., b'='] => word.kind == TokenKind::Punct,
        _ => false,
    }
}

/// Whether evaluating the code may call something or change something. Macros that are spelt in
/// capitals, such as `BIT()`, only compute.
pub fn has_effects(text: &[u8]) -> bool {
    let words = of(text);
    let is_call =
        |it: &[Word<'_>]| it[0].is_name() && it[1].is("(") && !words::is_upper_case(it[0].text);
    words.iter().any(is_write) || words.windows(2).any(is_call)
}

/// The stretches in which two sequences differ, as positions in each.
pub fn align<T: AsRef<[u8]>>(
    old: impl IntoIterator<Item = T>,
    new: impl IntoIterator<Item = T>,
) -> Vec<(Range<usize>, Range<usize>)> {
    fn one_a_line<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> Vec<u8> {
        let mut text = Vec::new();
        for part in parts {
            text.extend(part.as_ref().iter().filter(|&&byte| byte != b'\n'));
            text.push(b'\n');
        }
        text
    }
    let from_zero = |lines: Range<u32>| lines.start as usize - 1..lines.end as usize - 1;
    let hunks = diff::hunks(&one_a_line(old), &one_a_line(new)).into_iter();
    hunks
        .map(|hunk| (from_zero(hunk.old), from_zero(hunk.new)))
        .collect()
}

/// The lines of `ours` whose tokens are not those of `theirs`.
pub fn differing_lines(ours: &[u8], theirs: &[u8]) -> Vec<Range<u32>> {
    let (own, other) = (significant(ours), significant(theirs));
    let lines = LineIndex::new(ours);
    let line = |at: usize| {
        own.get(at)
            .or(own.last())
            .map_or(1, |word| lines.line(word.start))
    };
    let (left, right) = (own.iter(), other.iter());
    let stretches = align(left.map(|word| word.text), right.map(|word| word.text)).into_iter();
    stretches
        .map(|(own, _)| match own.is_empty() {
            true => line(own.start.saturating_sub(1))..line(own.start) + 1,
            false => line(own.start)..line(own.end - 1) + 1,
        })
        .collect()
}

/// Every word but those that change nothing: a list's last comma, and a block's last `return;`.
fn significant(text: &[u8]) -> Vec<Word<'_>> {
    let mut kept: Vec<Word<'_>> = Vec::new();
    for word in of(text) {
        let idle = match &kept[..] {
            _ if !word.is("}") => 0,
            [.., comma] if comma.is(",") => 1,
            [.., keyword, end] if keyword.is("return") && end.is(";") => 2,
            _ => 0,
        };
        kept.truncate(kept.len() - idle);
        kept.push(word);
    }
    kept
}
