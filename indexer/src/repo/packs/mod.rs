//! Reads objects straight from git's pack files, which is where nearly all the time of reading
//! history goes. libgit2 inflates with zlib and copies every base, and takes over twice as long.
//!
//! This is only a short cut. Whatever it does not find or understand, such as a loose object or a
//! damaged one, is left to libgit2, which also words the errors.

mod cache;
mod delta;
mod discovery;
mod offsets;
mod pack;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

use crate::Oid;
use cache::ObjectCache;
use pack::{Pack, Stored};

/// Git itself makes no longer chain of deltas, so a longer one is a loop.
const LONGEST_CHAIN: usize = 4096;
/// A damaged size must not exhaust memory.
const LARGEST_OBJECT: usize = 256 << 20;
/// Of a chain's versions, this many next to the wanted one are kept, and one in so many of the
/// rest. Reading a file's versions in a row then applies no delta more than twice.
const KEPT_STRIDE: usize = 6;

/// An object's bytes. Clones share them.
pub(crate) type Content = Arc<Vec<u8>>;

pub(crate) struct Packs {
    /// The largest first.
    packs: Vec<Pack>,
    cache: ObjectCache,
}

impl Packs {
    /// The packs that a repository has now, in its own `objects` folder and in those it borrows.
    pub fn in_folder(objects: &Path, cache_bytes: usize) -> Self {
        let indexes = discovery::pack_indexes(objects);
        Self {
            packs: indexes.iter().filter_map(|path| Pack::open(path)).collect(),
            cache: ObjectCache::new(cache_bytes),
        }
    }

    pub fn read(&self, id: Oid) -> Option<Content> {
        let mut packs = self.packs.iter().enumerate();
        let (number, offset) =
            packs.find_map(|(number, pack)| Some((number, pack.offset_of(id)?)))?;
        self.unpack(number, offset)
    }

    fn unpack(&self, number: usize, mut offset: u64) -> Option<Content> {
        let mut deltas = Vec::new();
        let mut content = loop {
            if let Some(known) = self.cache.get((number, offset)) {
                break known;
            }
            match self.packs[number].stored_at(offset)? {
                Stored::Whole(bytes) => {
                    let whole = Content::new(bytes);
                    self.cache.keep((number, offset), &whole);
                    break whole;
                }
                Stored::Delta { .. } if deltas.len() == LONGEST_CHAIN => return None,
                Stored::Delta { base, delta } => {
                    deltas.push((offset, delta));
                    offset = base;
                }
            }
        };
        for (distance, (offset, delta)) in deltas.iter().enumerate().rev() {
            content = Content::new(delta::apply(&content, delta)?);
            if distance < KEPT_STRIDE || distance % KEPT_STRIDE == 0 {
                self.cache.keep((number, *offset), &content);
            }
        }
        Some(content)
    }
}
