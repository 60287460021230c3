//! Where an index lives, and the lock that lets one process at a time write to it.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::{Error, Repo, Result};

/// Tells one file from another that has since taken its name.
pub(crate) type FileIdentity = (u64, u64);

#[derive(Clone)]
pub(crate) struct IndexFile {
    pub path: PathBuf,
    /// Whatever is in the default place is ours, and may be replaced without asking.
    pub is_default: bool,
}

/// Held while writing. The system releases it if the process dies.
pub(crate) struct WriteLock {
    _file: File,
}

impl IndexFile {
    pub fn new(repo: &Repo, chosen: Option<&Path>) -> Result<Self> {
        let path = chosen.map_or_else(|| default_path(repo), |path| Ok(path.to_owned()))?;
        // One name for each file, so that it has one lock; and never one that SQLite reads as a URI.
        let real = path.canonicalize().or_else(|_| std::path::absolute(&path));
        Ok(Self {
            path: real.unwrap_or(path),
            is_default: chosen.is_none(),
        })
    }

    pub fn identity(&self) -> Option<FileIdentity> {
        fs::metadata(&self.path)
            .ok()
            .map(|file| (file.dev(), file.ino()))
    }

    /// With what has not yet left the write-ahead log.
    pub fn bytes(&self) -> u64 {
        let size = |suffix| fs::metadata(self.sibling(suffix)).map_or(0, |file| file.len());
        size("") + size("-wal")
    }

    /// `None` if another writer has the lock.
    pub fn try_lock(&self) -> Result<Option<WriteLock>> {
        let folder = self.path.parent().unwrap_or(&self.path);
        let file = fs::create_dir_all(folder)
            .and_then(|()| {
                File::options()
                    .append(true)
                    .create(true)
                    .open(self.sibling("-lock"))
            })
            .map_err(|error| self.failure(&error))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(WriteLock { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(self.failure(&error)),
        }
    }

    /// The main file goes first: a log without its file is discarded, but not the reverse.
    pub fn delete(&self, _: &WriteLock) -> Result<()> {
        for suffix in ["", "-wal", "-shm", "-journal"] {
            match fs::remove_file(self.sibling(suffix)) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    return Err(self.failure(&error));
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub fn sibling(&self, suffix: &str) -> PathBuf {
        let mut name = self.path.clone().into_os_string();
        name.push(suffix);
        name.into()
    }

    fn failure(&self, error: &io::Error) -> Error {
        let path = self.path.clone();
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Error::DiskFull(path),
            _ => Error::UnusableIndex {
                path,
                reason: error.to_string(),
            },
        }
    }
}

/// The folder that holds all that Prequel caches for this user.
pub fn cache_folder() -> Result<PathBuf> {
    let folder = |variable| {
        std::env::var_os(variable)
            .map(PathBuf::from)
            .filter(|path| path.is_absolute())
    };
    let cache = folder("XDG_CACHE_HOME").or_else(|| Some(folder("HOME")?.join(".cache")));
    Ok(cache.ok_or(Error::NoCacheFolder)?.join("prequel"))
}

/// Named after the repository's folder, with a hash of its whole path to tell namesakes apart.
fn default_path(repo: &Repo) -> Result<PathBuf> {
    let git_dir = repo.common_dir();
    let name = git_dir
        .iter()
        .rev()
        .find(|part| *part != ".git")
        .unwrap_or_default();
    let name: String = name
        .to_string_lossy()
        .trim_end_matches(".git")
        .chars()
        .take(40)
        .collect();
    let hash = git2::Oid::hash_object(git2::ObjectType::Blob, git_dir.as_os_str().as_bytes())?;
    Ok(cache_folder()?.join(format!("{name}-{:.12}.db", hash.to_string())))
}
