//! A diagnostic on its way to an issue.

use crate::cause::{Cause, Finding};
use crate::code::DriverWord;
use crate::complaint::Sort;
use crate::{Kind, Role};

pub struct Entry<'a> {
    /// Its index among the entries, which are in the order of the log.
    pub position: usize,
    pub finding: Finding<'a>,
    pub cause: Option<Cause<'a>>,
    /// The entry that explains this one, and how.
    pub explained_by: Option<(usize, Role)>,
}

impl<'a> Entry<'a> {
    pub fn has_kind(&self, kinds: &[Kind]) -> bool {
        self.cause
            .as_ref()
            .is_some_and(|cause| kinds.contains(&cause.kind))
    }

    pub fn site(&self) -> Option<DriverWord<'a>> {
        self.cause.as_ref()?.site
    }

    /// Whether the word at the cause's site is its symbol.
    pub fn is_spelt(&self) -> bool {
        let symbol = self
            .cause
            .as_ref()
            .and_then(|cause| cause.symbol.as_deref());
        self.site().is_some_and(|site| symbol == Some(site.text()))
    }

    /// Whether the compiler gives such a message only for the thing that it names. The others are
    /// about types, which any earlier error can confuse.
    pub fn is_firm(&self) -> bool {
        let about_types = [
            Sort::ArgumentType,
            Sort::Mismatch,
            Sort::VoidValue,
            Sort::Misuse,
            Sort::Unknown,
        ];
        self.cause.is_some() && !about_types.contains(&self.finding.sort())
    }
}

/// The entry at the top of the chain of explanations that starts at `index`.
pub fn root_of(entries: &[Entry<'_>], mut index: usize) -> usize {
    while let Some((above, _)) = entries[index].explained_by {
        index = above;
    }
    index
}
