//! One file of the driver as words, with its brackets matched.

use std::collections::BTreeMap;
use std::ops::Range;

use prequel_syntax::{Item, ItemKind, LineIndex, TokenKind, decode, items, lexer};

use super::DriverWord;
use crate::Location;
use crate::log::LoggedPlace;
use crate::sources::Sources;

const MAX_SHOWN_BYTES: usize = 1024;

pub(super) struct Word {
    pub bytes: Range<usize>,
    pub is_identifier: bool,
    pub item: usize,
    /// The bracket that it stands in. A closing bracket stands where its opening one does.
    pub parent: Option<usize>,
    /// A bracket's other half.
    pub partner: Option<usize>,
}

pub struct CodeFile {
    pub name: String,
    /// False if the text is only the lines that the log shows, one after another.
    pub is_whole: bool,
    pub(super) text: Vec<u8>,
    pub(super) lines: LineIndex,
    pub(super) items: Vec<Item>,
    pub(super) words: Vec<Word>,
    /// The words of each item.
    pub(super) item_words: Vec<Range<usize>>,
    /// For excerpts, the number that each line of the text has in the real file.
    numbers: Vec<u32>,
}

impl CodeFile {
    pub fn read(sources: &Sources, name: &str) -> Option<Self> {
        let text = decode(&sources.read(name)?).into_owned();
        let items = items::split(&text);
        Some(Self::new(name, text, items, None))
    }

    /// Each run of adjacent lines counts as an item.
    pub fn of_excerpts(name: &str, places: &[&LoggedPlace]) -> Self {
        let shown = places.iter().flat_map(|place| &place.excerpt);
        let shown: BTreeMap<u32, &String> = shown.map(|(line, text)| (*line, text)).collect();
        let (mut text, mut numbers) = (Vec::new(), Vec::<u32>::new());
        let mut items = Vec::<Item>::new();
        for (line, shown) in shown {
            let start = text.len();
            text.extend(shown.bytes().chain([b'\n']));
            match items.last_mut() {
                Some(run) if numbers.last() == Some(&(line - 1)) => run.range.end = text.len(),
                _ => items.push(Item {
                    range: start..text.len(),
                    kind: ItemKind::Declaration,
                    line,
                }),
            }
            numbers.push(line);
        }
        Self::new(name, text, items, Some(numbers))
    }

    fn new(name: &str, text: Vec<u8>, items: Vec<Item>, numbers: Option<Vec<u32>>) -> Self {
        let mut words = Vec::new();
        let item_words = items.iter().enumerate().map(|(index, item)| {
            let start = words.len();
            if item.kind != ItemKind::Inactive {
                push_words(&mut words, &text, item, index);
            }
            start..words.len()
        });
        Self {
            name: name.to_owned(),
            is_whole: numbers.is_none(),
            item_words: item_words.collect(),
            lines: LineIndex::new(&text),
            numbers: numbers.unwrap_or_default(),
            text,
            items,
            words,
        }
    }

    /// The bytes of a line of the real file, if it is known.
    pub(super) fn line_range(&self, line: u32) -> Option<Range<usize>> {
        let row = if self.is_whole {
            line
        } else {
            self.numbers.binary_search(&line).ok()? as u32 + 1
        };
        Some(self.lines.range(row)).filter(|range| line > 0 && !range.is_empty())
    }

    pub(super) fn line_of(&self, offset: usize) -> u32 {
        let row = self.lines.line(offset);
        self.numbers.get(row as usize - 1).copied().unwrap_or(row)
    }

    pub fn sites(&self) -> impl Iterator<Item = DriverWord<'_>> {
        (0..self.words.len()).map(|at| DriverWord { file: self, at })
    }

    pub fn location(&self, line: u32, column: Option<u32>) -> Location {
        let text = self.line_range(line).map(|range| {
            let text = prequel_syntax::text(&self.text[range]);
            let text = text.trim_end();
            text[..text.floor_char_boundary(MAX_SHOWN_BYTES)].to_owned()
        });
        Location {
            file: self.name.clone(),
            line,
            column,
            text,
        }
    }
}

/// Conditionals inside the item are looked through.
fn push_words(words: &mut Vec<Word>, text: &[u8], item: &Item, index: usize) {
    let mut open = Vec::<usize>::new();
    let mut in_conditional = false;
    for token in lexer::tokens_in(text, item.range.clone()) {
        let spelling = token.text(text);
        match token.kind {
            TokenKind::DirectiveStart => {
                in_conditional = !matches!(lexer::directive_name(spelling), b"define" | b"include");
            }
            TokenKind::DirectiveEnd => in_conditional = false,
            _ => {}
        }
        if in_conditional || matches!(token.kind, TokenKind::Comment | TokenKind::DirectiveEnd) {
            continue;
        }
        let here = words.len();
        let partner = matches!(spelling, b")" | b"]" | b"}")
            .then(|| open.pop())
            .flatten();
        if let Some(opener) = partner {
            words[opener].partner = Some(here);
        }
        words.push(Word {
            bytes: token.range.clone(),
            is_identifier: token.kind == TokenKind::Identifier,
            item: index,
            parent: open.last().copied(),
            partner,
        });
        if matches!(spelling, b"(" | b"[" | b"{") {
            open.push(here);
        }
    }
}
