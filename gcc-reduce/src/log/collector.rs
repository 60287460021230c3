//! Keeps each distinct diagnostic once, within a fixed budget of memory.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::folders::OpenFolders;
use super::{Diagnostic, Log};
use crate::Severity;
use crate::complaint::{self, Sort};

/// Parallel jobs can put this many other diagnostics between one and its notes.
const OPEN_DIAGNOSTICS: usize = 8;
/// Minor warnings have a budget of their own, so that a flood of them never hides an error.
const MAJOR_BYTES: usize = 48 << 20;
const MINOR_BYTES: usize = 8 << 20;

#[derive(Default)]
pub struct Collector {
    /// The latest diagnostics, which may still get notes and excerpts.
    pub open: VecDeque<Diagnostic>,
    pub folders: OpenFolders,
    log: Log,
    index_by_hash: FxHashMap<u64, usize>,
    major_bytes: usize,
    minor_bytes: usize,
}

impl Collector {
    pub fn push(&mut self, mut diagnostic: Diagnostic) {
        diagnostic.folder = self.folders.current().cloned();
        if let Some(place) = &mut diagnostic.place {
            place.start_from(self.folders.current());
        }
        self.open.push_back(diagnostic);
        if self.open.len() > OPEN_DIAGNOSTICS {
            self.close_oldest();
        }
    }

    pub fn finish(mut self) -> Log {
        while !self.open.is_empty() {
            self.close_oldest();
        }
        self.log
    }

    fn close_oldest(&mut self) {
        let Some(mut diagnostic) = self.open.pop_front() else {
            return;
        };
        self.log.message_count += 1;
        let hash = FxBuildHasher.hash_one(identity(&diagnostic));
        if let Some(&index) = self.index_by_hash.get(&hash)
            && identity(&self.log.diagnostics[index]) == identity(&diagnostic)
        {
            self.log.diagnostics[index].count += 1;
            return;
        }
        if diagnostic.complaint.sort == Sort::Unknown {
            diagnostic.complaint = complaint::understand(&diagnostic);
        }
        if self.admits(&diagnostic) {
            self.index_by_hash.insert(hash, self.log.diagnostics.len());
            self.log.diagnostics.push(diagnostic);
        } else {
            self.log.unread += 1;
        }
    }

    fn admits(&mut self, diagnostic: &Diagnostic) -> bool {
        let minor = diagnostic.severity != Severity::Error && diagnostic.complaint.sort.is_minor();
        let (used, budget) = if minor {
            (&mut self.minor_bytes, MINOR_BYTES)
        } else {
            (&mut self.major_bytes, MAJOR_BYTES)
        };
        *used = used.saturating_add(weight(diagnostic));
        *used <= budget
    }
}

fn identity(diagnostic: &Diagnostic) -> impl std::hash::Hash + PartialEq {
    (&diagnostic.place, &diagnostic.text, &diagnostic.notes)
}

/// Roughly the bytes that a diagnostic takes, here and later in the reduction.
fn weight(diagnostic: &Diagnostic) -> usize {
    let places = diagnostic.places().map(|place| {
        let excerpt: usize = place.excerpt.iter().map(|(_, text)| text.len() + 64).sum();
        256 + place.file.len() + excerpt
    });
    let notes = diagnostic.notes.iter().map(|note| note.text.len());
    size_of::<Diagnostic>() + 2 * diagnostic.text.len() + places.chain(notes).sum::<usize>()
}
