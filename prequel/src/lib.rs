//! PQL: parses a query for a change, plans it, matches it and ranks commits.

mod change;
mod error;
mod language;
mod matcher;

pub use change::{Place, Site, match_change};
pub use error::{Error, Result};
pub use language::{MAX_QUERY_BYTES, Query, QueryError, Side};
