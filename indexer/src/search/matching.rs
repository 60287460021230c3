//! Finds the commits that satisfy every term, and keeps the best.

use std::collections::BinaryHeap;
use std::sync::Arc;

use roaring::RoaringBitmap;
use serde::{Deserialize, Serialize};

use super::Catalog;
use super::facets::{Facets, Tally};
use super::sets::TermSet;
use super::terms::{Field, Term, folder_depth};
use crate::{CommitNumber, Index, Oid, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    /// The commit whose id is given, then by the words in the subject, and then newest first.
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
        let (candidates, words) = self.candidates(index, terms)?;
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
            if filter.is_active() && files.peek().is_none() {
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
                let penalty = ranked_by.iter().map(|word| word.penalty(commit)).sum();
                best.offer((penalty, age, self.columns.ids[commit as usize]));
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

    /// The commits that may match, and the sets of the words wanted.
    fn candidates(
        &self,
        index: &Index,
        terms: &[Term],
    ) -> Result<(RoaringBitmap, Vec<Arc<TermSet>>)> {
        let mut candidates = self.commits().clone();
        let mut words = Vec::new();
        for term in terms.iter().filter(|term| term.field != Field::Path) {
            let set = self.set_of(index, term)?;
            if !term.negated {
                candidates &= &set.commits;
                words.extend((term.field == Field::Message).then_some(set));
            } else if !term.is_on_files() {
                candidates -= &set.commits;
            }
        }
        Ok((candidates, words))
    }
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
