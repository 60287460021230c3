//! Marks the words searched for in a message, and picks the part of it worth showing.

use std::ops::Range;

use serde::Serialize;

use super::terms::{Field, Term};
use super::words;

const EXCERPT_BYTES: usize = 240;
const LEAD_IN_BYTES: usize = 70;
const ELLIPSIS: &str = "…";

#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Fragment {
    pub text: String,
    pub highlighted: bool,
}

pub struct Highlighter {
    phrases: Vec<Vec<String>>,
}

impl Highlighter {
    pub fn new(terms: &[Term]) -> Self {
        let phrases = terms
            .iter()
            .filter(|term| !term.negated)
            .filter(|term| matches!(term.field, Field::Message | Field::Added | Field::Removed))
            .flat_map(|term| &term.values)
            .map(|value| value.split(' ').map(str::to_lowercase).collect());
        Self {
            phrases: phrases.collect(),
        }
    }

    /// All of `text`.
    pub fn headline(&self, text: &str) -> Vec<Fragment> {
        fragments(text, 0..text.len(), &self.marks(text))
    }

    /// A few lines around the first match, or else the start, as one line.
    pub fn excerpt(&self, body: &str) -> Vec<Fragment> {
        let mut text = one_line(body.lines().filter(|line| !is_trailer(line)));
        let mut marks = self.marks(&text);
        if marks.is_empty() {
            let trailers = one_line(body.lines().filter(|line| is_trailer(line)));
            let in_trailers = self.marks(&trailers);
            if !in_trailers.is_empty() {
                (text, marks) = (trailers, in_trailers);
            }
        }
        let first = marks.first().map_or(0, |mark| mark.start);
        fragments(&text, window(&text, first), &marks)
    }

    fn marks(&self, text: &str) -> Vec<Range<usize>> {
        let spans: Vec<_> = words::spans(text).collect();
        let mut marks = Vec::new();
        let mut at = 0;
        while at < spans.len() {
            let rest = &spans[at..];
            let starts_here = |phrase: &&Vec<String>| {
                let mut pairs = phrase.iter().zip(rest);
                phrase.len() <= rest.len()
                    && pairs.all(|(wanted, span)| is_word(wanted, &text[span.clone()]))
            };
            let longest = self.phrases.iter().filter(starts_here).map(Vec::len).max();
            marks.extend(longest.map(|length| rest[0].start..rest[length - 1].end));
            at += longest.unwrap_or(1);
        }
        marks
    }
}

fn is_word(wanted: &str, word: &str) -> bool {
    let mut letters = word.chars().flat_map(char::to_lowercase);
    for expected in wanted.chars() {
        if expected == '*' {
            return true;
        }
        if letters.next() != Some(expected) {
            return false;
        }
    }
    letters.next().is_none()
}

fn is_trailer(line: &str) -> bool {
    line.split_once(':').is_some_and(|(key, _)| {
        let key = key.to_ascii_lowercase();
        !key.contains(' ')
            && (key.ends_with("-by") || matches!(&*key, "cc" | "link" | "lkml-reference"))
    })
}

fn one_line<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines
        .flat_map(str::split_whitespace)
        .collect::<Vec<_>>()
        .join(" ")
}

/// Whole words, where the text has spaces, from a little before `first`.
fn window(text: &str, first: usize) -> Range<usize> {
    let mut start = text.floor_char_boundary(first.saturating_sub(LEAD_IN_BYTES));
    if start > 0 {
        start = text[start..first]
            .find(' ')
            .map_or(first, |at| start + at + 1);
    }
    let mut end = text.floor_char_boundary(start + EXCERPT_BYTES);
    if end < text.len() {
        end = text[first..end].rfind(' ').map_or(end, |at| first + at);
    }
    start..end
}

fn fragments(text: &str, shown: Range<usize>, marks: &[Range<usize>]) -> Vec<Fragment> {
    let mut fragments = Vec::new();
    let mut push = |text: String, highlighted| {
        if !text.is_empty() {
            fragments.push(Fragment { text, highlighted });
        }
    };
    let mut lead = if shown.start > 0 { ELLIPSIS } else { "" };
    let mut at = shown.start;
    for mark in marks.iter().take_while(|mark| mark.start < shown.end) {
        push(format!("{lead}{}", &text[at..mark.start]), false);
        (lead, at) = ("", mark.end.min(shown.end));
        push(text[mark.start..at].to_owned(), true);
    }
    let tail = if shown.end < text.len() { ELLIPSIS } else { "" };
    push(format!("{lead}{}{tail}", &text[at..shown.end]), false);
    fragments
}

#[cfg(test)]
mod tests {
    use super::super::terms::{COMMIT_FIELDS, parse};
    use super::*;

    fn excerpt(search: &str, body: &str) -> String {
        let terms = parse(search, &COMMIT_FIELDS).unwrap();
        let show = |part: Fragment| match part.highlighted {
            true => format!("[{}]", part.text),
            false => part.text,
        };
        Highlighter::new(&terms)
            .excerpt(body)
            .into_iter()
            .map(show)
            .collect()
    }

    #[test]
    fn words_phrases_and_identifiers_are_marked() {
        assert_eq!(
            excerpt("leak -fix", "Fix Leaks,\nleaky"),
            "Fix [Leaks], leaky"
        );
        assert_eq!(
            excerpt("\"after free\"", "after use-after-free"),
            "after use-[after-free]"
        );
        assert_eq!(
            excerpt("added:devm_*", "Use devm_kfree()"),
            "Use [devm_kfree]()"
        );
    }

    #[test]
    fn trailers_are_shown_only_when_they_match() {
        let body = "Why.\n\nAcked-by: Ada";
        assert_eq!(excerpt("other", body), "Why.");
        assert_eq!(excerpt("ada", body), "Acked-by: [Ada]");
    }

    #[test]
    fn a_long_body_is_cut_around_the_match() {
        for filler in ["größe ", "é.", "語"] {
            let side = filler.repeat(200);
            let shown = excerpt("leak", &format!("{side}.leak.{side}"));
            assert!(shown.starts_with('…') && shown.ends_with('…') && shown.contains("[leak]"));
            assert!(shown.len() < EXCERPT_BYTES + 10);
        }
    }
}
