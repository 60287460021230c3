//! One interface to a kernel, whatever it is read from.

mod build_variables;
mod declarations;
mod definitions;
mod exports;
mod headers;
mod open;
mod visibility;

use std::sync::{Arc, Mutex, OnceLock};

use prequel_indexer::Declared;
use prequel_syntax::Version;
use prequel_syntax::includes::SearchPath;
use prequel_syntax::preprocessor::Source;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

pub use build_variables::lost_variables;
pub use declarations::Found;
pub use definitions::Definition;
pub use exports::Export;
pub use headers::included_as;
pub(crate) use visibility::is_public;
pub use visibility::{Viewpoint, Visibility, architecture_of};

use crate::memo::{Memo, locked};
use crate::store::Store;
use crate::{Error, Result};

/// Each with the path of its file.
type Declarations = Arc<[(String, Declared)]>;

/// What a kernel can tell. Each kind tells all that the one before it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    /// Declarations, definitions and exports.
    Headers,
    /// The kernel's own users, as examples.
    Sources,
    /// Commits and releases.
    History,
}

/// A git revision, a source tree or archive, or installed headers.
///
/// Look-ups are remembered, and do not fail: one that cannot read finds nothing, and leaves its
/// error in [`Self::failure`].
pub struct Kernel<'a> {
    store: Box<dyn Store + 'a>,
    name: String,
    version: Option<Version>,
    evidence: Evidence,
    fingerprint: String,
    /// The folder of a kernel that is one.
    folder: Option<std::path::PathBuf>,
    architecture: String,
    /// The file names of the headers outside `include/` that the driver includes.
    siblings: FxHashSet<String>,
    failure: Mutex<Option<Error>>,
    files: Memo<Option<Arc<[u8]>>>,
    sources: Memo<Option<Arc<Source>>>,
    /// One for each kind of look-up.
    declared: [Memo<Declarations>; 4],
    public: OnceLock<FxHashSet<String>>,
    search: OnceLock<SearchPath>,
}

impl Kernel<'_> {
    /// Sees the kernel as a module for this folder of `arch/` does.
    #[must_use]
    pub fn with_architecture(mut self, architecture: &str) -> Self {
        architecture.clone_into(&mut self.architecture);
        (self.public, self.search) = Default::default();
        self.sources = Memo::default();
        self
    }

    /// A driver from inside the tree also sees the private headers with these file names.
    #[must_use]
    pub fn with_siblings(mut self, names: impl IntoIterator<Item = String>) -> Self {
        self.siblings = names.into_iter().collect();
        self
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn version(&self) -> Option<Version> {
        self.version
    }

    pub fn evidence(&self) -> Evidence {
        self.evidence
    }

    pub fn architecture(&self) -> &str {
        &self.architecture
    }

    /// The folder that it was opened from, which a build can use if the kernel is configured.
    pub fn folder(&self) -> Option<&std::path::Path> {
        self.folder.as_deref()
    }

    /// The same for as long as the kernel's files are.
    pub fn id(&self) -> String {
        format!("{}-{}", self.fingerprint, self.architecture)
    }

    /// Whether its maker backports so much that its version tells nothing of its interfaces.
    pub fn is_vendor(&self) -> bool {
        const MARKS: [(&str, &str); 5] = [
            ("Makefile", "RHEL_MAJOR"),
            ("include/generated/uapi/linux/version.h", "RHEL_MAJOR"),
            ("include/generated/uapi/linux/version.h", "OPENEULER_MAJOR"),
            ("include/generated/autoconf.h", "CONFIG_SUSE_KERNEL "),
            ("init/Kconfig.suse", "SUSE_KERNEL"),
        ];
        MARKS.iter().any(|(path, mark)| self.file_holds(path, mark))
    }

    /// Whether Kbuild still reads a variable such as `EXTRA_CFLAGS`. `None` without its scripts.
    pub fn reads_build_variable(&self, name: &str) -> Option<bool> {
        let scripts = ["scripts/Makefile.lib", "scripts/Makefile.build"];
        self.file(scripts[0])?;
        let used = format!("$({name})");
        Some(scripts.iter().any(|path| self.file_holds(path, &used)))
    }

    fn file_holds(&self, path: &str, text: &str) -> bool {
        let holds = |file: Arc<[u8]>| memchr::memmem::find(&file, text.as_bytes()).is_some();
        self.file(path).is_some_and(holds)
    }

    /// A file by its path in a kernel tree, such as `include/linux/fs.h`.
    pub fn file(&self, path: &str) -> Option<Arc<[u8]>> {
        let read = || Ok(self.store.read(path)?.map(Arc::from));
        self.or_nothing(self.files.try_get(path, read))
    }

    /// The sorted paths of the files below a folder such as `drivers/net`.
    pub fn files_below(&self, folder: &str) -> Vec<String> {
        self.or_nothing(self.store.list(folder.trim_end_matches('/')))
    }

    /// The sorted paths of the kernel's own C files that hold all these identifiers. Headers have
    /// none, and history has commits instead.
    pub fn users(&self, names: &[&str]) -> Vec<String> {
        if self.evidence == Evidence::Headers {
            return Vec::new();
        }
        self.or_nothing(self.store.users(names))
    }

    /// Takes the error of the first look-up that could not read.
    pub fn failure(&self) -> Option<Error> {
        locked(&self.failure).take()
    }

    fn or_nothing<T: Default>(&self, read: Result<T>) -> T {
        read.unwrap_or_else(|error| {
            locked(&self.failure).get_or_insert(error);
            T::default()
        })
    }
}
