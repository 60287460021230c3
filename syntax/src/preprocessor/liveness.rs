//! Which branches of a file's conditionals were taken, over any number of readings.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use super::{Directives, Step};
use crate::words;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct Outcome {
    /// Its condition was looked at, because no branch before it was known to be taken.
    evaluated: bool,
    may_be_taken: bool,
    may_be_skipped: bool,
}

/// One outcome for each directive of the file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Liveness(Arc<Vec<Outcome>>);

impl Hash for Liveness {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.len().hash(hasher);
        let taken = self.0.iter().enumerate().filter(|(_, it)| it.may_be_taken);
        taken.for_each(|(index, _)| index.hash(hasher));
    }
}

impl Liveness {
    pub(super) fn new(directives: &Directives) -> Self {
        Self(vec![Outcome::default(); directives.lines.len()].into())
    }

    pub(super) fn record(&mut self, branch: usize, evaluated: bool, taken: Option<bool>) {
        self.add(
            branch,
            Outcome {
                evaluated,
                may_be_taken: taken != Some(false),
                may_be_skipped: taken != Some(true),
            },
        );
    }

    /// Adds another reading of the same file.
    pub fn merge(&mut self, other: &Self) {
        if self == other {
            return;
        }
        for (index, outcome) in other.0.iter().enumerate() {
            self.add(index, *outcome);
        }
    }

    fn add(&mut self, index: usize, outcome: Outcome) {
        if let Some(own) = Arc::make_mut(&mut self.0).get_mut(index) {
            own.evaluated |= outcome.evaluated;
            own.may_be_taken |= outcome.may_be_taken;
            own.may_be_skipped |= outcome.may_be_skipped;
        }
    }

    /// The conditionals that were reached, each as the indices of its branches and its `#endif`.
    fn reached<'a>(&'a self, directives: &'a Directives) -> impl Iterator<Item = Vec<usize>> {
        let lines = &directives.lines;
        let following = |&at: &usize| match lines[at].step {
            Step::Branch { next, .. } => Some(next),
            _ => None,
        };
        (0..lines.len().min(self.0.len()))
            .filter(|&at| lines[at].step.opens() && self.0[at].evaluated)
            .map(move |first| std::iter::successors(Some(first), following).collect())
    }

    /// The bodies of the branches that are never taken, and of those that only may be.
    pub fn dead_and_doubtful(&self, directives: &Directives) -> [Vec<Range<usize>>; 2] {
        let lines = &directives.lines;
        let [mut dead, mut doubtful] = [Vec::new(), Vec::new()];
        for conditional in self.reached(directives) {
            for pair in conditional.windows(2) {
                let body = lines[pair[0]].range.end..lines[pair[1]].range.start;
                match self.0[pair[0]] {
                    outcome if !outcome.may_be_taken => dead.push(body),
                    outcome if outcome.may_be_skipped => doubtful.push(body),
                    _ => {}
                }
            }
        }
        [dead, doubtful]
    }

    /// Whether the compiler reads the code on a line. `None` if it is in an undecided branch.
    pub fn is_live(&self, directives: &Directives, line: u32) -> Option<bool> {
        let (lines, mut at, mut live) = (&directives.lines, 0, Some(true));
        while let Some(directive) = lines.get(at).filter(|it| it.number < line) {
            match directive.step {
                Step::Branch { next, .. } if lines[next].number < line => at = next,
                Step::Branch { .. } if !self.0.get(at)?.may_be_taken => return Some(false),
                Step::Branch { .. } if self.0[at].may_be_skipped => (live, at) = (None, at + 1),
                _ => at += 1,
            }
        }
        live
    }

    /// `src` with spaces for dead branches and for the directives of decided conditionals. Every
    /// offset and line number stays as it was.
    pub fn live_text(&self, directives: &Directives, src: &[u8]) -> Vec<u8> {
        let [mut blanks, _] = self.dead_and_doubtful(directives);
        let is_decided = |&at: &usize| !(self.0[at].may_be_taken && self.0[at].may_be_skipped);
        for conditional in self.reached(directives) {
            if conditional.iter().all(is_decided) {
                blanks.extend(
                    conditional
                        .iter()
                        .map(|&at| directives.lines[at].range.clone()),
                );
            }
        }
        let mut text = src.to_vec();
        for blank in blanks {
            let bytes = text.get_mut(blank).unwrap_or_default().iter_mut();
            bytes
                .filter(|byte| !matches!(byte, b'\n' | b'\r'))
                .for_each(|byte| *byte = b' ');
        }
        text
    }

    /// The offset and text of each name in the conditions that were evaluated.
    pub fn tested_names(&self, directives: &Directives, src: &[u8]) -> Vec<(usize, String)> {
        let evaluated = (directives.lines.iter().zip(&*self.0)).filter(|(_, seen)| seen.evaluated);
        let mut names = Vec::new();
        for (line, _) in evaluated {
            let words = words::read(src, line.range.clone());
            let mut at = 0;
            while let Some(word) = words.get(at) {
                at += 1;
                if word.text.starts_with(b"__has_include") {
                    at = words::group_end(&words, at);
                } else if word.is_identifier() && !word.is("defined") {
                    names.push((word.start, word.string()));
                }
            }
        }
        names
    }
}
