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
        "this clone does not reach kernel {kernel}, which the log names; the nearest that it has is \
         {nearest}. Fetch the rest of the history with its tags, or give --repo another clone"
    )]
    KernelOutOfReach { kernel: String, nearest: String },
    #[error(
        "the log names {0}, a vendor's kernel that has interfaces from much later releases than \
         its number says; give --to that kernel's headers, or a later release"
    )]
    VendorKernel(String),
    #[error(
        "the log is of a build against {kernel}, so the versions are swapped; give --from {to} \
         --to {from}"
    )]
    SwappedVersions {
        kernel: String,
        from: String,
        to: String,
    },
    #[error(
        "this is a backport: the driver's use of {name} fits only versions later than {to}; give \
         --from the version that it was written for"
    )]
    BackportWithoutSource { name: String, to: String },
    #[error(
        "this clone has nothing older than {0}; give --from the version that the driver was written \
         for, which for a backport is newer, or fetch more history"
    )]
    NothingOlder(String),
    #[error(
        "'{0}' is not a name; give a function, macro or type, `struct.member`, a header such as \
         linux/slab.h, or a CONFIG_ symbol"
    )]
    NotAName(String),
}
