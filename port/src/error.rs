//! What can go wrong in a port, beyond reading history.

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    History(#[from] prequel_indexer::Error),
    #[error(transparent)]
    Match(#[from] prequel_pql::Error),
    #[error("the query made for an issue is malformed ({0}); please report this with the log")]
    Query(#[from] prequel_pql::QueryError),
    #[error(
        "--from {0} and --to {1} are the same commit; --from is the version that the driver was \
         written for, and --to the one that it failed against"
    )]
    SameVersion(String, String),
    #[error(
        "'{0}' is not a name; give a function, macro or type, `struct.member`, a header such as \
         linux/slab.h, or a CONFIG_ symbol"
    )]
    NotAName(String),
}
