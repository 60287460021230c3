//! Sorted keys with their lists of values, packed into bytes, and the merging of such lists.
//!
//! An entry is: the length that its key shares with the one before, the length and bytes of the
//! rest of the key, and the length and bytes of the list.

use super::codec::{list_values, put_list, put_varint, take_varint};
use crate::Result;

#[derive(Default)]
pub(crate) struct BlockWriter {
    pub data: Vec<u8>,
    pub last_key: Vec<u8>,
}

impl BlockWriter {
    pub fn push(&mut self, key: &[u8], list: &[u8]) {
        let shared = key
            .iter()
            .zip(&self.last_key)
            .take_while(|(ours, last)| ours == last)
            .count();
        put_varint(&mut self.data, shared as u32);
        for part in [&key[shared..], list] {
            put_varint(&mut self.data, part.len() as u32);
            self.data.extend_from_slice(part);
        }
        self.last_key.truncate(shared);
        self.last_key.extend_from_slice(&key[shared..]);
    }
}

#[derive(Default)]
pub(crate) struct BlockReader {
    data: Vec<u8>,
    key: Vec<u8>,
    list: std::ops::Range<usize>,
    /// Where the current entry starts.
    start: usize,
}

impl BlockReader {
    /// A reader that stands before the first entry.
    pub fn new(data: Vec<u8>) -> Self {
        Self {
            data,
            ..Self::default()
        }
    }

    pub fn key(&self) -> &[u8] {
        &self.key
    }

    pub fn list(&self) -> &[u8] {
        &self.data[self.list.clone()]
    }

    pub fn is_first(&self) -> bool {
        self.start == 0
    }

    /// Moves to the next entry. After the last, the key stays as it was.
    pub fn advance(&mut self) -> Option<()> {
        let mut rest = &self.data[self.list.end..];
        let shared = take_varint(&mut rest)? as usize;
        let length = take_varint(&mut rest)? as usize;
        let (suffix, mut rest) = rest.split_at_checked(length)?;
        let length = take_varint(&mut rest)? as usize;
        let start = self.data.len() - rest.len();
        (self.start, self.list) = (self.list.end, start..start + rest.get(..length)?.len());
        self.key.truncate(shared);
        self.key.extend_from_slice(suffix);
        Some(())
    }
}

/// Entries in the order of their keys.
pub(crate) trait Cursor {
    /// Moves to the next entry, and tells whether there is one.
    fn step(&mut self) -> Result<bool>;

    fn entry(&self) -> &BlockReader;
}

impl Cursor for BlockReader {
    fn step(&mut self) -> Result<bool> {
        Ok(self.advance().is_some())
    }

    fn entry(&self) -> &BlockReader {
        self
    }
}

/// Gives `visit` each key once, in order, with the sorted union of its lists, until `visit`
/// gives false.
pub(crate) fn merge<C: Cursor>(
    cursors: Vec<C>,
    mut visit: impl FnMut(&[u8], &[u8]) -> Result<bool>,
) -> Result<()> {
    // In descending order of their keys. One source often leads for long, so a heap is no faster.
    let mut waiting: Vec<Box<C>> = Vec::new();
    let enqueue = |waiting: &mut Vec<Box<C>>, mut cursor: Box<C>| -> Result<()> {
        if cursor.step()? {
            let key = cursor.entry().key();
            let place = match waiting.last() {
                Some(next) if next.entry().key() > key => waiting.len(),
                _ => waiting.partition_point(|other| other.entry().key() > key),
            };
            waiting.insert(place, cursor);
        }
        Ok(())
    };
    for cursor in cursors {
        enqueue(&mut waiting, Box::new(cursor))?;
    }
    let (mut values, mut union) = (Vec::new(), Vec::new());
    while let Some(first) = waiting.pop() {
        let (key, mut list) = (first.entry().key(), first.entry().list());
        values.clear();
        while let Some(same) = waiting.pop_if(|other| other.entry().key() == key) {
            values.extend(list_values(same.entry().list()));
            enqueue(&mut waiting, same)?;
        }
        if !values.is_empty() {
            values.extend(list_values(list));
            values.sort();
            values.dedup();
            union.clear();
            put_list(&mut union, &values);
            list = &union;
        }
        if !visit(key, list)? {
            break;
        }
        enqueue(&mut waiting, first)?;
    }
    Ok(())
}
