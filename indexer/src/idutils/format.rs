//! The bytes of an `ID` file, version 4. All numbers are little-endian.
//!
//! After the header come the *links*, a tree of folders and files: each is a name, a NUL, flags,
//! and the number of its parent. Then come two NULs and the sorted tokens: each is a name, a NUL,
//! flags, a count, the set of files that hold it, and two NULs.

use std::ops::Range;

pub(super) const HEADER_BYTES: usize = 42;
pub(super) const SEPARATOR: &[u8] = &[0, 0];
/// A parent's number has three bytes.
pub(super) const MOST_LINKS: usize = 1 << 24;

const MAGIC: [u8; 4] = [0xc9, 0xc4, 0, 4];
const HAS_COUNTS: u16 = 1;
const LINK_FILE: u8 = 0x46;
const LINK_FOLDER: u8 = 0x22;
/// Marks the links that are scanned files; those are numbered in their order.
const LINK_MEMBER: u8 = 0x04;
const TOKEN_NAME: u8 = 0x14;
const TOKEN_WIDE_COUNT: u8 = 0x80;

#[derive(Default)]
pub(super) struct Header {
    pub links: u32,
    pub files: u32,
    pub tokens: u32,
    /// The sizes of the buffers that `lid` needs, for an entry and for its set of files.
    pub longest_entry: u32,
    pub longest_set: u32,
    pub tokens_offset: u32,
    pub links_offset: u32,
    /// Where the last token's separator starts.
    pub end_offset: u32,
    pub longest_link: u16,
}

impl Header {
    pub fn parse(file: &[u8]) -> Option<Self> {
        let fields = file.get(..HEADER_BYTES)?.strip_prefix(&MAGIC)?;
        let word = |position: usize| u32::from_le_bytes(fields[2..].as_chunks().0[position]);
        Some(Self {
            links: word(0),
            files: word(1),
            tokens: word(2),
            longest_entry: word(3),
            longest_set: word(4),
            tokens_offset: word(5),
            links_offset: word(6),
            end_offset: word(7),
            longest_link: word(8) as u16,
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let words = [
            self.links,
            self.files,
            self.tokens,
            self.longest_entry,
            self.longest_set,
            self.tokens_offset,
            self.links_offset,
            self.end_offset,
            self.longest_link.into(),
        ];
        [
            &MAGIC[..],
            &HAS_COUNTS.to_le_bytes(),
            words.map(u32::to_le_bytes).as_flattened(),
        ]
        .concat()
    }
}

pub(super) struct Link<'file> {
    pub name: &'file [u8],
    pub parent: u32,
    pub is_file: bool,
}

impl<'file> Link<'file> {
    pub fn take(bytes: &mut &'file [u8]) -> Option<Self> {
        let (name, rest) = bytes.split_at(memchr::memchr(0, bytes)?);
        let (&[_, flags, low, middle, high], rest) = rest.split_first_chunk()?;
        *bytes = rest;
        let parent = u32::from_le_bytes([low, middle, high, 0]);
        Some(Self {
            name,
            parent,
            is_file: flags & LINK_MEMBER != 0,
        })
    }

    pub fn put(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.name);
        out.extend([0, if self.is_file { LINK_FILE } else { LINK_FOLDER }]);
        out.extend_from_slice(&self.parent.to_le_bytes()[..3]);
    }
}

/// Appends a token that is in these files (ascending, at least one), out of `files` in all.
pub(super) fn put_token(out: &mut Vec<u8>, token: &[u8], holders: &[u32], files: u32) {
    out.extend_from_slice(token);
    match u16::try_from(holders.len())
        .unwrap_or(u16::MAX)
        .to_le_bytes()
    {
        [count, 0] => out.extend([0, TOKEN_NAME, count]),
        [low, high] => out.extend([0, TOKEN_NAME | TOKEN_WIDE_COUNT, low, high]),
    }
    put_set(out, holders, top_level(files));
    out.extend_from_slice(SEPARATOR);
}

/// The files that hold `token`, by bisecting `tokens`, which starts and ends with a separator.
pub(super) fn find_token(tokens: &[u8], token: &[u8], files: u32) -> Option<Vec<u32>> {
    let mut starts: Range<usize> = 0..tokens.len().checked_sub(SEPARATOR.len())?;
    let mut holders = Vec::new();
    while !starts.is_empty() {
        let middle = starts.start.midpoint(starts.end);
        let separator = memchr::memmem::rfind(&tokens[..middle + SEPARATOR.len()], SEPARATOR)?;
        let entry = &tokens[separator + SEPARATOR.len()..];
        let (name, rest) = entry.split_at(memchr::memchr(0, entry)?);
        match name.cmp(token) {
            std::cmp::Ordering::Less => starts.start = middle + 1,
            std::cmp::Ordering::Greater => starts.end = separator,
            std::cmp::Ordering::Equal => {
                let count_bytes = if rest.get(1)? & TOKEN_WIDE_COUNT == 0 {
                    1
                } else {
                    2
                };
                take_set(
                    &mut rest.get(2 + count_bytes..)?,
                    top_level(files),
                    0,
                    &mut holders,
                )?;
                break;
            }
        }
    }
    holders
        .iter()
        .all(|&holder| holder < files)
        .then_some(holders)
}

/// A set is a tree with eight branches to a node, written root first: a byte tells which branches
/// have members, and the level is the octal digit of the file's number that it decides.
fn top_level(files: u32) -> u32 {
    files.saturating_sub(1).max(1).ilog(8)
}

fn put_set(out: &mut Vec<u8>, members: &[u32], level: u32) {
    let digit = |member: &u32| member >> (3 * level) & 7;
    out.push(
        members
            .iter()
            .fold(0, |branches, member| branches | 1 << digit(member)),
    );
    if level > 0 {
        for branch in members.chunk_by(|left, right| digit(left) == digit(right)) {
            put_set(out, branch, level - 1);
        }
    }
}

fn take_set(bytes: &mut &[u8], level: u32, prefix: u32, members: &mut Vec<u32>) -> Option<()> {
    let branches = *bytes.split_off_first()?;
    for digit in (0..8).filter(|digit| branches >> digit & 1 == 1) {
        match level {
            0 => members.push(prefix << 3 | digit),
            _ => take_set(bytes, level - 1, prefix << 3 | digit, members)?,
        }
    }
    Some(())
}
