//! What can go wrong, in words that tell the user what to do.

use std::path::{Path, PathBuf};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "'{0}' is not an installed kernel, a folder or an archive; `ls /lib/modules` lists the \
         installed ones, and a tag or commit needs --repo"
    )]
    NoSuchKernel(String),
    #[error(
        "the headers of kernel {0} are not installed; install linux-headers-{0} (Debian, Ubuntu), \
         kernel-devel (Fedora, RHEL, SUSE) or linux-headers (Arch)"
    )]
    HeadersNotInstalled(String),
    #[error(
        "{0} holds no kernel headers; give the folder or archive that has include/linux in it, \
         such as /lib/modules/RELEASE/build"
    )]
    NoHeaders(PathBuf),
    #[error(
        "the headers in {0} are not prepared, since include/generated/autoconf.h is missing; give \
         /lib/modules/RELEASE/build, reinstall the headers, or run `make modules_prepare` there"
    )]
    Unprepared(PathBuf),
    #[error(
        "the headers in {folder} need those in {common}, which is missing; install that package too"
    )]
    NoCommonHeaders { folder: PathBuf, common: PathBuf },
    #[error("cannot read {path}: {reason}; check that it exists and that you may read it")]
    Unreadable { path: PathBuf, reason: String },
    #[error("the archive {path} is cut short or damaged ({reason}); download or install it again")]
    DamagedArchive { path: PathBuf, reason: String },
    #[error("reading {path} needs the program `{program}`; install it, or unpack the archive")]
    NoDecompressor {
        path: PathBuf,
        program: &'static str,
    },
    #[error("{path} is too large for a kernel ({limit} at most); give the kernel's own folder")]
    TooLarge { path: PathBuf, limit: &'static str },
    #[error("there is no cache folder; set XDG_CACHE_HOME or HOME")]
    NoCacheFolder,
    #[error(
        "cannot write the cache {path}: {reason}; free some space, or set XDG_CACHE_HOME to a \
         folder that you can write"
    )]
    UnwritableCache { path: PathBuf, reason: String },
    #[error(
        "the cache {path} was damaged ({reason}) and is now deleted; run the command again to \
         make a new one"
    )]
    DamagedCache { path: PathBuf, reason: String },
    #[error(transparent)]
    History(#[from] prequel_indexer::Error),
}

impl Error {
    pub(crate) fn unreadable(path: &Path, reason: impl ToString) -> Self {
        Self::Unreadable {
            path: path.to_owned(),
            reason: reason.to_string(),
        }
    }

    pub fn is_cancelled(&self) -> bool {
        matches!(self, Self::History(prequel_indexer::Error::Cancelled))
    }
}
