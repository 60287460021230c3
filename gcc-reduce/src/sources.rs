//! The driver's source folder: which files it has, and which of them a log means.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use walkdir::{DirEntry, WalkDir};

use crate::Error;
use crate::paths::{components, holds_kernel_headers};

/// Enough for a whole kernel tree, twice over.
const MAX_FILES: usize = 500_000;
const MAX_FILE_BYTES: u64 = 32 << 20;

#[derive(Clone, Debug, Default)]
pub struct Sources {
    root: Option<PathBuf>,
    /// Relative paths with `/`, sorted.
    files: Vec<String>,
    by_name: FxHashMap<String, Vec<usize>>,
}

impl Sources {
    /// No folder: a reduction then makes do with the excerpts in the log.
    pub fn none() -> Self {
        Self::default()
    }

    /// Lists the folder, but for hidden folders, and links to folders that add nothing of its own.
    pub fn open(root: &Path) -> Result<Self, Error> {
        let path = root.to_owned();
        if let Err(cause) = fs::read_dir(root) {
            return Err(Error::SourceFolder { path, cause });
        }
        let is_visible = |entry: &DirEntry| {
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            entry.depth() == 0 || !is_hidden && !is_idle_link(root, entry)
        };
        let entries = WalkDir::new(root)
            .follow_links(true)
            .into_iter()
            .filter_entry(is_visible);
        let files = entries.filter_map(|entry| relative_file(root, &entry.ok()?));
        let mut files: Vec<String> = files.take(MAX_FILES + 1).collect();
        if files.len() > MAX_FILES {
            let limit = MAX_FILES;
            return Err(Error::TooManyFiles { path, limit });
        }
        files.sort_unstable();
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for (index, file) in files.iter().enumerate() {
            by_name
                .entry(file_name(file).to_owned())
                .or_default()
                .push(index);
        }
        Ok(Self {
            root: Some(path),
            files,
            by_name,
        })
    }

    /// [`Sources::open`], or [`Sources::none`].
    pub fn at(root: Option<&Path>) -> Result<Self, Error> {
        root.map_or_else(|| Ok(Self::none()), Self::open)
    }

    pub fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    /// Every file, relative to the root.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(String::as_str)
    }

    /// The `.c` and `.h` files, less those that Kbuild generates.
    pub fn c_files(&self) -> impl Iterator<Item = &str> {
        let is_c = |file: &&str| file.ends_with(".c") || file.ends_with(".h");
        self.files()
            .filter(is_c)
            .filter(|file| !file.ends_with(".mod.c"))
    }

    /// The files that a path in the log may mean, those that share the longest tail with it first.
    /// A kernel header is never taken for a driver's file that merely has its name.
    pub fn resolve(&self, logged: &str) -> Vec<&str> {
        let wanted = components(logged);
        let Some(name) = wanted.last() else {
            return Vec::new();
        };
        let scored = self.named(name).filter_map(|file| {
            let parts = components(file);
            let pairs = parts.iter().rev().zip(wanted.iter().rev());
            let shared = pairs.take_while(|(own, logged)| own == logged).count();
            let dropped = &wanted[..wanted.len() - shared];
            let is_kernel = !name.ends_with(".c") && holds_kernel_headers(dropped);
            (!is_kernel).then_some((std::cmp::Reverse(shared), parts.len(), file))
        });
        let mut scored: Vec<_> = scored.collect();
        if scored.is_empty() {
            return Vec::from_iter(self.with_space_in_name(&wanted));
        }
        scored.sort_unstable();
        scored.into_iter().map(|(.., file)| file).collect()
    }

    /// The file that an `#include` of this path could find, given the right `-I`.
    pub fn providing(&self, included: &str) -> Option<&str> {
        let wanted = components(included);
        self.named(wanted.last()?)
            .find(|file| components(file).ends_with(&wanted))
    }

    /// The bytes of a file as they are on disk, unless it is unreadable or over 32 MB.
    pub fn read(&self, file: &str) -> Option<Arc<[u8]>> {
        let index = self
            .files
            .binary_search_by(|known| known.as_str().cmp(file));
        let path = self.root.as_ref()?.join(&self.files[index.ok()?]);
        let is_small = path.metadata().ok()?.len() <= MAX_FILE_BYTES;
        is_small.then(|| fs::read(path).ok().map(Arc::from))?
    }

    /// For a verdict on the whole driver, which a file that was passed over would make false.
    pub fn check_sizes(&self) -> Result<(), Error> {
        let is_large = |path: &PathBuf| path.metadata().is_ok_and(|it| it.len() > MAX_FILE_BYTES);
        let mut paths = (self.c_files()).filter_map(|file| Some(self.root()?.join(file)));
        paths.find(is_large).map_or(Ok(()), |path| {
            let megabytes = MAX_FILE_BYTES >> 20;
            Err(Error::FileTooLarge { path, megabytes })
        })
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &str> {
        let indices = self.by_name.get(name).into_iter().flatten();
        indices.map(|index| self.files[*index].as_str())
    }

    /// The log's reader takes the first word of `my driver.c:12:` for a prefix.
    fn with_space_in_name(&self, wanted: &[&str]) -> Option<&str> {
        let [last_word] = wanted else { return None };
        let ending = format!(" {last_word}");
        self.files().find(|file| file.ends_with(&ending))
    }
}

/// A link to a folder that is listed anyway, that holds the driver, or that is a kernel.
fn is_idle_link(root: &Path, entry: &DirEntry) -> bool {
    if !entry.path_is_symlink() || !entry.file_type().is_dir() {
        return false;
    }
    let (Ok(root), Ok(target)) = (root.canonicalize(), entry.path().canonicalize()) else {
        return true;
    };
    let is_kernel = [
        "include/generated",
        "include/linux/kernel.h",
        "linux/kernel.h",
        "kernel.h",
    ]
    .iter()
    .any(|mark| target.join(mark).exists());
    target.starts_with(&root) || root.starts_with(&target) || is_kernel
}

fn relative_file(root: &Path, entry: &DirEntry) -> Option<String> {
    let is_file = entry.file_type().is_file();
    let relative = entry.path().strip_prefix(root).ok().filter(|_| is_file)?;
    relative.to_str().map(str::to_owned)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
