//! Follows lines from one version of a file to another.

use std::ops::Range;

use prequel_indexer::diff::{self, Hunk};

/// Counted from 1. An empty range is the gap before its start.
pub type Lines = Range<u32>;

pub struct LineMap {
    hunks: Vec<Hunk>,
}

/// Whether two ranges share a line, or one is a gap in or beside the other.
pub fn touch(left: &Lines, right: &Lines) -> bool {
    if left.is_empty() || right.is_empty() {
        left.start <= right.end && right.start <= left.end
    } else {
        left.start < right.end && right.start < left.end
    }
}

impl LineMap {
    pub fn new(old: &[u8], new: &[u8]) -> Self {
        Self {
            hunks: diff::hunks(old, new),
        }
    }

    pub fn forward(&self, lines: &Lines) -> Lines {
        follow(self.hunks.iter().map(|hunk| (&hunk.old, &hunk.new)), lines)
    }

    pub fn backward(&self, lines: &Lines) -> Lines {
        follow(self.hunks.iter().map(|hunk| (&hunk.new, &hunk.old)), lines)
    }

    /// The old lines that changed.
    pub fn changed(&self) -> impl Iterator<Item = &Lines> {
        self.hunks.iter().map(|hunk| &hunk.old)
    }
}

fn follow<'a>(hunks: impl Iterator<Item = (&'a Lines, &'a Lines)> + Clone, lines: &Lines) -> Lines {
    let line = |number: u32| match hunks
        .clone()
        .take_while(|(from, _)| from.start <= number)
        .last()
    {
        None => number..number + 1,
        Some((from, to)) if number >= from.end => {
            number - from.end + to.end..number - from.end + to.end + 1
        }
        Some((from, to)) if from.len() == to.len() => {
            number - from.start + to.start..number - from.start + to.start + 1
        }
        Some((_, to)) => to.clone(),
    };
    match hunks.clone().find(|(from, _)| *from == lines) {
        Some((_, to)) => to.clone(),
        None if lines.is_empty() => line(lines.start).start..line(lines.start).start,
        None => line(lines.start).start..line(lines.end - 1).end,
    }
}
