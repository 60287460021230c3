//! One pack, and the entries in it.

use std::cell::RefCell;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

use libdeflater::Decompressor;
use memmap2::Mmap;

use super::delta::take_size;
use super::{LARGEST_OBJECT, offsets};
use crate::Oid;

/// Enough for most entries, which are small deltas.
const FIRST_READ: usize = 1024;
/// An entry does not say how long it is when compressed. One larger than this is text as a rule,
/// so half of its size is read first.
const LARGE_ENTRY: usize = 16 << 10;
const DELTA_BY_OFFSET: u8 = 6;
const DELTA_BY_ID: u8 = 7;

thread_local! {
    static INFLATER: RefCell<Decompressor> = RefCell::new(Decompressor::new());
}

/// The pack is read, and not mapped, so that gigabytes of it do not count as the process's memory.
pub struct Pack {
    file: File,
    index: Mmap,
}

pub enum Stored {
    Whole(Vec<u8>),
    /// `base` is an offset in the same pack.
    Delta {
        base: u64,
        delta: Vec<u8>,
    },
}

impl Pack {
    pub fn open(index: &Path) -> Option<Self> {
        let file = File::open(index.with_extension("pack")).ok()?;
        // SAFETY: git never changes an index in place. It writes a new one, and unlinks the old.
        let index = unsafe { Mmap::map(&File::open(index).ok()?) }.ok()?;
        Some(Self { file, index })
    }

    pub fn offset_of(&self, id: Oid) -> Option<u64> {
        offsets::offset_of(&self.index, id)
    }

    pub fn stored_at(&self, offset: u64) -> Option<Stored> {
        let mut buffer = [0; FIRST_READ];
        let length = self.file.read_at(&mut buffer, offset).ok()?;
        let mut rest = &buffer[..length];
        let (kind, size) = take_header(&mut rest)?;
        let base = match kind {
            1..=4 => None,
            DELTA_BY_OFFSET => Some(offset.checked_sub(take_distance(&mut rest)?)?),
            DELTA_BY_ID => Some(self.offset_of(Oid::from_bytes(rest.split_off(..Oid::BYTES)?)?)?),
            _ => return None,
        };
        let bytes = self.inflate(offset + (length - rest.len()) as u64, rest, size)?;
        Some(match base {
            Some(base) => Stored::Delta { base, delta: bytes },
            None => Stored::Whole(bytes),
        })
    }

    /// The `size` bytes of the stream at `offset`, of which `start` has been read.
    fn inflate(&self, offset: u64, start: &[u8], size: usize) -> Option<Vec<u8>> {
        let mut bytes = vec![0; size];
        let mut inflates = |stream: &[u8]| {
            INFLATER.with_borrow_mut(|inflater| inflater.zlib_decompress(stream, &mut bytes))
                == Ok(size)
        };
        // Data that cannot be compressed grows a little.
        let longest = size + size / 8 + 64;
        let mut lengths = [(size > LARGE_ENTRY).then_some(size / 2), Some(longest)]
            .into_iter()
            .flatten();
        let is_done = longest <= start.len() && inflates(start)
            || lengths.any(|length| {
                self.read(offset, length)
                    .is_some_and(|stream| inflates(&stream))
            });
        is_done.then_some(bytes)
    }

    /// Fewer bytes at the end of the pack.
    fn read(&self, offset: u64, length: usize) -> Option<Vec<u8>> {
        let mut bytes = vec![0; length];
        let length = self.file.read_at(&mut bytes, offset).ok()?;
        bytes.truncate(length);
        Some(bytes)
    }
}

/// The kind of an entry, and its size once inflated.
fn take_header(bytes: &mut &[u8]) -> Option<(u8, usize)> {
    let first = *bytes.split_off_first()?;
    let high_bits = if first < 0x80 { 0 } else { take_size(bytes)? };
    let size = high_bits.checked_mul(16)? | usize::from(first & 0x0f);
    (size <= LARGEST_OBJECT).then_some(((first >> 4) & 0x07, size))
}

/// How far back a delta's base is: seven bits to a byte, the highest first, and each byte but the
/// last one less than it means.
fn take_distance(bytes: &mut &[u8]) -> Option<u64> {
    let mut distance = 0_u64;
    loop {
        let byte = *bytes.split_off_first()?;
        distance |= u64::from(byte & 0x7f);
        if byte < 0x80 {
            return Some(distance);
        }
        distance = distance.checked_add(1)?.checked_mul(0x80)?;
    }
}
