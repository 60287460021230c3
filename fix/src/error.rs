//! What can stop a patch from being written. An issue with no fix is a result, not an error.

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    History(#[from] prequel_indexer::Error),
    #[error("{0}")]
    Headers(String),
    #[error(
        "no Linux release is known for the change to {0}, so --compat cannot guard it with \
         LINUX_VERSION_CODE; fetch the repository's tags, or use --compat-test"
    )]
    NoRelease(String),
    #[error("no compile test can tell whether a kernel has the change to {0}; use --compat")]
    NoCompileTest(String),
    #[error(
        "--compat-test needs a Kbuild file or Makefile that sets obj-m, and the source folder has \
         none; use --compat"
    )]
    NoKbuildFile,
    #[error("--compat-test would overwrite {0} in the source folder; rename that file")]
    TestsFileExists(&'static str),
}
