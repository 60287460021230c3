//! What can stop a query once it has been parsed.

use crate::coccinelle::SpatchError;
use crate::matcher::{MAX_STEPS, OutOfSteps};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    History(#[from] prequel_indexer::Error),
    #[error(transparent)]
    Spatch(#[from] SpatchError),
    #[error(
        "`{rule}` has too many ways to match {file}, and stopped at the limit of {} million steps \
         for one file; use fewer `...`, or name a function or member that the code must have",
        MAX_STEPS / 1_000_000
    )]
    TooManySteps { rule: String, file: String },
    #[error("'{0}' is not a release of this repository; `git tag` lists them")]
    UnknownRelease(String),
}

impl From<OutOfSteps> for Error {
    fn from(_: OutOfSteps) -> Self {
        Self::TooManySteps {
            rule: String::new(),
            file: "the file".to_owned(),
        }
    }
}

impl Error {
    pub(crate) fn in_rule(mut self, name: &str) -> Self {
        if let Self::TooManySteps { rule, .. } = &mut self {
            name.clone_into(rule);
        }
        self
    }

    pub(crate) fn in_file(mut self, place: String) -> Self {
        if let Self::TooManySteps { file, .. } = &mut self {
            *file = place;
        }
        self
    }
}
