//! The source lines and carets that compilers print under a message.

use super::LoggedPlace;

/// A numbered line further than this from a message's own belongs to some other message.
const NEARBY_LINES: u32 = 40;
const MAX_LINES: usize = 8;
const MAX_LINE_BYTES: usize = 1024;

/// A line in the margin format of gcc 9 and clang 17: `  12 | text`, or `     | ^~~`.
pub struct Gutter<'a> {
    pub number: Option<u32>,
    /// Where the bar is. A paste that squeezes spaces moves it, and spoils the carets.
    pub bar: usize,
    pub text: &'a str,
}

pub fn gutter(line: &str) -> Option<Gutter<'_>> {
    let margin = line
        .bytes()
        .take_while(|byte| b" +0123456789".contains(byte));
    let bar = margin.count();
    let text = line[bar..].strip_prefix('|')?;
    Some(Gutter {
        number: line[..bar].trim().parse().ok(),
        bar,
        text: text.strip_prefix(' ').unwrap_or(text),
    })
}

/// Whether the line only points at the one above it.
pub fn is_underline(line: &str) -> bool {
    line.bytes().all(|byte| b" \t~^".contains(&byte)) && line.contains('^')
}

pub fn skip_characters(line: &str, count: usize) -> &str {
    let start = line.char_indices().nth(count);
    start.map_or("", |(offset, _)| &line[offset..])
}

impl LoggedPlace {
    pub(super) fn is_near(&self, line: u32) -> bool {
        self.line.abs_diff(line) <= NEARBY_LINES
    }

    pub(super) fn show(&mut self, line: u32, text: &str) {
        if (self.excerpt.len() < MAX_LINES || line == self.line && self.shown_line().is_none())
            && text.len() <= MAX_LINE_BYTES
        {
            self.excerpt.push((line, text.trim_end().to_owned()));
        }
    }

    /// Takes the caret from a line that underlines the last line shown.
    pub(super) fn underline(&mut self, marks: &str) {
        if self
            .excerpt
            .last()
            .is_some_and(|(line, _)| *line == self.line)
            && is_underline(marks)
        {
            self.caret = self.caret.or(marks.find('^'));
        }
    }
}
