//! Searches the history of HEAD by words, identifiers, paths, authors and releases.
//!
//! FTS5 and the postings turn each term into a set. The sets are then combined, ranked and
//! counted over the columns of a [`Catalog`], in memory, so that a common word costs little more
//! than a rare one.

mod catalog;
mod completion;
mod export;
mod facets;
mod file_filter;
mod files;
mod highlight;
mod hits;
mod matching;
mod releases;
mod sets;
mod terms;
mod view;
pub mod words;

pub use catalog::{Catalog, stamp};
pub use completion::Completion;
pub use export::{Export, Version};
pub use files::FOLDER_DEPTHS;
pub use highlight::Highlighter;
pub use matching::{Found, Order};
pub use terms::{COMMIT_FIELDS, Term, folder_depth, parse};
pub use view::{CommitView, FileSummary};

/// Why search text was refused.
#[derive(Debug, thiserror::Error)]
#[error("cannot search for that: {0}")]
pub struct BadSearch(String);
