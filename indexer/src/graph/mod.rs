//! The shape of history, small enough to load and walk in a millisecond or two.
//!
//! Commits are numbered parents first, and depth first, so that the only parent of most commits
//! is the number before. Only the other commits are stored: each starts a *run* of such commits.

mod discovery;

use std::ops::Range;

pub(crate) use discovery::Discovery;

/// A commit's place in one index. An ancestor always has the lower number; unrelated commits
/// are numbered in the order in which they were met, which differs from one index to another.
pub type CommitNumber = u32;

#[derive(Clone, Default)]
pub(crate) struct Graph {
    len: u32,
    run_starts: Vec<CommitNumber>,
    /// For each run, where its first commit's parents end in `parents`.
    parent_ends: Vec<u32>,
    parents: Vec<CommitNumber>,
}

impl Graph {
    pub fn len(&self) -> u32 {
        self.len
    }

    pub fn push(&mut self, parents: &[CommitNumber]) -> CommitNumber {
        let number = self.len;
        if !matches!(parents, [only] if only + 1 == number) {
            self.run_starts.push(number);
            self.parents.extend_from_slice(parents);
            self.parent_ends.push(self.parents.len() as u32);
        }
        self.len += 1;
        number
    }

    /// The ancestors of `tips` that are not ancestors of `bases`, as ascending, maximal ranges.
    pub fn between(
        &self,
        bases: &[CommitNumber],
        tips: &[CommitNumber],
    ) -> Vec<Range<CommitNumber>> {
        let mut walk = self.walk();
        walk.reach(bases);
        walk.reach(tips)
    }

    pub fn walk(&self) -> Walk<'_> {
        Walk {
            graph: self,
            reached_until: self.run_starts.clone(),
        }
    }

    pub fn to_words(&self) -> Vec<u32> {
        let sizes = [self.len, self.run_starts.len() as u32];
        [
            &sizes[..],
            &self.run_starts,
            &self.parent_ends,
            &self.parents,
        ]
        .concat()
    }

    pub fn from_words(words: &[u32]) -> Option<Self> {
        let (&[len, runs], rest) = words.split_first_chunk()?;
        let (run_starts, rest) = rest.split_at_checked(runs as usize)?;
        let (parent_ends, parents) = rest.split_at_checked(runs as usize)?;
        Some(Self {
            len,
            run_starts: run_starts.to_vec(),
            parent_ends: parent_ends.to_vec(),
            parents: parents.to_vec(),
        })
    }

    fn run_of(&self, commit: CommitNumber) -> usize {
        self.run_starts.partition_point(|&start| start <= commit) - 1
    }

    fn parents_of_run(&self, run: usize) -> &[CommitNumber] {
        let start = run
            .checked_sub(1)
            .map_or(0, |before| self.parent_ends[before]);
        &self.parents[start as usize..self.parent_ends[run] as usize]
    }
}

/// Visits ancestors, none of them twice.
pub(crate) struct Walk<'graph> {
    graph: &'graph Graph,
    /// For each run, the first commit that has not been visited.
    reached_until: Vec<CommitNumber>,
}

impl Walk<'_> {
    /// `tips` and their ancestors, but for those reached before, as ascending, maximal ranges.
    pub fn reach(&mut self, tips: &[CommitNumber]) -> Vec<Range<CommitNumber>> {
        let graph = self.graph;
        let mut found: Vec<Range<CommitNumber>> = Vec::new();
        let mut pending: Vec<_> = tips.iter().map(|&tip| (tip, graph.run_of(tip))).collect();
        while let Some((commit, run)) = pending.pop() {
            let (start, reached) = (graph.run_starts[run], self.reached_until[run]);
            if commit < reached {
                continue;
            }
            self.reached_until[run] = commit + 1;
            match found.last_mut() {
                Some(last) if last.start == commit + 1 => last.start = reached,
                _ => found.push(reached..commit + 1),
            }
            if reached == start {
                for &parent in graph.parents_of_run(run) {
                    // A merge's last parent is nearly always the commit just before it.
                    let adjacent = parent + 1 == start;
                    pending.push((
                        parent,
                        if adjacent {
                            run - 1
                        } else {
                            graph.run_of(parent)
                        },
                    ));
                }
            }
        }
        coalesce(found)
    }
}

fn coalesce(mut ranges: Vec<Range<CommitNumber>>) -> Vec<Range<CommitNumber>> {
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let adjacent = kept.end == next.start;
        if adjacent {
            kept.end = next.end;
        }
        adjacent
    });
    ranges
}
