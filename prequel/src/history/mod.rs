//! Runs a query over a repository's history.

mod file;
mod headers;
mod plan;
mod score;

pub use file::{FileMatch, Matcher};
pub use plan::{Plan, plan};
