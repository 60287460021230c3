//! From a line and a column of the log to a word of the driver.
//!
//! gcc 11 and later count screen cells, while older ones, clang and JSON count bytes. A caret
//! under an excerpt settles the matter for one place, and a vote settles it for the rest.

use super::{CodeFile, DriverWord};
use crate::log::LoggedPlace;

const TAB_WIDTH: usize = 8;
/// How far an edit since the build may have moved a line.
const MAX_DRIFT_LINES: u32 = 200;
const MAX_VOTES: usize = 500;

#[derive(Clone, Copy, Default)]
pub enum Unit {
    #[default]
    Cells,
    Bytes,
}

impl Unit {
    /// The unit under which more columns start a word, and above all the word that is named.
    pub fn vote<'a>(
        places: impl Iterator<Item = (&'a CodeFile, &'a LoggedPlace, Option<&'a str>)>,
    ) -> Self {
        let mut lead_of_bytes = 0;
        for (file, place, name) in places.filter(|(file, ..)| file.is_whole).take(MAX_VOTES) {
            let score = |unit: Self| {
                let offset = unit.offset(file, place.line, place.column?)?;
                let site = word_at(file, offset).filter(|site| site.offset() == offset)?;
                Some(1 + 2 * i32::from(name == Some(site.text())))
            };
            lead_of_bytes += score(Self::Bytes).unwrap_or(0) - score(Self::Cells).unwrap_or(0);
        }
        if lead_of_bytes > 0 {
            Self::Bytes
        } else {
            Self::Cells
        }
    }

    fn offset(self, file: &CodeFile, line: u32, column: u32) -> Option<usize> {
        let mut bytes = file.line_range(line)?;
        if file.text[bytes.clone()].starts_with("\u{feff}".as_bytes()) {
            bytes.start += 3;
        }
        let wanted = column.checked_sub(1)? as usize;
        let mut cells = 0;
        match self {
            Self::Bytes => bytes.nth(wanted),
            Self::Cells => bytes.find(|offset| {
                cells += match file.text[*offset] {
                    b'\t' => TAB_WIDTH - cells % TAB_WIDTH,
                    0x80..0xc0 => 0,
                    _ => 1,
                };
                cells > wanted
            }),
        }
    }
}

pub fn site<'a>(file: &'a CodeFile, place: &LoggedPlace, unit: Unit) -> Option<DriverWord<'a>> {
    let line = current_line(file, place)?;
    let bytes = file.line_range(line)?;
    let by_caret = place
        .caret
        .zip(place.shown_line())
        .and_then(|(caret, shown)| {
            let before = shown
                .chars()
                .take(caret)
                .filter(char::is_ascii_graphic)
                .count();
            let mut marks = bytes
                .clone()
                .filter(|offset| file.text[*offset].is_ascii_graphic());
            marks.nth(before).or(Some(bytes.end - 1))
        });
    let by_column = || match place.column {
        Some(column) => unit.offset(file, line, column).or(Some(bytes.end - 1)),
        None => Some(bytes.start),
    };
    word_at(file, by_caret.or_else(by_column)?)
}

/// Whether the log shows a line that the file does not have there.
pub fn differs(file: &CodeFile, place: &LoggedPlace) -> bool {
    place
        .shown_line()
        .is_some_and(|shown| !has_line(file, place.line, shown))
}

/// Where the line that the log shows is now.
fn current_line(file: &CodeFile, place: &LoggedPlace) -> Option<u32> {
    let Some(shown) = place.shown_line().filter(|_| file.is_whole) else {
        return Some(place.line);
    };
    let both_ways = |drift| {
        [
            place.line.saturating_add(drift),
            place.line.saturating_sub(drift),
        ]
    };
    let mut nearest_first = (0..=MAX_DRIFT_LINES).flat_map(both_ways);
    nearest_first
        .find(|line| has_line(file, *line, shown))
        .or(Some(place.line))
}

/// Compilers shorten long lines, and pastes change their white space.
fn has_line(file: &CodeFile, line: u32, shown: &str) -> bool {
    let marks = |text: &[u8]| {
        text.iter()
            .copied()
            .filter(u8::is_ascii_graphic)
            .collect::<Vec<_>>()
    };
    let shown = marks(shown.trim_matches(['.', ' ']).as_bytes());
    file.line_range(line)
        .is_some_and(|bytes| memchr::memmem::find(&marks(&file.text[bytes]), &shown).is_some())
}

/// The word at an offset, or else the nearest on its line: the next, or the last.
fn word_at(file: &CodeFile, offset: usize) -> Option<DriverWord<'_>> {
    let next = file.words.partition_point(|word| word.bytes.end <= offset);
    let line = file.line_of(offset);
    let candidates = [Some(next), next.checked_sub(1)].into_iter().flatten();
    candidates
        .filter(|at| *at < file.words.len())
        .map(|at| DriverWord { file, at })
        .find(|site| site.line() == line)
}
