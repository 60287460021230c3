//! Applies the rules with Coccinelle, and compares its result with the patch, token by token.
//!
//! The patch keeps its own layout: Coccinelle reformats what it adds, and does not reach the
//! bodies of macros or members whose types only the kernel's headers give.

use prequel_indexer::{Monitor, diff};
use prequel_pql::coccinelle::{Spatch, SpatchError};

use super::Patcher;
use super::lines::{LineMap, Lines, touch};
use crate::code::Code;

impl Patcher {
    /// Records for each fix whether Coccinelle makes the same edit. Without `spatch`, does nothing.
    pub fn confirm_with_coccinelle(&mut self, monitor: &dyn Monitor) {
        let (Ok(spatch), false) = (Spatch::find(), self.changed.is_empty()) else {
            return;
        };
        monitor.progress("Applying the rules with Coccinelle", 0, 0);
        let originals: Vec<&[u8]> = self
            .changed
            .keys()
            .map(|path| &self.original[path][..])
            .collect();
        let results: Result<_, SpatchError> = spatch.apply(&self.rules(), &originals, monitor);
        let results = match results {
            Ok(results) => results,
            Err(error) => {
                return self
                    .report
                    .warnings
                    .push(format!("Coccinelle did not apply the rules: {error}"));
            }
        };
        let mut differing: Vec<(String, Lines)> = Vec::new();
        for ((path, ours), theirs) in self.changed.iter().zip(&results) {
            let map = LineMap::new(&self.original[path], ours);
            differing.extend(
                differences(ours, theirs)
                    .iter()
                    .map(|lines| (path.clone(), map.backward(lines))),
            );
        }
        for applied in self.jobs.iter_mut().filter_map(|job| job.applied_mut()) {
            let differs = |(path, lines): &(String, Lines)| {
                applied.touched_in(path).any(|own| touch(own, lines))
            };
            applied.coccinelle = Some(!differing.iter().any(differs));
        }
    }
}

/// The lines of `ours` whose tokens are not those of `theirs`.
fn differences(ours: &[u8], theirs: &[u8]) -> Vec<Lines> {
    let (ours, theirs) = (Code::new(ours), Code::new(theirs));
    let (own, other) = (significant(&ours), significant(&theirs));
    let one_a_line = |code: &Code<'_>, words: &[usize]| -> String {
        words
            .iter()
            .map(|&at| code.text(at).replace('\n', "") + "\n")
            .collect()
    };
    let hunks = diff::hunks(
        one_a_line(&ours, &own).as_bytes(),
        one_a_line(&theirs, &other).as_bytes(),
    );
    let line = |position: u32| {
        own.get(position as usize - 1)
            .or(own.last())
            .map_or(1, |&at| ours.line(at))
    };
    let lines = |words: Lines| {
        let first = if words.is_empty() {
            (words.start - 1).max(1)
        } else {
            words.start
        };
        line(first)..line(words.start.max(words.end - 1)) + 1
    };
    hunks.into_iter().map(|hunk| lines(hunk.old)).collect()
}

/// Every word but those that change nothing: a list's last comma, and a function's last `return;`.
fn significant(code: &Code<'_>) -> Vec<usize> {
    let is_last_return = |at: usize| {
        [code.text(at), code.text(at.wrapping_add(1))] == ["return", ";"]
            && code.text(at + 2) == "}"
            && code.parent(at + 2).is_none()
    };
    let is_idle = |at: usize| {
        code.text(at) == "," && code.text(at + 1) == "}"
            || is_last_return(at)
            || is_last_return(at.wrapping_sub(1))
    };
    code.all().filter(|&at| !is_idle(at)).collect()
}
