//! What can stop a query once it has been parsed.

use crate::matcher::MAX_STEPS;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    History(#[from] prequel_indexer::Error),
    #[error(
        "`{rule}` has too many ways to match {file}, and stopped at the limit of {} million steps \
         for one file; use fewer `...`, or name a function or member that the code must have",
        MAX_STEPS / 1_000_000
    )]
    TooManySteps { rule: String, file: String },
}
