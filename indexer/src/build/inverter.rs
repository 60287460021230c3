//! Collects one thread's postings in any order, and gives them back in runs sorted by key.

use std::hash::BuildHasher;
use std::mem;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::store::blocks::{BlockReader, BlockWriter};
use crate::store::codec::put_list;

/// Recent kernels have millions of register names. A table of them all would miss the processor's
/// cache at every look-up, so they are sorted in runs of this many keys, which the store merges.
const KEYS_IN_A_RUN: usize = 100_000;

#[derive(Default)]
pub(super) struct Inverter {
    sorted: Vec<BlockReader>,
    current: Run,
}

impl Inverter {
    pub fn post(&mut self, key: &[u8], value: u32) {
        if self.current.keys.len() == KEYS_IN_A_RUN {
            let next = Run {
                keys: HashTable::with_capacity(KEYS_IN_A_RUN),
                ..Run::default()
            };
            self.sorted
                .push(mem::replace(&mut self.current, next).sorted());
        }
        self.current.post(key, value);
    }

    pub fn finish(mut self) -> Vec<BlockReader> {
        self.sorted.push(self.current.sorted());
        self.sorted
    }
}

#[derive(Default)]
struct Run {
    /// The bytes of all keys, end to end: millions of allocations would be slow to make and free.
    text: Vec<u8>,
    keys: HashTable<Key>,
    /// The number of a key, and a value.
    postings: Vec<(u32, u32)>,
}

#[derive(Clone, Copy)]
struct Key {
    start: usize,
    length: u32,
    number: u32,
}

impl Key {
    fn bytes(self, text: &[u8]) -> &[u8] {
        &text[self.start..][..self.length as usize]
    }
}

impl Run {
    fn post(&mut self, key: &[u8], value: u32) {
        let hash = FxBuildHasher.hash_one(key);
        let known = self.keys.find(hash, |known| known.bytes(&self.text) == key);
        let number = known.map(|known| known.number).unwrap_or_else(|| {
            let number = self.keys.len() as u32;
            let new = Key {
                start: self.text.len(),
                length: key.len() as u32,
                number,
            };
            self.text.extend_from_slice(key);
            self.keys.insert_unique(hash, new, |known| {
                FxBuildHasher.hash_one(known.bytes(&self.text))
            });
            number
        });
        self.postings.push((number, value));
    }

    fn sorted(self) -> BlockReader {
        let Self {
            text,
            keys,
            postings,
        } = self;
        // A counting sort: `bounds` ends up holding where each key's values start.
        let mut bounds = vec![0; keys.len() + 1];
        for &(number, _) in &postings {
            bounds[number as usize] += 1;
        }
        for number in 1..bounds.len() {
            bounds[number] += bounds[number - 1];
        }
        let mut values = vec![0; postings.len()];
        for (number, value) in postings.into_iter().rev() {
            bounds[number as usize] -= 1;
            values[bounds[number as usize]] = value;
        }

        let mut keys: Vec<_> = keys
            .into_iter()
            .map(|key| (head(key.bytes(&text)), key))
            .collect();
        keys.sort_unstable_by(|(left_head, left), (right_head, right)| {
            left_head
                .cmp(right_head)
                .then_with(|| left.bytes(&text).cmp(right.bytes(&text)))
        });
        let (mut block, mut list) = (BlockWriter::default(), Vec::new());
        for (_, key) in keys {
            let number = key.number as usize;
            let values = &mut values[bounds[number]..bounds[number + 1]];
            values.sort_unstable();
            list.clear();
            put_list(&mut list, values);
            block.push(key.bytes(&text), &list);
        }
        BlockReader::new(block.data)
    }
}

/// The first bytes of a key as a number, which settles most comparisons without a cache miss.
fn head(key: &[u8]) -> u128 {
    let mut head = [0; size_of::<u128>()];
    let length = key.len().min(head.len());
    head[..length].copy_from_slice(&key[..length]);
    u128::from_be_bytes(head)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::blocks::merge;
    use crate::store::codec::list_values;

    #[test]
    fn a_key_that_is_in_several_runs_keeps_all_its_values() {
        let mut inverter = Inverter::default();
        inverter.post(b"common", 9);
        for number in 0..KEYS_IN_A_RUN {
            inverter.post(format!("rare{number}").as_bytes(), 1);
        }
        inverter.post(b"common", 4);
        let runs = inverter.finish();
        assert_eq!(runs.len(), 2);
        let mut lists = Vec::new();
        let keep = |_: &[u8], list: &[u8]| {
            lists.push(list_values(list).collect::<Vec<_>>());
            Ok(true)
        };
        merge(runs, keep).unwrap();
        assert_eq!((lists.len(), &lists[0]), (KEYS_IN_A_RUN + 1, &vec![4, 9]));
    }
}
