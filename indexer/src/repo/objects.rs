//! One thread's access to raw git objects.

use std::mem;
use std::ops::Deref;
use std::rc::Rc;

use git2::{ErrorCode, Odb, OdbLookupFlags, OdbObject};
use rustc_hash::FxHashMap;

use crate::{Error, Oid, Result};

const TREES_IN_A_GENERATION: usize = 512;

pub(crate) struct Objects<'git> {
    database: Odb<'git>,
    /// A commit's trees are mostly its neighbour's, so the last two generations are kept.
    recent_trees: FxHashMap<Oid, Rc<Vec<u8>>>,
    older_trees: FxHashMap<Oid, Rc<Vec<u8>>>,
    /// The commit whose changes were listed last, and its tree: the next one's parent, as a rule.
    pub(super) last_listed: Option<(Oid, Oid)>,
}

/// An object's bytes, or none for a file that does not exist. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Content<'git>(Option<Rc<OdbObject<'git>>>);

impl Deref for Content<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.0.as_ref().map_or(&[], |object| object.data())
    }
}

impl<'git> Objects<'git> {
    pub(super) fn new(database: Odb<'git>) -> Self {
        Self {
            database,
            recent_trees: FxHashMap::default(),
            older_trees: FxHashMap::default(),
            last_listed: None,
        }
    }

    pub fn read(&self, id: Oid) -> Result<Vec<u8>> {
        Ok(self.content(Some(id))?.to_vec())
    }

    /// As [`Self::read`], without a copy.
    pub fn content(&self, id: Option<Oid>) -> Result<Content<'_>> {
        let Some(id) = id else {
            return Ok(Content::default());
        };
        match self.database.read(id.to_git()) {
            Ok(object) => Ok(Content(Some(Rc::new(object)))),
            Err(error) if error.code() == ErrorCode::NotFound => Err(Error::MissingObject(id)),
            Err(error) => Err(error.into()),
        }
    }

    /// Looks for packs that have arrived since the repository was opened.
    pub fn refresh(&self) -> Result<()> {
        Ok(self.database.refresh()?)
    }

    pub fn contains(&self, id: Oid) -> bool {
        self.database
            .exists_ext(id.to_git(), OdbLookupFlags::NO_REFRESH)
    }

    pub(super) fn tree(&mut self, id: Oid) -> Result<Rc<Vec<u8>>> {
        if let Some(tree) = self.recent_trees.get(&id) {
            return Ok(Rc::clone(tree));
        }
        let tree = match self.older_trees.remove(&id) {
            Some(tree) => tree,
            None => Rc::new(self.read(id)?),
        };
        if self.recent_trees.len() == TREES_IN_A_GENERATION {
            self.older_trees = mem::take(&mut self.recent_trees);
        }
        self.recent_trees.insert(id, Rc::clone(&tree));
        Ok(tree)
    }
}
