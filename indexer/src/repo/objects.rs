//! One thread's access to raw git objects.

use std::mem;
use std::sync::Arc;

use git2::{ErrorCode, Odb, OdbLookupFlags};
use rustc_hash::FxHashMap;

use super::packs::{Content, Packs};
use crate::{Error, Oid, Result};

const TREES_IN_A_GENERATION: usize = 512;

pub(crate) struct Objects<'git> {
    packs: Arc<Packs>,
    database: Odb<'git>,
    /// A commit's trees are mostly its neighbour's, so the last two generations are kept.
    recent_trees: FxHashMap<Oid, Content>,
    older_trees: FxHashMap<Oid, Content>,
    /// The commit whose changes were listed last, and its tree: the next one's parent, as a rule.
    pub(super) last_listed: Option<(Oid, Oid)>,
}

impl<'git> Objects<'git> {
    pub(super) fn new(packs: Arc<Packs>, database: Odb<'git>) -> Self {
        Self {
            packs,
            database,
            recent_trees: FxHashMap::default(),
            older_trees: FxHashMap::default(),
            last_listed: None,
        }
    }

    pub fn read(&self, id: Oid) -> Result<Vec<u8>> {
        self.content(Some(id)).map(Arc::unwrap_or_clone)
    }

    /// As [`Self::read`], without a copy. A file that does not exist has no bytes.
    pub fn content(&self, id: Option<Oid>) -> Result<Content> {
        let Some(id) = id else {
            return Ok(Content::default());
        };
        if let Some(content) = self.packs.read(id) {
            return Ok(content);
        }
        match self.database.read(id.to_git()) {
            Ok(object) => Ok(Content::new(object.data().to_vec())),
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

    pub(super) fn tree(&mut self, id: Oid) -> Result<Content> {
        if let Some(tree) = self.recent_trees.get(&id) {
            return Ok(Arc::clone(tree));
        }
        let tree = match self.older_trees.remove(&id) {
            Some(tree) => tree,
            None => self.content(Some(id))?,
        };
        if self.recent_trees.len() == TREES_IN_A_GENERATION {
            self.older_trees = mem::take(&mut self.recent_trees);
        }
        self.recent_trees.insert(id, Arc::clone(&tree));
        Ok(tree)
    }
}
