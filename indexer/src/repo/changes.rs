//! The files that a commit changes.

use super::{Commit, Objects, renames};
use crate::{Oid, Result};

/// The kinds of file whose content is indexed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Source,
    Header,
    Kconfig,
}

impl FileKind {
    pub fn of(path: &str) -> Option<Self> {
        let name = path.rsplit_once('/').map_or(path, |(_, name)| name);
        if name.ends_with(".c") {
            Some(Self::Source)
        } else if name.ends_with(".h") {
            Some(Self::Header)
        } else {
            name.starts_with("Kconfig").then_some(Self::Kconfig)
        }
    }

    pub fn is_c(self) -> bool {
        self != Self::Kconfig
    }

    /// Whether [`crate::Index::declared_at`] looks at such files.
    pub(crate) fn is_surveyed(self) -> bool {
        self != Self::Source
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChangedFile {
    /// The path after the commit; for a deleted file, the path that it had.
    pub path: String,
    /// The path before the commit, if the file was renamed.
    pub old_path: Option<String>,
    /// `None` for a new file.
    pub old_blob: Option<Oid>,
    /// `None` for a deleted file.
    pub new_blob: Option<Oid>,
}

impl ChangedFile {
    pub(crate) fn new(path: String, old_blob: Option<Oid>, new_blob: Option<Oid>) -> Self {
        Self {
            path,
            old_path: None,
            old_blob,
            new_blob,
        }
    }

    pub fn kind(&self) -> Option<FileKind> {
        FileKind::of(&self.path)
    }

    /// Whether queries look at this file: a `.c` or `.h` file.
    pub fn is_c(&self) -> bool {
        self.kind().is_some_and(FileKind::is_c)
    }
}

impl Objects<'_> {
    pub fn changes_of(&mut self, commit: &Commit) -> Result<Vec<ChangedFile>> {
        let previous = self.last_listed.replace((commit.id, commit.tree));
        let old_tree = match (&commit.parents[..], previous) {
            ([], _) => None,
            (&[parent], Some((id, tree))) if id == parent => Some(tree),
            (&[parent], _) => Some(self.commit(parent)?.tree),
            _ => return Ok(Vec::new()),
        };
        let files = self.diff_trees(old_tree, commit.tree)?;
        renames::pair(self, files)
    }
}
