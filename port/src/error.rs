//! What can go wrong in a port, beyond reading history.

use std::path::PathBuf;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    History(#[from] prequel_indexer::Error),
    #[error(transparent)]
    Match(#[from] prequel_pql::Error),
    #[error(transparent)]
    Kernel(#[from] prequel_kernel::Error),
    #[error(transparent)]
    Log(#[from] prequel_reduce::Error),
    #[error(transparent)]
    Guard(#[from] prequel_fix::GuardError),
    #[error("cannot use {}: {cause}", path.display())]
    MigrationFile {
        path: PathBuf,
        cause: prequel_fix::FileError,
    },
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable {
        path: PathBuf,
        cause: std::io::Error,
    },
    #[error("an installed source archive cannot be used: {0}")]
    InstalledSource(String),
    #[error("give the failed build's log, or the driver's folder as --source")]
    NothingToRead,
    #[error(
        "there is no clone to look a revision up in; give --repo, or name installed headers, a source tree or an archive"
    )]
    NoRepository,
    #[error("with no clone, a kernel cannot be chosen from history; give {0}")]
    KernelNotNamed(&'static str),
    #[error(
        "--from and --to are both {0}; --from is the kernel that the driver was written for, and --to the one that it failed against"
    )]
    SameKernel(String),
    #[error(
        "--to {0} is older than --from and another --to is newer; port forwards and backwards in two runs"
    )]
    TargetsOnBothSides(String),
    #[error("{0} and {1} are one file, and need different changes; make one of them a copy")]
    LinksDiffer(String, String),
    #[error("{id} has no way called '{choice}'; it has {known}")]
    UnknownChoice {
        id: String,
        choice: String,
        known: String,
    },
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
