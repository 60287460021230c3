//! The `#if` groups of a file, with their branches.

use std::ops::Range;

use crate::preprocessor::{Directives, Step};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Conditional {
    pub branches: Vec<Branch>,
    /// The `#endif` line. It is empty, and at the end of the file, if there is none.
    pub end: Range<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Branch {
    /// Whole lines, with the line break.
    pub directive: Range<usize>,
    /// As an `#if` would have it, so `#ifdef X` gives `defined(X)`. `None` for `#else`.
    pub condition: Option<String>,
    pub body: Range<usize>,
}

impl Conditional {
    /// From the start of the `#if` line to the end of the `#endif` line.
    pub fn range(&self) -> Range<usize> {
        let first = self.branches.first();
        first.map_or(self.end.start, |first| first.directive.start)..self.end.end
    }
}

/// Every conditional of `src`, nested ones too, in order of their start.
pub fn of(src: &[u8]) -> Vec<Conditional> {
    let Directives { lines, .. } = Directives::read(src);
    let opening = (0..lines.len()).filter(|&at| lines[at].step.opens());
    let conditional = |mut at: usize| {
        let mut branches = Vec::new();
        while let Step::Branch {
            condition, next, ..
        } = &lines[at].step
        {
            branches.push(Branch {
                directive: lines[at].range.clone(),
                condition: condition.as_deref().map(str::to_owned),
                body: lines[at].range.end..lines[*next].range.start,
            });
            at = *next;
        }
        let end = lines[at].range.clone();
        Conditional { branches, end }
    };
    opening.map(conditional).collect()
}
