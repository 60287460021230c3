//! A driver's files, and which of them Kbuild compiles.

mod build_log;
mod flags;
mod kbuild;
mod predefined;
mod units;
mod view;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use prequel_reduce::Sources;
use prequel_syntax::decode;
use prequel_syntax::preprocessor::{Directives, Source};

pub use build_log::{Compilation, compilations};
pub use view::View;

use crate::memo::Memo;

/// Where the driver seems to be while it is preprocessed. The kernel's paths are relative, so
/// the two cannot be mistaken for each other.
const ROOT: &str = "/driver-root";

/// The path of one of the driver's files, from its path under [`ROOT`].
fn own_path(rooted: &str) -> Option<&str> {
    match rooted.strip_prefix(ROOT)? {
        "" => Some(""),
        rest => rest.strip_prefix('/'),
    }
}

fn rooted(path: &str) -> String {
    format!("{ROOT}/{path}").trim_end_matches('/').to_owned()
}

/// "" for a file at the top.
fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// A file is read from the disk once. Clones share what was read, and differ in what was set.
#[derive(Clone, Default)]
pub struct Driver {
    disk: Arc<Disk>,
    edited: BTreeMap<String, Arc<File>>,
    /// The files that [`Self::only_beside`] was given.
    named: Vec<String>,
    /// Folders whose modules are none of this driver's.
    left_out: Vec<String>,
    build: Option<Arc<build_log::Build>>,
    keeps_old_variables: bool,
    /// Macros that the build defines or not in a way that cannot be read, such as by a shell.
    assumed: BTreeMap<String, bool>,
}

#[derive(Default)]
struct Disk {
    sources: Sources,
    files: Memo<Option<Arc<File>>>,
}

struct File {
    text: Arc<[u8]>,
    source: OnceLock<Arc<Source>>,
}

impl File {
    fn new(text: impl Into<Arc<[u8]>>) -> Arc<Self> {
        Arc::new(Self {
            text: text.into(),
            source: OnceLock::new(),
        })
    }

    /// With line feeds for lone carriage returns, which keeps every offset.
    fn readable(&self) -> std::borrow::Cow<'_, [u8]> {
        let decoded = Some(decode(&self.text)).filter(|text| text.len() == self.text.len());
        decoded.unwrap_or((*self.text).into())
    }

    fn source(&self, path: &str) -> Arc<Source> {
        let read = || {
            Arc::new(Source {
                path: path.into(),
                directives: Directives::read(&self.readable()),
                is_own: own_path(path).is_some(),
            })
        };
        Arc::clone(self.source.get_or_init(read))
    }
}

impl Driver {
    pub fn read(sources: &Sources) -> Self {
        let disk = Arc::new(Disk {
            sources: sources.clone(),
            files: Memo::default(),
        });
        Self {
            disk,
            ..Self::default()
        }
    }

    pub fn in_memory(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Self {
        let mut driver = Self::default();
        for (path, text) in files {
            driver.set(&path, text);
        }
        driver
    }

    /// The bytes of a file, as they are on disk or were set.
    pub fn text(&self, path: &str) -> Option<Arc<[u8]>> {
        self.file(path).map(|file| Arc::clone(&file.text))
    }

    /// Replaces or adds a file, in memory only.
    pub fn set(&mut self, path: &str, text: Vec<u8>) {
        self.edited.insert(path.to_owned(), File::new(text));
    }

    /// Every file, sorted.
    pub fn paths(&self) -> Vec<&str> {
        let edited = self.edited.keys().map(String::as_str);
        let paths: BTreeSet<&str> = self.disk.sources.files().chain(edited).collect();
        paths.into_iter().collect()
    }

    /// Counts these C files as units, whatever Kbuild says. If the folder is a whole kernel tree,
    /// the other units are looked for only in the folders of these files.
    #[must_use]
    pub fn only_beside(mut self, paths: &[String]) -> Self {
        self.named = paths.to_vec();
        self
    }

    /// Passes over the modules in these folders.
    #[must_use]
    pub fn leaving_out(mut self, folders: &[String]) -> Self {
        self.left_out = folders.iter().map(|folder| format!("{folder}/")).collect();
        self
    }

    /// The driver as it will be once its `EXTRA_CFLAGS` are renamed, so that they count on any kernel.
    #[must_use]
    pub fn keeping_old_variables(mut self) -> Self {
        self.keeps_old_variables = true;
        self
    }

    /// Takes a macro to be defined, or not, in every unit.
    pub fn assume(&mut self, name: &str, is_defined: bool) {
        self.assumed.insert(name.to_owned(), is_defined);
    }

    fn file(&self, path: &str) -> Option<Arc<File>> {
        let read = || self.disk.sources.read(path).map(File::new);
        (self.edited.get(path).cloned()).or_else(|| self.disk.files.get(path, read))
    }
}
