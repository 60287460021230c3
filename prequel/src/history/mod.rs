//! Runs a query over a repository's history.

mod account;
mod examine;
mod file;
mod filter;
mod headers;
mod indexed;
mod options;
mod plan;
mod ranking;
mod results;
mod run;
mod score;
mod unindexed;

pub use file::{FileMatch, Matcher};
pub use options::{EngineChoice, Options, Rank};
pub use plan::{Plan, plan};
pub use results::Results;
pub use run::run;
