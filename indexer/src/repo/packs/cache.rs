//! The objects that were unpacked last, since each is likely to be the base of the next.

use std::sync::Mutex;

use lru::LruCache;
use rustc_hash::FxBuildHasher;

use super::Content;
use crate::pool::locked;

/// What an entry costs besides its content.
const ENTRY_BYTES: usize = 128;

/// The number of a pack, and an offset in it.
type Address = (usize, u64);

pub struct ObjectCache(Mutex<Recent>);

struct Recent {
    objects: LruCache<Address, Content, FxBuildHasher>,
    bytes: usize,
    most_bytes: usize,
}

impl ObjectCache {
    pub fn new(most_bytes: usize) -> Self {
        Self(Mutex::new(Recent {
            objects: LruCache::unbounded_with_hasher(FxBuildHasher),
            bytes: 0,
            most_bytes,
        }))
    }

    pub fn get(&self, address: Address) -> Option<Content> {
        locked(&self.0).objects.get(&address).cloned()
    }

    pub fn keep(&self, address: Address, content: &Content) {
        let mut recent = locked(&self.0);
        if recent.objects.put(address, content.clone()).is_none() {
            recent.bytes += content.len() + ENTRY_BYTES;
        }
        while recent.bytes > recent.most_bytes
            && let Some((_, oldest)) = recent.objects.pop_lru()
        {
            recent.bytes -= oldest.len() + ENTRY_BYTES;
        }
    }
}
