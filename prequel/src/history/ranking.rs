//! Keeps the best commits so far.

use super::examine::{Hit, Standing};

pub(super) struct Ranking {
    limit: usize,
    pub hits: Vec<Hit>,
    /// A match was dropped, or a candidate was left unread.
    pub more: bool,
}

impl Ranking {
    /// A `limit` of 0 keeps all.
    pub fn new(limit: usize) -> Self {
        let limit = if limit == 0 { usize::MAX } else { limit };
        Self {
            limit,
            hits: Vec::new(),
            more: false,
        }
    }

    pub fn extend(&mut self, hits: impl IntoIterator<Item = Hit>) {
        self.hits.extend(hits);
        self.hits
            .sort_by(|left, right| left.standing().order(&right.standing()));
        self.more |= self.hits.len() > self.limit;
        self.hits.truncate(self.limit);
    }

    /// The standing to beat, once there are enough hits.
    pub fn last(&self) -> Option<Standing> {
        self.hits.get(self.limit - 1).map(Hit::standing)
    }

    pub fn lowest_score(&self) -> f64 {
        self.last().map_or(0.0, |last| last.0)
    }
}
