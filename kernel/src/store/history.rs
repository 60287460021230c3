//! A kernel that is a commit of a repository.

use prequel_indexer::{Declared, DeclaredKind, Index, Monitor, Oid};

use super::{Lookup, Store};
use crate::Result;

pub(crate) struct Revision<'a> {
    pub index: &'a Index,
    pub commit: Oid,
    pub monitor: &'a dyn Monitor,
}

impl Store for Revision<'_> {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        match self.index.repo().file_at(self.commit, path) {
            // Whoever indexed the range has warned of a partial clone.
            Err(prequel_indexer::Error::MissingObject(_)) => Ok(None),
            read => Ok(read?),
        }
    }

    fn list(&self, folder: &str) -> Result<Vec<String>> {
        let files = self.index.repo().files_at(self.commit, folder)?;
        let mut paths: Vec<_> = files.into_iter().map(|file| file.path).collect();
        paths.sort_unstable();
        Ok(paths)
    }

    fn declared(&self, lookup: Lookup, key: &str) -> Result<Vec<(String, Declared)>> {
        let Self {
            index,
            commit,
            monitor,
        } = *self;
        let mut found = match lookup {
            Lookup::Name => index.declared_at(commit, key, monitor),
            Lookup::MembersOf => index.members_at(commit, key, monitor),
            Lookup::MemberName => index.members_named_at(commit, key, monitor),
            Lookup::Export => index.exported_at(commit, key, false, monitor),
        }?;
        found.retain(|(_, it)| (it.kind == DeclaredKind::Export) == (lookup == Lookup::Export));
        Ok(found)
    }

    fn search_exports(&self, name: &str) -> Result<Vec<(String, Declared)>> {
        Ok((self.index).exported_at(self.commit, name, true, self.monitor)?)
    }

    /// History has something better than users: the commits that converted them.
    fn users(&self, _names: &[&str]) -> Result<Vec<String>> {
        Ok(Vec::new())
    }
}
