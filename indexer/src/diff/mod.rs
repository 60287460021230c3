//! Line diffs. The index and the matcher share them, so they agree on what a commit removed.

mod display;
mod interning;

use std::ops::Range;

use imara_diff::{Algorithm, Diff};

pub use display::{CONTEXT_LINES, DiffHunk, DiffLine, LineKind, display};

/// Unchanged lines kept around the differing middle, so that a hunk can slide to where it reads best.
const SLIDING_ROOM: usize = 8;
const COMPARED_AT_ONCE: usize = 256;

/// A run of lines replaced by another, without context. Either run may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    /// The removed lines, counted from 1. When empty, it starts at the line after the insertion.
    pub old: Range<u32>,
    pub new: Range<u32>,
    pub old_bytes: Range<usize>,
    pub new_bytes: Range<usize>,
}

pub fn hunks(old: &[u8], new: &[u8]) -> Vec<Hunk> {
    if old.is_empty() != new.is_empty() {
        return vec![whole_files(old, new)];
    }
    let (head, tail) = common_lines(old, new);
    let input = interning::number_lines(&old[head..old.len() - tail], &new[head..new.len() - tail]);
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_lines(&input);

    let first_line = 1 + memchr::memchr_iter(b'\n', &old[..head]).count() as u32;
    let line_starts = |lines: &[imara_diff::Token]| {
        let mut starts = Vec::with_capacity(lines.len() + 1);
        starts.push(head);
        for &line in lines {
            starts.push(starts[starts.len() - 1] + input.interner[line].len());
        }
        starts
    };
    let (old_starts, new_starts) = (line_starts(&input.before), line_starts(&input.after));
    diff.hunks()
        .map(|imara_diff::Hunk { before, after }| Hunk {
            old: first_line + before.start..first_line + before.end,
            new: first_line + after.start..first_line + after.end,
            old_bytes: old_starts[before.start as usize]..old_starts[before.end as usize],
            new_bytes: new_starts[after.start as usize]..new_starts[after.end as usize],
        })
        .collect()
}

fn whole_files(old: &[u8], new: &[u8]) -> Hunk {
    let lines = |file: &[u8]| {
        let unfinished = file.last().is_some_and(|&last| last != b'\n');
        1..1 + memchr::memchr_iter(b'\n', file).count() as u32 + u32::from(unfinished)
    };
    Hunk {
        old: lines(old),
        new: lines(new),
        old_bytes: 0..old.len(),
        new_bytes: 0..new.len(),
    }
}

/// The bytes of whole lines at the head and the tail that need no diffing.
fn common_lines(old: &[u8], new: &[u8]) -> (usize, usize) {
    let same = |(left, right): &(&[u8], &[u8])| left == right;
    let shorter = old.len().min(new.len());
    let forwards = old
        .chunks(COMPARED_AT_ONCE)
        .zip(new.chunks(COMPARED_AT_ONCE));
    let prefix = (forwards.take_while(same).count() * COMPARED_AT_ONCE).min(shorter);
    let backwards = old
        .rchunks(COMPARED_AT_ONCE)
        .zip(new.rchunks(COMPARED_AT_ONCE));
    let suffix = (backwards.take_while(same).count() * COMPARED_AT_ONCE).min(shorter - prefix);

    let head = memchr::memrchr_iter(b'\n', &old[..prefix]).nth(SLIDING_ROOM);
    let tail = memchr::memchr_iter(b'\n', &old[old.len() - suffix..]).nth(SLIDING_ROOM);
    (
        head.map_or(0, |newline| newline + 1),
        tail.map_or(0, |newline| suffix - newline - 1),
    )
}
