//! The keys of the postings, and what their values mean.
//!
//! A token or a declared name is its own key, and each of its values is a change and a [`Mark`].
//! The other keys begin with a control character, which no token does.

use crate::ChangeId;

const HELD: u8 = 1;
const SURVEYED: u8 = 2;
pub(crate) const TOUCHED_PATH: u8 = 3;
const HEADER_FILE: u8 = 4;
/// Every token sorts after this key, and every other key before it.
pub(crate) const BEFORE_TOKENS: &[u8] = b"\x1f";

/// Hashed keys only ever widen a search, so a few collisions are a fair price for not storing
/// every name in the tree.
const HASH_MASK: u32 = (1 << 18) - 1;
const MARK_BITS: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Nearby,
    Removed,
    Added,
    RemovedAndAdded,
    /// The declaration of this name, which is not a member, changed.
    Declared,
    Member,
    /// A member of this struct changed.
    Owner,
}

impl Mark {
    pub fn on(self, change: ChangeId) -> u32 {
        change << MARK_BITS | self as u32
    }
}

/// A set of marks.
#[derive(Clone, Copy)]
pub(crate) struct Marks(u8);

impl Marks {
    pub const REMOVED: Self = Self::of(Mark::Removed).and(Mark::RemovedAndAdded);
    pub const ADDED: Self = Self::of(Mark::Added).and(Mark::RemovedAndAdded);
    pub const IN_CODE: Self = Self::REMOVED.and(Mark::Added).and(Mark::Nearby);

    pub const fn of(mark: Mark) -> Self {
        Self(1 << mark as u8)
    }

    pub const fn and(self, mark: Mark) -> Self {
        Self(self.0 | Self::of(mark).0)
    }

    /// The change in a posted value, if it has one of these marks.
    #[inline]
    pub fn change(self, value: u32) -> Option<ChangeId> {
        (self.0 >> (value & ((1 << MARK_BITS) - 1)) & 1 == 1).then_some(value >> MARK_BITS)
    }
}

/// To changes whose old file holds the token, though no earlier change of that path shows it.
pub(crate) fn held(token: &[u8]) -> [u8; 4] {
    hashed(HELD, token)
}

/// To paths that declare the name at some commit, though no indexed change may show it.
pub(crate) fn surveyed(name: &str) -> [u8; 4] {
    hashed(SURVEYED, name.as_bytes())
}

/// To the commits that change the file, of whatever kind it is.
pub(crate) fn touched_path(path: &str) -> Vec<u8> {
    [&[TOUCHED_PATH], path.as_bytes()].concat()
}

/// To the changes that create, delete or rename a header with the same last part as `path`.
pub(crate) fn header_file(path: &str) -> Vec<u8> {
    let name = path.rsplit_once('/').map_or(path, |(_, name)| name);
    [&[HEADER_FILE], name.as_bytes()].concat()
}

fn hashed(space: u8, name: &[u8]) -> [u8; 4] {
    (u32::from(space) << 24 | crc32fast::hash(name) & HASH_MASK).to_be_bytes()
}
