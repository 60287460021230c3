//! What a learner is given, and what it offers.

use std::ops::Range;
use std::sync::Arc;

use prequel_kernel::Kernel;
use prequel_kernel::signature::Signature;

use super::sighting::Sighting;
use crate::migration::{Api, Citation, Trouble, Way};

/// One file of the kernel, before and after it was converted.
#[derive(Clone, Debug)]
pub struct Example {
    pub path: String,
    pub commit: Option<Citation>,
    /// On the side of the driver's own kernel, so for a backport it is the newer text.
    pub before: Arc<[u8]>,
    pub after: Arc<[u8]>,
    /// Lines of `before` at which a member is known to be of the right struct.
    pub lines: Vec<Range<u32>>,
}

/// All that a migration is learnt from.
pub struct Study<'s> {
    pub api: &'s Api,
    pub trouble: Trouble,
    /// The kernel that the driver was written for.
    pub old: &'s Kernel<'s>,
    pub new: &'s Kernel<'s>,
    /// The last revision with the old form, where history has one. A name often becomes a mere
    /// wrapper shortly before it goes.
    pub brink: Option<&'s Kernel<'s>>,
    pub examples: &'s [Example],
    /// The header to include, the namespace to import or the macro of a probe, if the caller knows it.
    pub hint: Option<&'s str>,
    pub is_backport: bool,
    pub uses_recipes: bool,
}

/// The order in which ways are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// The kernel's own text proves it.
    Proven,
    /// Nearly all examples agree on it.
    Agreed,
    Recipe,
    /// It keeps behaviour, but as old code that upstream would not take.
    Carried,
    /// Most examples do it, and others do something else.
    Favoured,
    /// Only the declarations speak for it.
    Declared,
    LastResort,
}

/// A study with what its examples did at each use of the API.
pub struct Lesson<'l> {
    pub study: &'l Study<'l>,
    pub sightings: Vec<Sighting>,
}

impl<'l> std::ops::Deref for Lesson<'l> {
    type Target = Study<'l>;

    fn deref(&self) -> &Self::Target {
        self.study
    }
}

impl Lesson<'_> {
    /// The API's old and new signature, if it is called in both kernels.
    pub fn signatures(&self) -> Option<(Signature, Signature)> {
        Signature::of(self.api, self.old).zip(Signature::of(self.api, self.new))
    }

    pub fn is_gone(&self) -> bool {
        self.api.is_lost(self.old, self.new)
    }
}

pub type Offers = Vec<(Rank, Way)>;

/// The distinct values with how often each comes, most frequent first and otherwise in order.
pub fn by_frequency<T: PartialEq>(values: impl IntoIterator<Item = T>) -> Vec<(T, usize)> {
    let mut counted: Vec<(T, usize)> = Vec::new();
    for value in values {
        match counted.iter_mut().find(|(known, _)| *known == value) {
            Some((_, count)) => *count += 1,
            None => counted.push((value, 1)),
        }
    }
    counted.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counted
}

/// The commits that show the most uses, given the example of each use.
pub fn cite<'e>(examples: impl IntoIterator<Item = &'e Example>) -> Vec<Citation> {
    const MOST_CITED: usize = 5;
    let commits = by_frequency(
        examples
            .into_iter()
            .filter_map(|example| example.commit.as_ref()),
    );
    commits
        .into_iter()
        .take(MOST_CITED)
        .map(|(commit, _)| commit.clone())
        .collect()
}
