//! What can go wrong, in words that tell the user what to do.

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the range of releases needs their history; give a clone of the kernel as --repo")]
    SpanWithoutClone,
    #[error(
        "the version of {0} is not known, so it has no place among the releases; give a release as --from"
    )]
    NoVersion(String),
    #[error("--floor needs a version such as 5.10, not '{0}'")]
    BadFloor(String),
    #[error("{0} has no C file that Kbuild would compile; give the driver's folder as --source")]
    NoDriver(std::path::PathBuf),
    #[error("{0} is a whole kernel tree; give one driver's folder as --source")]
    WholeTree(std::path::PathBuf),
    #[error(transparent)]
    Kernel(#[from] prequel_kernel::Error),
    #[error(transparent)]
    Sources(#[from] prequel_reduce::Error),
    #[error(transparent)]
    History(#[from] prequel_indexer::Error),
}
