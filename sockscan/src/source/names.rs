//! Quick searches for names, by the hashes that the lexer has given them.

use std::ops::Range;

use super::lexemes::{Lexeme, name_hash};
use super::preprocess::Macro;

/// A quick first test of whether a lexeme is one of a set of names. It errs only towards yes.
pub struct NameFilter(Box<[u64; 1024]>, Vec<u16>);

/// Finds names in a file's code without reading its lexemes. It errs only towards yes.
pub struct NameIndex {
    /// One for each lexeme of the code, and then for each of the macros' bodies.
    hashes: Vec<u16>,
    code_length: usize,
    /// Where each macro's body ends among them.
    macro_ends: Vec<u32>,
    /// A bit for each hash in the code or in a macro, which spares reading most files for most sets.
    bits: Vec<u64>,
}

impl NameIndex {
    pub fn of(code: &[Lexeme], macros: &[Macro]) -> Self {
        let length = code.len() + macros.iter().map(|it| it.body.len()).sum::<usize>();
        let mut hashes = Vec::with_capacity(length);
        hashes.extend(code.iter().map(Lexeme::hash));
        let macro_ends = Vec::from_iter(macros.iter().map(|it| {
            hashes.extend(it.body.iter().map(Lexeme::hash));
            hashes.len() as u32
        }));
        let mut bits = vec![0; (length / 8).next_power_of_two().clamp(4, 1024)];
        let mask = bits.len() - 1;
        for &hash in &hashes {
            bits[usize::from(hash >> 6) & mask] |= 1 << (hash & 63);
        }
        Self {
            hashes,
            code_length: code.len(),
            macro_ends,
            bits,
        }
    }

    /// The macros that may have one of these names, each with the position in its body.
    pub fn in_macros(&self, filter: &NameFilter) -> impl Iterator<Item = (usize, usize)> {
        self.places(filter, self.code_length..self.hashes.len())
            .map(|at| {
                let number = self.macro_ends.partition_point(|&end| end as usize <= at);
                let start = number
                    .checked_sub(1)
                    .map_or(self.code_length, |it| self.macro_ends[it] as usize);
                (number, at - start)
            })
    }

    pub fn may_hold(&self, hash: u16) -> bool {
        self.bits[usize::from(hash >> 6) & (self.bits.len() - 1)] >> (hash & 63) & 1 == 1
    }

    pub fn meets(&self, filter: &NameFilter) -> bool {
        filter.1.iter().any(|&it| self.may_hold(it))
    }

    /// The positions within `range` that may have one of these names.
    pub fn places(&self, filter: &NameFilter, range: Range<usize>) -> impl Iterator<Item = usize> {
        self.matching(range, |hash| filter.has(hash))
    }

    /// The positions that may have the name with this hash.
    pub fn places_of(&self, hash: u16) -> impl Iterator<Item = usize> {
        let length = if self.may_hold(hash) {
            self.code_length
        } else {
            0
        };
        self.matching(0..length, move |it| it == hash)
    }

    fn matching(
        &self,
        mut range: Range<usize>,
        wanted: impl Fn(u16) -> bool,
    ) -> impl Iterator<Item = usize> {
        // Matches are rare, so a whole chunk is tested with no branch.
        const CHUNK: usize = 16;
        std::iter::from_fn(move || {
            let rest = &self.hashes[range.clone()];
            let chunks = rest.as_chunks::<CHUNK>().0.iter();
            let is_empty =
                |chunk: &&[u16; CHUNK]| !chunk.iter().fold(false, |any, &it| any | wanted(it));
            let passed = CHUNK * chunks.take_while(is_empty).count();
            let at = range.start + passed + rest[passed..].iter().position(|&it| wanted(it))?;
            range.start = at + 1;
            Some(at)
        })
    }
}

impl NameFilter {
    #[inline]
    pub fn may_hold(&self, lexeme: &Lexeme) -> bool {
        self.has(lexeme.hash())
    }

    #[inline]
    fn has(&self, hash: u16) -> bool {
        self.0[usize::from(hash >> 6)] >> (hash & 63) & 1 == 1
    }
}

impl Default for NameFilter {
    fn default() -> Self {
        Self::from_iter([])
    }
}

impl<'a> FromIterator<&'a str> for NameFilter {
    fn from_iter<I: IntoIterator<Item = &'a str>>(names: I) -> Self {
        let mut bits = Box::new([0; 1024]);
        let hashes = Vec::from_iter(names.into_iter().map(name_hash));
        for &hash in &hashes {
            bits[usize::from(hash >> 6)] |= 1 << (hash & 63);
        }
        Self(bits, hashes)
    }
}
