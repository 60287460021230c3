//! Finds the commits that satisfy every term, and keeps the best.

use std::collections::BinaryHeap;
use std::sync::Arc;

use roaring::RoaringBitmap;
use serde::{Deserialize, Serialize};

use super::Catalog;
use super::facets::{Facets, Tally};
use super::files::File;
use super::sets::TermSet;
use super::terms::{Field, Term, folder_depth};
use crate::{CommitNumber, Index, Oid, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    /// By how many of the words are in the subject, and then newest first.
    Relevance,
    Newest,
    Oldest,
}

/// The lowest comes first. Keys compare across repositories.
type Key = (usize, i64, Oid);

#[derive(Debug, Serialize)]
pub struct Found {
    total: u64,
    best: Vec<Key>,
    facets: Facets,
}

/// The terms that one and the same file of a commit must satisfy.
#[derive(Default)]
pub(super) struct FileFilter {
    /// `None` admits every path.
    paths: Option<Vec<bool>>,
    /// `None` admits every change, and files without one.
    changes: Option<RoaringBitmap>,
    unwanted_changes: RoaringBitmap,
    active: bool,
}

impl FileFilter {
    #[inline]
    pub fn admits(&self, file: &File) -> bool {
        !self.active
            || (self
                .paths
                .as_ref()
                .is_none_or(|paths| paths[file.path as usize])
                && self
                    .changes
                    .as_ref()
                    .is_none_or(|changes| changes.contains(file.change))
                && !self.unwanted_changes.contains(file.change))
    }
}

impl Catalog {
    /// The first `count` matches, and the `facet_size` most frequent values of each facet.
    pub fn find(
        &self,
        index: &Index,
        terms: &[Term],
        order: Order,
        count: usize,
        facet_size: usize,
    ) -> Result<Found> {
        let filter = self.file_filter(index, terms)?;
        let (candidates, words) = self.candidates(index, terms, &filter)?;
        let ranked_by = if order == Order::Relevance {
            &words[..]
        } else {
            &[]
        };
        let mut tally = Tally::new(self, folder_depth(terms));
        let mut best = Best {
            keys: BinaryHeap::new(),
            count,
        };
        let mut total = 0;
        let mut visit = |commit: CommitNumber| {
            let mut files = self
                .files
                .of(commit)
                .iter()
                .filter(|file| filter.admits(file))
                .peekable();
            if filter.active && files.peek().is_none() {
                return;
            }
            total += 1;
            tally.add(commit, files);
            let date = self.columns.dates[commit as usize];
            let age = if order == Order::Oldest {
                date
            } else {
                date.saturating_neg()
            };
            if best.may_take(age) {
                let missed = ranked_by
                    .iter()
                    .filter(|word| !word.in_subject.contains(commit));
                best.offer((missed.count(), age, self.columns.ids[commit as usize]));
            }
        };
        // Numbers roughly follow dates, so the best come early and few displace them.
        match order {
            Order::Oldest => candidates.iter().for_each(&mut visit),
            _ => candidates.iter().rev().for_each(&mut visit),
        }
        Ok(Found {
            total,
            best: best.keys.into_sorted_vec(),
            facets: tally.most_frequent(facet_size),
        })
    }

    pub(super) fn file_filter(&self, index: &Index, terms: &[Term]) -> Result<FileFilter> {
        let mut filter = FileFilter::default();
        for term in terms.iter().filter(|term| is_on_files(term)) {
            let members = &self.set_of(index, term)?.members;
            filter.active = true;
            if term.field == Field::Path {
                let mut admitted = vec![term.negated; self.files.paths.len()];
                members
                    .iter()
                    .for_each(|path| admitted[path as usize] = !term.negated);
                for (now, before) in admitted.iter_mut().zip(filter.paths.iter().flatten()) {
                    *now &= before;
                }
                filter.paths = Some(admitted);
            } else if term.negated {
                filter.unwanted_changes |= members;
            } else {
                let before = filter.changes.as_ref().unwrap_or(&self.scope.changes);
                filter.changes = Some(before & members);
            }
        }
        Ok(filter)
    }

    /// The commits that satisfy the terms on commits, and the sets of the words wanted.
    fn candidates(
        &self,
        index: &Index,
        terms: &[Term],
        filter: &FileFilter,
    ) -> Result<(RoaringBitmap, Vec<Arc<TermSet>>)> {
        let mut candidates = match &filter.changes {
            Some(changes) => index.commits_of(changes)? & self.commits(),
            None => self.commits().clone(),
        };
        let mut words = Vec::new();
        for term in terms.iter().filter(|term| !is_on_files(term)) {
            let set = self.set_of(index, term)?;
            if term.negated {
                candidates -= &set.members;
            } else {
                candidates &= &set.members;
                words.extend((term.field == Field::Message).then_some(set));
            }
        }
        Ok((candidates, words))
    }
}

fn is_on_files(term: &Term) -> bool {
    matches!(term.field, Field::Added | Field::Removed | Field::Path)
}

struct Best {
    keys: BinaryHeap<Key>,
    count: usize,
}

impl Best {
    /// Whether a commit of this age could enter, if its subject had every word.
    fn may_take(&self, age: i64) -> bool {
        self.keys.len() < self.count
            || self
                .keys
                .peek()
                .is_some_and(|worst| (0, age) <= (worst.0, worst.1))
    }

    fn offer(&mut self, key: Key) {
        if self.keys.len() < self.count {
            self.keys.push(key);
        } else if let Some(mut worst) = self.keys.peek_mut()
            && key < *worst
        {
            *worst = key;
        }
    }
}
