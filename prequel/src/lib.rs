//! PQL: parses a query for a change, plans it, matches it and ranks commits.
//!
//! `language` reads a query. `matcher` finds a pattern in one item, and `change` decides from
//! such matches whether one file's change is the one described. `history` does that for the files
//! of a repository that the index leaves in question.

mod change;
pub mod coccinelle;
mod error;
mod history;
mod language;
mod matcher;

pub use change::{Place, Site, match_change, match_change_with};
pub use error::{Error, Result};
pub use history::{EngineChoice, FileMatch, Matcher, Options, Plan, Rank, Results, plan, run};
pub use language::{MAX_QUERY_BYTES, Query, QueryError, RuleSummary, Side};
