//! Reads what `spatch --show-bindings --verbose-parsing` prints.
//!
//! A script rule could print the same more tidily, but would need Python, which takes ten times
//! as long to start as spatch takes on a typical function.

use std::ops::Range;
use std::sync::LazyLock;

use prequel_syntax::LineIndex;
use regex::{Captures, Regex};

use super::smpl::{POSITION_PREFIX, RULE};

fn expression(text: &str) -> Regex {
    Regex::new(text).expect("a valid expression")
}

static BINDINGS: LazyLock<Regex> = LazyLock::new(|| expression(r"(?m)^\s*binding out = "));
static POSITION: LazyLock<Regex> = LazyLock::new(|| {
    expression(&format!(
        r"{RULE}\.{POSITION_PREFIX}(\d+) -->\s*poss\[([^\]]*)\]"
    ))
});
/// The end of `(file,function,...,(line,column),(line,column))`.
static PLACE: LazyLock<Regex> =
    LazyLock::new(|| expression(r"\((\d+),(\d+)\),\((\d+),(\d+)\)\)\s*(?:;|$)"));
/// The line under "parse error", "semantic error" or "lexical error".
static PARSE_ERROR: LazyLock<Regex> =
    LazyLock::new(|| expression(r#"(?m)^ =\s*File "0\.c", line (\d+)"#));

/// Each slot that one match filled, and the bytes that it covers.
pub(super) type Places = Vec<(usize, Range<usize>)>;

pub(super) struct Report {
    pub matches: Vec<Places>,
    /// The lines at which spatch gave up on an item.
    pub unparsed: Vec<u32>,
}

pub(super) fn read(output: &str, lines: &LineIndex) -> Report {
    let errors = PARSE_ERROR.captures_iter(output);
    Report {
        matches: BINDINGS
            .split(output)
            .skip(1)
            .flat_map(|text| matches(text, lines))
            .collect(),
        unparsed: errors.filter_map(|error| error[1].parse().ok()).collect(),
    }
}

/// A position inside a nest holds every place that matched, and each makes a match of its own.
fn matches(bindings: &str, lines: &LineIndex) -> Vec<Places> {
    let slots = POSITION.captures_iter(bindings).filter_map(|position| {
        let places = PLACE
            .captures_iter(&position[2])
            .filter_map(|place| bytes(&place, lines));
        Some((position[1].parse().ok()?, places.collect()))
    });
    let slots: Vec<(usize, Vec<_>)> = slots.collect();
    let choose = |choice: usize| {
        let chosen = slots
            .iter()
            .map(|(slot, places)| Some((*slot, places.get(choice).or(places.last())?.clone())));
        chosen.flatten().collect()
    };
    (0..slots
        .iter()
        .map(|(_, places)| places.len())
        .max()
        .unwrap_or(0))
        .map(choose)
        .collect()
}

fn bytes(place: &Captures<'_>, lines: &LineIndex) -> Option<Range<usize>> {
    let offset = |line: usize| {
        Some(lines.offset(place[line].parse().ok()?) + place[line + 1].parse::<usize>().ok()?)
    };
    Some(offset(1)?..offset(3)?)
}
