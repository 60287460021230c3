//! Numbers paths, looking up in the index only those that this run meets.

use rustc_hash::FxHashMap;

use crate::store::Store;
use crate::store::rows::{self, PathId};
use crate::{Oid, Result};

#[derive(Clone, Copy)]
pub(super) struct KnownPath {
    pub id: PathId,
    /// A version of the file all of whose tokens are posted to changes of this path.
    pub covered: Option<Oid>,
}

pub(super) struct Paths<'job> {
    store: &'job Store,
    met: FxHashMap<String, KnownPath>,
    stored: PathId,
    next: PathId,
}

impl<'job> Paths<'job> {
    pub fn new(store: &'job Store) -> Result<Self> {
        let stored = store.read(rows::path_count)?;
        Ok(Self {
            store,
            met: FxHashMap::default(),
            stored,
            next: stored,
        })
    }

    pub fn get(&mut self, path: &str) -> Result<&mut KnownPath> {
        if !self.met.contains_key(path) {
            let found = match self.stored {
                0 => None,
                _ => self
                    .store
                    .read(|database| rows::find_path(database, path))?,
            };
            let (id, covered) = found.unwrap_or((self.next, None));
            self.next = self.next.max(id + 1);
            self.met.insert(path.to_owned(), KnownPath { id, covered });
        }
        Ok(self.met.get_mut(path).expect("it was just inserted"))
    }
}
