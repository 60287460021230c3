//! What can go wrong, in words that tell the user what to do.

use std::path::PathBuf;

use crate::Oid;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0} is not a git repository; give --repo the folder of a clone")]
    NotARepository(PathBuf),
    #[error(
        "cannot open the repository {path}: {reason}; it must be readable, with SHA-1 ids and \
         references in files (`git refs migrate --ref-format=files`)"
    )]
    UnreadableRepository { path: PathBuf, reason: String },
    #[error("{0} has no commits on its current branch; check out a branch, or give a range")]
    NoCommits(PathBuf),
    #[error(
        "unknown revision '{revision}' in {repository}; `git tag` lists its releases, and \
         `git fetch --tags` brings newer ones"
    )]
    UnknownRevision {
        revision: String,
        repository: PathBuf,
    },
    #[error("bad pathspec '{pathspec}': {reason}; see `git help glossary`")]
    BadPathspec { pathspec: String, reason: String },
    #[error("object {0} is not in this clone; `git fetch --refetch --no-filter` brings it")]
    MissingObject(Oid),
    #[error("git object {0} is damaged; check the repository with `git fsck`")]
    DamagedObject(Oid),
    #[error("cannot read the repository: {}; check it with `git fsck`", .0.message())]
    Git(#[from] git2::Error),
    #[error("{0} is not indexed yet; run `prequel index`")]
    NotIndexed(String),
    #[error("{0} is not a Prequel index, or is corrupt; delete it, or give --index another file")]
    NotAnIndex(PathBuf),
    #[error(
        "the index {path} has format version {version}, from a newer release of Prequel; \
         upgrade Prequel, or give --index another file"
    )]
    NewerIndex { path: PathBuf, version: i64 },
    #[error(
        "the index {0} belongs to another repository; give --index another file, or replace \
         it with `prequel index --rebuild`"
    )]
    ForeignIndex(PathBuf),
    #[error("the index {path} is corrupt ({reason}); run `prequel index --rebuild`")]
    CorruptIndex { path: PathBuf, reason: String },
    #[error("the index {0} was replaced while in use; try again")]
    ReplacedIndex(PathBuf),
    #[error(
        "cannot write the index {0}: the disk is full or failing; free some space and run \
         again, which continues where this stopped"
    )]
    DiskFull(PathBuf),
    #[error("cannot use the index {path}: {reason}; give --index a file that you can write")]
    UnusableIndex { path: PathBuf, reason: String },
    /// The store turns this into one of the above before it reaches a user.
    #[error("cannot use the index: {0}")]
    Sqlite(#[from] rusqlite::Error),
    #[error("there is no cache folder; set XDG_CACHE_HOME or HOME, or give --index a file")]
    NoCacheFolder,
    #[error("cannot start worker threads ({0}); try a lower --jobs")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("{path}: {reason}")]
    IdDatabase { path: PathBuf, reason: String },
    #[error("cancelled")]
    Cancelled,
}
