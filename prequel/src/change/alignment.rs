//! Pairs the tokens before a change with those after it.
//!
//! A line diff says too much: it reports every token of a line that was re-indented, moved, or
//! changed in one place. So the changed lines are compared again, first whole statements, which
//! may have moved anywhere in the file, and then the remaining tokens of each hunk.

use std::collections::VecDeque;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};
use prequel_indexer::diff::Hunk;
use rustc_hash::FxHashMap;

use super::version::Version;
use super::words::{self, Word};
use crate::language::Side;

/// What became of a token, from the least change to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Kept,
    Moved,
    MovedToOtherFunction,
    Changed,
}

#[derive(Clone, Copy)]
struct Link {
    partner: usize,
    moved: bool,
}

pub struct Alignment<'a> {
    hunks: &'a [Hunk],
    words: [Vec<Word<'a>>; 2],
    /// For the words on changed lines.
    links: [Vec<Option<Link>>; 2],
}

impl<'a> Alignment<'a> {
    pub fn new(versions: &[Version<'a>; 2], hunks: &'a [Hunk]) -> Self {
        let words = versions.each_ref().map(words::read);
        let links = words.each_ref().map(|words| vec![None; words.len()]);
        let mut alignment = Self {
            hunks,
            words,
            links,
        };
        let clauses = alignment
            .words
            .each_ref()
            .map(|words| changed_clauses(words));
        alignment.link_clauses(&clauses, true);
        alignment.link_clauses(&clauses, false);
        alignment.link_tokens();
        alignment
    }

    fn link(&mut self, before: usize, after: usize, moved: bool) {
        self.links[0][before] = Some(Link {
            partner: after,
            moved,
        });
        self.links[1][after] = Some(Link {
            partner: before,
            moved,
        });
    }

    fn link_clauses(&mut self, clauses: &[Vec<(Range<usize>, u64)>; 2], within_hunks: bool) {
        let key = |words: &[Word], clause: &Range<usize>, hash: u64| {
            (
                hash,
                clause.len(),
                words[clause.start].hunk.filter(|_| within_hunks),
            )
        };
        let mut added: FxHashMap<_, VecDeque<usize>> = FxHashMap::default();
        for (clause, hash) in clauses[1]
            .iter()
            .filter(|(clause, _)| self.links[1][clause.start].is_none())
        {
            added
                .entry(key(&self.words[1], clause, *hash))
                .or_default()
                .push_back(clause.start);
        }
        let mut furthest = 0;
        for (clause, hash) in &clauses[0] {
            if self.links[0][clause.start].is_some() {
                continue;
            }
            let Some(start) = added
                .get_mut(&key(&self.words[0], clause, *hash))
                .and_then(VecDeque::pop_front)
            else {
                continue;
            };
            let moved = !within_hunks || start < furthest;
            furthest = furthest.max(start);
            clause
                .clone()
                .zip(start..)
                .for_each(|(before, after)| self.link(before, after, moved));
        }
    }

    fn link_tokens(&mut self) {
        let mut loose = vec![[Vec::new(), Vec::new()]; self.hunks.len()];
        for (side, words) in self.words.iter().enumerate() {
            let unlinked = words
                .iter()
                .enumerate()
                .filter(|(at, _)| self.links[side][*at].is_none());
            for (at, hunk) in unlinked.filter_map(|(at, word)| Some((at, word.hunk?))) {
                loose[hunk][side].push(at);
            }
        }
        for [before, after] in loose
            .iter()
            .filter(|[before, after]| !before.is_empty() && !after.is_empty())
        {
            let keys = |side: usize, numbers: &[usize]| {
                numbers.iter().map(|&at| self.words[side][at].key).collect()
            };
            for (old, new) in common([keys(0, before), keys(1, after)]) {
                self.link(before[old], after[new], false);
            }
        }
    }

    pub fn words(&self, side: Side) -> &[Word<'a>] {
        &self.words[side as usize]
    }

    /// The numbers of the words within `bytes`. Regions that the change does not touch have none.
    pub fn within(&self, side: Side, bytes: &Range<usize>) -> Range<usize> {
        let first_from = |offset| self.words(side).partition_point(|word| word.start < offset);
        first_from(bytes.start)..first_from(bytes.end)
    }

    pub fn fate(&self, side: Side, at: usize) -> Fate {
        let word = &self.words(side)[at];
        match self.links[side as usize][at] {
            None if word.hunk.is_some() => Fate::Changed,
            Some(Link {
                partner,
                moved: true,
            }) if self.words(side.other())[partner].function != word.function => {
                Fate::MovedToOtherFunction
            }
            Some(Link { moved: true, .. }) => Fate::Moved,
            _ => Fate::Kept,
        }
    }

    /// The number of the same word on the other side.
    pub fn partner(&self, side: Side, at: usize) -> Option<usize> {
        let word = &self.words(side)[at];
        if word.hunk.is_some() {
            return self.links[side as usize][at].map(|link| link.partner);
        }
        let start = self.counterpart(side, word.start).start;
        self.within(side.other(), &(start..start + 1)).next()
    }

    /// Where a byte is on the other side. For one on a changed line, that is all of its hunk.
    pub fn counterpart(&self, side: Side, offset: usize) -> Range<usize> {
        let ranges = |hunk: &Hunk| match side {
            Side::Before => (hunk.old_bytes.clone(), hunk.new_bytes.clone()),
            Side::After => (hunk.new_bytes.clone(), hunk.old_bytes.clone()),
        };
        let begun = self
            .hunks
            .partition_point(|hunk| ranges(hunk).0.start <= offset);
        match self.hunks[..begun].last().map(ranges) {
            None => offset..offset,
            Some((own, other)) if offset < own.end => other,
            Some((own, other)) => other.end + (offset - own.end)..other.end + (offset - own.end),
        }
    }
}

/// The clauses that lie wholly on changed lines, each with a hash of its tokens.
fn changed_clauses(words: &[Word]) -> Vec<(Range<usize>, u64)> {
    let mut start = 0;
    let clauses = words
        .split_inclusive(|word| word.ends_clause)
        .filter_map(|clause| {
            start += clause.len();
            let is_changed = clause.len() > 1 && clause.iter().all(|word| word.hunk.is_some());
            let hash = || {
                clause
                    .iter()
                    .fold(0, |hash, word| words::hash((hash, word.key)))
            };
            is_changed.then(|| (start - clause.len()..start, hash()))
        });
    clauses.collect()
}

/// The positions of a longest run of keys that both sequences have, in the same order.
pub fn common([before, after]: [Vec<u64>; 2]) -> Vec<(usize, usize)> {
    let mut input = InternedInput::default();
    input.update_before(before.iter().copied());
    input.update_after(after.iter().copied());
    let diff = Diff::compute(Algorithm::Myers, &input);
    let old = (0..before.len()).filter(|&at| !diff.is_removed(at as u32));
    old.zip((0..after.len()).filter(|&at| !diff.is_added(at as u32)))
        .collect()
}
