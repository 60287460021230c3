//! From tokens and paths to the changes and commits that have them.

use roaring::RoaringBitmap;

use super::Index;
use crate::analysis::{TokenUse, touched_tokens};
use crate::store::codec::list_values;
use crate::store::keys::{self, Marks};
use crate::store::segments;
use crate::{ChangeId, FileChange, Result, diff};

/// How a change to a `.c` or `.h` file involves a token: a name or keyword in code, or the path
/// of an `#include`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Posting {
    /// On a removed line, or newly commented out.
    Removed,
    /// On an added line, or no longer commented out.
    Added,
    /// Removed, added, or in a top-level item that a changed line touches.
    Nearby,
}

impl Posting {
    pub(crate) fn marks(self) -> Marks {
        match self {
            Self::Removed => Marks::REMOVED,
            Self::Added => Marks::ADDED,
            Self::Nearby => Marks::IN_CODE,
        }
    }
}

impl Index {
    /// Over everything indexed; intersect it with a scope.
    pub fn postings(&self, posting: Posting, token: &str) -> Result<RoaringBitmap> {
        self.marked(token, posting.marks())
    }

    /// Those of `candidates` whose file may hold the token, before or after the change. It never
    /// leaves out one that does.
    ///
    /// Indexing keeps this true: each token of a change's two files is posted to that change, or
    /// to one with the same path and a lower id.
    pub fn may_hold(&self, token: &str, candidates: &RoaringBitmap) -> Result<RoaringBitmap> {
        let store = self.store()?;
        let snapshot = store.snapshot()?;
        let paths = snapshot.change_paths(&store)?;
        let path_of = |change: ChangeId| paths.get(change as usize).map(|&path| path as usize);
        let posted = self
            .values(token.as_bytes())?
            .into_iter()
            .filter_map(|value| Marks::IN_CODE.change(value));
        let mut first_seen: Vec<ChangeId> = Vec::new();
        for change in posted.chain(self.values(&keys::held(token.as_bytes()))?) {
            if let Some(path) = path_of(change) {
                first_seen.resize(first_seen.len().max(path + 1), ChangeId::MAX);
                first_seen[path] = first_seen[path].min(change);
            }
        }
        let holds = |&change: &ChangeId| {
            path_of(change)
                .and_then(|path| first_seen.get(path))
                .is_some_and(|&first| first <= change)
        };
        Ok(ascending(candidates.iter().filter(holds)))
    }

    /// Gives `visit` each token that starts with `prefix`, in order, with the changes in which it
    /// has that role, until `visit` gives false.
    pub fn tokens_with_prefix(
        &self,
        posting: Posting,
        prefix: &str,
        mut visit: impl FnMut(&str, RoaringBitmap) -> bool,
    ) -> Result<()> {
        let (prefix, marks) = (prefix.as_bytes(), posting.marks());
        self.read(|database| {
            segments::scan(database, prefix.max(keys::BEFORE_TOKENS), |token, list| {
                if !token.starts_with(prefix) {
                    return Ok(false);
                }
                let changes = ascending(list_values(list).filter_map(|value| marks.change(value)));
                Ok(changes.is_empty() || visit(&prequel_syntax::text(token), changes))
            })
        })
    }

    /// The tokens that a change is posted under as removed, as added and as nearby, each sorted.
    pub fn tokens_of(&self, change: &FileChange) -> Result<[Vec<String>; 3]> {
        let old = self.repo.blob_or_empty(change.old_blob)?;
        let new = self.repo.blob_or_empty(change.new_blob)?;
        let mut roles: Vec<_> = touched_tokens(&old, &new, &diff::hunks(&old, &new))
            .into_iter()
            .collect();
        roles.sort_unstable_by_key(|&(token, _)| token);
        let tokens = |is_wanted: fn(&TokenUse) -> bool| {
            let wanted = roles.iter().filter(|(_, role)| is_wanted(role));
            wanted
                .map(|(token, _)| prequel_syntax::text(token).into_owned())
                .collect()
        };
        Ok([
            tokens(|role| role.removed),
            tokens(|role| role.added),
            tokens(|_| true),
        ])
    }

    pub(super) fn marked(&self, name: &str, marks: Marks) -> Result<RoaringBitmap> {
        if name.as_bytes() <= keys::BEFORE_TOKENS {
            return Ok(RoaringBitmap::new());
        }
        let values = self.values(name.as_bytes())?.into_iter();
        Ok(ascending(values.filter_map(|value| marks.change(value))))
    }

    pub(super) fn values(&self, key: &[u8]) -> Result<Vec<u32>> {
        self.read(|database| segments::values(database, key))
    }
}

/// The bitmap of values that ascend, though they may repeat.
pub(super) fn ascending(values: impl Iterator<Item = u32>) -> RoaringBitmap {
    let mut previous = None;
    let distinct = values.filter(|&value| previous.replace(value) != Some(value));
    RoaringBitmap::from_sorted_iter(distinct).expect("the values ascend")
}
