//! A file's text, whatever its encoding, and its lines.

use std::borrow::Cow;
use std::sync::OnceLock;

use prequel_syntax::LineIndex;

use crate::Input;
use crate::report::{Evidence, Excerpt, Problem};

const CONTEXT_LINES: u32 = 4;
const MAX_SHOWN_CHARACTERS: usize = 240;
const SNIFFED_BYTES: usize = 4096;

pub struct Text<'a> {
    pub path: &'a str,
    /// None for a file that is not text.
    content: Option<Cow<'a, str>>,
    pub line_count: usize,
    lines: OnceLock<LineIndex>,
}

impl<'a> Text<'a> {
    pub fn decode(&(path, bytes): &Input<'a>) -> Self {
        let content = match prequel_syntax::decode(bytes) {
            Cow::Borrowed(bytes) => as_in_baselines(bytes),
            Cow::Owned(bytes) => Cow::Owned(as_in_baselines(&bytes).into_owned()),
        };
        let start = &content.as_bytes()[..content.len().min(SNIFFED_BYTES)];
        let binary = memchr::memchr_iter(0, start).count() > 2;
        Self {
            path,
            line_count: if binary {
                0
            } else {
                count_lines(content.as_bytes())
            },
            content: (!binary).then_some(content),
            lines: OnceLock::new(),
        }
    }

    pub fn as_str(&self) -> &str {
        self.content.as_deref().unwrap_or_default()
    }

    pub fn problem(&self) -> Option<Problem> {
        self.content.is_none().then(|| Problem {
            path: self.path.to_owned(),
            message: "holds binary data, not source code".to_owned(),
        })
    }

    fn index(&self) -> &LineIndex {
        (self.lines).get_or_init(|| LineIndex::new(self.as_str().as_bytes()))
    }

    pub fn line_of(&self, offset: u32) -> u32 {
        self.index().line(offset as usize)
    }

    /// What stands before `offset` on its line.
    pub fn line_before(&self, offset: u32) -> &str {
        &self.as_str()[self.index().offset(self.line_of(offset))..offset as usize]
    }

    /// The whole line that `offset` is on.
    pub fn line_at(&self, offset: u32) -> &str {
        self.whole_line(self.line_of(offset))
    }

    pub fn whole_line(&self, number: u32) -> &str {
        self.as_str()[self.index().range(number)].trim_end_matches('\n')
    }

    pub fn line(&self, number: u32) -> String {
        let line = self.whole_line(number).trim_end();
        line.chars().take(MAX_SHOWN_CHARACTERS).collect()
    }

    pub fn excerpt(&self, line: u32) -> Excerpt {
        let first_line = line.saturating_sub(CONTEXT_LINES).max(1);
        let last = self.index().line(self.as_str().len().saturating_sub(1));
        let shown = first_line..=last.min(line + CONTEXT_LINES);
        Excerpt {
            first_line,
            lines: shown.map(|number| self.line(number)).collect(),
        }
    }

    pub fn evidence(&self, offset: u32, note: &str) -> Evidence {
        let line = self.line_of(offset);
        Evidence {
            file: self.path.to_owned(),
            line,
            note: note.to_owned(),
            code: self.line(line).trim_start().to_owned(),
        }
    }
}

fn count_lines(bytes: &[u8]) -> usize {
    let unfinished = bytes.last().is_some_and(|&last| last != b'\n');
    memchr::memchr_iter(b'\n', bytes).count() + usize::from(unfinished)
}

/// Stored baselines hold the fingerprints of lines, and those of a file that is not UTF-8 were
/// taken from its Latin-1 reading. Any other reading would make their findings new again.
fn as_in_baselines(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) => text.strip_prefix('\u{FEFF}').unwrap_or(text).into(),
        Err(_) => bytes.iter().copied().map(char::from).collect(),
    }
}
