//! A place where a rule found its change, and how good an example it is.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use prequel_syntax::{ItemKind, TokenKind};

use super::Change;
use super::alignment::Fate;
use crate::language::{Query, Rule, Side};
use crate::matcher::Match;

/// Changed lines next to the marked ones that do not yet blur an example.
const FREE_LINES: usize = 2;
/// An item with a greater share of changed names came or went as a whole.
const WHOLE_ITEM_SHARE: f32 = 0.9;

#[derive(Debug, Clone, PartialEq)]
pub struct Site {
    pub rule: String,
    /// A rule with only `-` marks has only this place, and one with only `+` marks only `after`.
    pub before: Option<Place>,
    pub after: Option<Place>,
    /// The code that each metavariable stands for. A flexible one has its value before.
    pub bindings: BTreeMap<String, String>,
    /// False if a type that the rule asks for could not be worked out.
    pub types_known: bool,
    /// False if the function or declaration around it came or went as a whole.
    pub in_place: bool,
    /// The hunks that hold it, as numbers in [`prequel_indexer::diff::hunks`].
    pub hunks: Vec<usize>,
    /// From 0 to 1: how much of those hunks it accounts for.
    pub focus: f32,
}

/// A site on one side of a change.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    /// All that the pattern matched.
    pub bytes: Range<usize>,
    /// The lines of `bytes`, the end excluded.
    pub lines: Range<u32>,
    /// What each run of marked tokens matched.
    pub marked: Vec<Range<usize>>,
    /// The changed lines under the marks, or under the whole pattern if it has none.
    pub changed_lines: Vec<u32>,
    /// The top-level item around it.
    pub item: Range<usize>,
}

impl Site {
    pub fn place(&self, side: Side) -> Option<&Place> {
        [&self.before, &self.after][side as usize].as_ref()
    }

    pub(super) fn new(
        query: &Query,
        rule: &Rule,
        change: &Change,
        matches: &[Option<Match>; 2],
    ) -> Self {
        let found = || {
            Side::BOTH
                .into_iter()
                .filter_map(|side| Some((side, matches[side as usize].as_ref()?)))
        };
        let values = found().rev().flat_map(|(_, found)| &found.bindings.0);
        let bindings = values.filter(|(id, _)| rule.variables.contains(id));
        let hunks: BTreeSet<_> = found()
            .flat_map(|(side, found)| {
                shown(found)
                    .into_iter()
                    .flat_map(move |bytes| change.version(side).hunks_in(&bytes))
            })
            .collect();
        let [before, after] = Side::BOTH.map(|side| {
            matches[side as usize]
                .as_ref()
                .map(|found| place(change, side, found))
        });
        let own_lines = [&before, &after]
            .into_iter()
            .flatten()
            .map(|place| place.changed_lines.len())
            .max();
        let hunk_lines: usize = hunks
            .iter()
            .map(|&hunk| change.hunks[hunk].old.len() + change.hunks[hunk].new.len())
            .sum();
        let explained = 2 * own_lines.unwrap_or(0) + FREE_LINES;
        Self {
            rule: rule.name.clone(),
            before,
            after,
            bindings: bindings
                .map(|(id, value)| (query.variables[*id].name.clone(), value.text.to_string()))
                .collect(),
            types_known: found().all(|(_, found)| found.types_known),
            in_place: found().any(|(side, found)| is_in_place(change, side, found)),
            focus: if hunks.is_empty() {
                0.0
            } else {
                (explained as f32 / hunk_lines as f32).min(1.0)
            },
            hunks: hunks.into_iter().collect(),
        }
    }
}

fn marked_runs(found: &Match) -> Vec<Range<usize>> {
    let mut pieces: Vec<_> = found.marked().collect();
    pieces.sort_by_key(|piece| (piece.tag.run, piece.bytes.start));
    let runs = pieces.chunk_by(|left, right| left.tag.run == right.tag.run);
    runs.map(|run| run[0].bytes.start..run.iter().map(|piece| piece.bytes.end).max().unwrap_or(0))
        .collect()
}

fn shown(found: &Match) -> Vec<Range<usize>> {
    let runs = marked_runs(found);
    if runs.is_empty() {
        vec![found.bytes.clone()]
    } else {
        runs
    }
}

fn place(change: &Change, side: Side, found: &Match) -> Place {
    let version = change.version(side);
    let lines = version.lines();
    let under_marks: BTreeSet<u32> = shown(found)
        .iter()
        .flat_map(|bytes| lines.lines(bytes))
        .collect();
    Place {
        bytes: found.bytes.clone(),
        lines: lines.lines(&found.bytes),
        marked: marked_runs(found),
        changed_lines: under_marks
            .into_iter()
            .filter(|&line| version.is_touched(&lines.range(line)))
            .collect(),
        item: version.region_at(found.bytes.start).bytes.clone(),
    }
}

fn is_in_place(change: &Change, side: Side, found: &Match) -> bool {
    if change.version(side.other()).src.is_empty() {
        return false;
    }
    let region = change.version(side).region_at(found.bytes.start);
    let is_large = region
        .item
        .as_ref()
        .is_some_and(|item| matches!(item.kind, ItemKind::Function | ItemKind::Declaration));
    if !is_large || region.bytes == found.bytes && found.context().next().is_none() {
        return true;
    }
    *region.is_in_place.get_or_init(|| {
        let alignment = change.alignment();
        let is_name = |at: &usize| alignment.words(side)[*at].kind == TokenKind::Identifier;
        let names = alignment.within(side, &region.bytes).filter(is_name);
        let changed = names
            .clone()
            .filter(|&at| alignment.fate(side, at) != Fate::Kept);
        changed.count() as f32 <= WHOLE_ITEM_SHARE * names.count() as f32
    })
}
