//! Joins the lines that a terminal or a mail program broke.
//!
//! The width is measured on the start of the log: a wrapped log has many lines that reach one
//! width, and next to none that pass it.

use std::collections::VecDeque;
use std::io;
use std::ops::RangeInclusive;

use super::header::{self, Header};
use super::lines::{Line, Lines, PIECE_BYTES};
use super::{excerpt, tools};

const SAMPLE_BYTES: usize = 1 << 20;
const HARD_WIDTHS: RangeInclusive<usize> = 40..=320;
const WORD_WIDTHS: RangeInclusive<usize> = 50..=135;

/// How other lines of a build start.
const LINE_STARTS: [&str; 12] = [
    "make:",
    "make[",
    "cc1:",
    "In file ",
    "compilation terminated",
    "  CC ",
    "  LD ",
    "  MODPOST",
    "\"",
    "{",
    "[{",
    "```",
];

#[derive(Clone, Copy)]
enum Wrap {
    /// Cut at the width, in the middle of a word if need be.
    Hard(usize),
    /// Broken at the last space that fits.
    Words(usize),
}

pub struct Unwrapped<'a> {
    ahead: VecDeque<Line>,
    lines: Lines<'a>,
    wrap: Option<Wrap>,
}

impl<'a> Unwrapped<'a> {
    pub fn new(mut lines: Lines<'a>) -> io::Result<Self> {
        let (mut sample, mut bytes) = (Vec::new(), 0);
        while bytes < SAMPLE_BYTES
            && let Some(line) = lines.next().transpose()?
        {
            bytes += line.text.len() + size_of::<Line>();
            sample.push(line);
        }
        Ok(Self {
            wrap: hard_wrap(&sample).or_else(|| word_wrap(&sample)),
            ahead: sample.into(),
            lines,
        })
    }

    fn joined(&mut self) -> io::Result<Option<Line>> {
        self.look_ahead(1)?;
        let (Some(wrap), Some(first)) = (self.wrap, self.ahead.front()) else {
            return Ok(self.ahead.pop_front());
        };
        let mut last_width = width(&first.text);
        let mut line = self.ahead.pop_front();
        while let Some(line) = line.as_mut().filter(|line| line.text.len() < PIECE_BYTES) {
            self.look_ahead(2)?;
            let Some(next) = self.ahead.front() else {
                break;
            };
            let after = self.ahead.get(1).map_or("", |after| &after.text);
            let Some(glue) = wrap.glue(&line.text, last_width, &next.text, after) else {
                break;
            };
            last_width = width(&next.text);
            if !glue.is_empty() {
                line.text.truncate(line.text.trim_end().len());
            }
            line.text.extend([glue, next.text.as_str()]);
            self.ahead.pop_front();
        }
        Ok(line)
    }

    fn look_ahead(&mut self, count: usize) -> io::Result<()> {
        while self.ahead.len() < count
            && let Some(line) = self.lines.next().transpose()?
        {
            self.ahead.push_back(line);
        }
        Ok(())
    }
}

impl Iterator for Unwrapped<'_> {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        self.joined().transpose()
    }
}

impl Wrap {
    /// What goes between `line`, whose last part is `last_width` wide, and `next`, if they are one.
    fn glue(self, line: &str, last_width: usize, next: &str, after: &str) -> Option<&'static str> {
        let glue = match self {
            Self::Hard(limit) if last_width == limit => "",
            // The space at the cut was trimmed.
            Self::Hard(limit) if last_width + 1 == limit && !next.starts_with(' ') => " ",
            Self::Words(limit) if last_width + width(first_word(next)) >= limit => " ",
            _ => return None,
        };
        let cut_in_path = glue.is_empty() && !line.contains([' ', ':']);
        (cut_in_path && !next.is_empty() || continues(line, next, after)).then_some(glue)
    }
}

fn continues(line: &str, next: &str, after: &str) -> bool {
    if Header::is_bare_place(line) {
        return !next.is_empty();
    }
    let starts_line = next.trim().is_empty()
        || LINE_STARTS.iter().any(|start| next.starts_with(start)) && !line.ends_with("macro")
        || Header::parse(next).is_some()
        || header::starts_with_file(next)
        || excerpt::gutter(next).is_some()
        || tools::starts_message(next);
    let old_excerpt = excerpt::is_underline(next) || excerpt::is_underline(after);
    !starts_line && !old_excerpt
}

fn width(text: &str) -> usize {
    text.chars().count()
}

fn first_word(text: &str) -> &str {
    text.split(' ').next().unwrap_or_default()
}

/// A few longer lines are allowed for: the prose around a pasted log.
fn hard_wrap(sample: &[Line]) -> Option<Wrap> {
    let mut widths: Vec<usize> = sample.iter().map(|line| width(&line.text)).collect();
    widths.sort_unstable_by(|left, right| right.cmp(left));
    let mut longer = 0;
    for equal in widths.chunk_by(|left, right| left == right) {
        let limit = equal[0];
        let just_shorter = widths[longer + equal.len()..].iter();
        let near = just_shorter.take_while(|width| **width + 4 > limit).count();
        if HARD_WIDTHS.contains(&limit) && equal.len() > (4 * longer).max(near).max(1) {
            return is_cut_at(sample, limit).then_some(Wrap::Hard(limit));
        }
        longer += equal.len();
        if 8 * longer > widths.len() {
            break;
        }
    }
    None
}

/// Lines wrapped between words can reach one width too, but then as many stop short of it.
fn is_cut_at(sample: &[Line], limit: usize) -> bool {
    let (mut full, mut short) = (0, 0);
    for pair in sample.windows(2) {
        let (line, next) = (&pair[0].text, &pair[1].text);
        let lacks_room = width(line) + width(first_word(next)) >= limit;
        if lacks_room && !line.ends_with(']') && continues(line, next, "") {
            full += usize::from(width(line) == limit);
            short += usize::from(width(line) + 1 < limit);
        }
    }
    full > 4 * short
}

/// A single word, such as a long path, may be wider than the page.
fn word_wrap(sample: &[Line]) -> Option<Wrap> {
    let breakable = sample.iter().filter(|line| line.text.trim().contains(' '));
    let limit = breakable.map(|line| width(&line.text)).max()?;
    WORD_WIDTHS.contains(&limit).then_some(Wrap::Words(limit))
}
