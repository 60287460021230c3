//! The release of each commit, and what a value of `release:` means.

use roaring::RoaringBitmap;

use super::sets::wildcards;
use crate::{CommitNumber, Index, Oid, Result};

const UNRELEASED: &str = "unreleased";

pub(super) struct Releases {
    /// In the order of versions, and then `unreleased`. A candidate is here only while no final
    /// release has taken its commits.
    pub names: Vec<String>,
    pub commits: Vec<RoaringBitmap>,
    pub of_commit: Vec<u32>,
    /// With all the candidates.
    pub tags: Vec<(String, Oid)>,
}

impl Releases {
    pub fn load(index: &Index, scope: &RoaringBitmap, length: usize) -> Result<Self> {
        let (mut names, mut commits, mut tags) = (Vec::new(), Vec::new(), Vec::new());
        let mut unreleased = scope.clone();
        for (release, held) in index.release_commits()? {
            tags.push((release.name.clone(), release.commit));
            if release.is_final || !held.is_empty() {
                unreleased -= &held;
                names.push(release.name);
                commits.push(held & scope);
            }
        }
        names.push(UNRELEASED.to_owned());
        commits.push(unreleased);
        let mut of_commit = vec![0; length];
        for (held, position) in commits.iter().zip(0..) {
            held.iter()
                .for_each(|commit| of_commit[commit as usize] = position);
        }
        Ok(Self {
            names,
            commits,
            of_commit,
            tags,
        })
    }

    pub fn name_of(&self, commit: CommitNumber) -> &str {
        &self.names[self.of_commit[commit as usize] as usize]
    }

    pub fn tag_of(&self, commit: CommitNumber) -> Option<&str> {
        Some(self.name_of(commit)).filter(|&name| name != UNRELEASED)
    }

    /// Positions in `names`. As in git, `A..B` is what came after A, up to and with B.
    pub fn named_by(&self, value: &str) -> Option<Vec<usize>> {
        let Some((after, up_to)) = value.split_once("..") else {
            return Some(self.matching(value)).filter(|positions| !positions.is_empty());
        };
        let past = |name: &str, if_open: usize| match name {
            "" => Some(if_open),
            _ => self.matching(name).last().map(|position| position + 1),
        };
        let range = past(after, 0)?..past(up_to, self.names.len())?;
        (range.start <= range.end).then(|| range.collect())
    }

    fn matching(&self, value: &str) -> Vec<usize> {
        let spellings = [value.to_owned(), format!("v{value}")];
        let pattern = value.contains(['*', '?']).then(|| wildcards(&spellings));
        let fits = |name: &String| match &pattern {
            Some(pattern) => pattern.is_match(name),
            None => spellings.contains(name),
        };
        (0..self.names.len())
            .filter(|&at| fits(&self.names[at]))
            .collect()
    }
}
