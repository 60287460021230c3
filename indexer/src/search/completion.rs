//! Completes the start of an identifier.

use std::cmp::Reverse;

use serde::Serialize;

use super::Catalog;
use super::terms::MIN_PREFIX;
use crate::store::codec::list_values;
use crate::store::keys::{Mark, Marks};
use crate::store::segments;
use crate::{Index, Result};

#[derive(Debug, Serialize)]
pub struct Completion {
    name: String,
    changes: usize,
}

impl Catalog {
    /// The names on changed lines that start with `prefix`, the most often changed first.
    pub fn complete(&self, index: &Index, prefix: &str, limit: usize) -> Result<Vec<Completion>> {
        // Keys that start with a control character are not tokens.
        if prefix.len() < MIN_PREFIX || prefix.starts_with(char::is_control) {
            return Ok(Vec::new());
        }
        let changed = Marks::REMOVED.and(Mark::Added);
        let mut found = Vec::new();
        index.read(|database| {
            segments::scan(database, prefix.as_bytes(), |token, list| {
                if !token.starts_with(prefix.as_bytes()) {
                    return Ok(false);
                }
                let changes = list_values(list).filter_map(|value| changed.change(value));
                let count = changes
                    .filter(|&change| self.scope.changes.contains(change))
                    .count();
                found.extend(
                    (count > 0).then(|| (Reverse(count), prequel_syntax::text(token).into_owned())),
                );
                Ok(true)
            })
        })?;
        found.sort_unstable();
        let best = found.into_iter().take(limit);
        Ok(best
            .map(|(Reverse(changes), name)| Completion { name, changes })
            .collect())
    }
}
