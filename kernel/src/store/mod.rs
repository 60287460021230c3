//! Where a kernel's files and declarations are read from.
//!
//! A revision is read from git and its index. Everything else is first made into a pack.

mod archive;
mod cache;
mod folder;
mod generated;
mod history;
mod pack;
mod packer;
mod records;

use prequel_indexer::Declared;

use crate::Result;

pub(crate) use archive::open_archive;
pub(crate) use folder::{Layout, open_folder};
pub(crate) use history::Revision;
pub(crate) use pack::Pack;
pub(crate) use packer::pack_in_memory;

/// The ways in which declarations are looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lookup {
    /// By name: all but members and exports.
    Name,
    /// The members of the struct with this tag.
    MembersOf,
    /// The members with this name, in any struct.
    MemberName,
    Export,
}

pub(crate) trait Store: Send + Sync {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>>;

    /// The sorted paths of the files below a folder.
    fn list(&self, folder: &str) -> Result<Vec<String>>;

    /// Each declaration with its file, in order of path and then of line.
    fn declared(&self, lookup: Lookup, key: &str) -> Result<Vec<(String, Declared)>>;

    /// A slower search, for a store whose [`Lookup::Export`] can miss an export.
    fn search_exports(&self, _name: &str) -> Result<Vec<(String, Declared)>> {
        Ok(Vec::new())
    }

    /// The sorted paths of the kernel's own users that hold all these identifiers.
    fn users(&self, names: &[&str]) -> Result<Vec<String>>;
}
