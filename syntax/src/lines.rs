//! Converts between byte offsets and line numbers.

use std::ops::Range;

/// Where each line of a source starts. Lines count from 1.
#[derive(Debug, Clone)]
pub struct LineIndex {
    starts: Vec<usize>,
    length: usize,
}

impl LineIndex {
    pub fn new(src: &[u8]) -> Self {
        let mut starts = vec![0];
        starts.extend(memchr::memchr_iter(b'\n', src).map(|newline| newline + 1));
        Self {
            starts,
            length: src.len(),
        }
    }

    /// The line that holds the byte at `offset`.
    pub fn line(&self, offset: usize) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }

    /// The column of `offset`, in bytes and from 1.
    pub fn column(&self, offset: usize) -> u32 {
        (offset - self.offset(self.line(offset))) as u32 + 1
    }

    /// Where `line` starts, or the end of the source if there is no such line.
    pub fn offset(&self, line: u32) -> usize {
        let start = self.starts.get(line.saturating_sub(1) as usize);
        start.copied().unwrap_or(self.length)
    }

    /// The bytes of `line`, with its line break.
    pub fn range(&self, line: u32) -> Range<usize> {
        self.offset(line)..self.offset(line.saturating_add(1))
    }

    /// The lines that a range of bytes touches, the end excluded.
    pub fn lines(&self, bytes: &Range<usize>) -> Range<u32> {
        let last = bytes.end.saturating_sub(1).max(bytes.start);
        self.line(bytes.start)..self.line(last) + 1
    }
}

/// Finds lines without a table, for offsets that lie near each other.
pub(crate) struct LineCursor<'a> {
    src: &'a [u8],
    offset: usize,
    line: u32,
}

impl<'a> LineCursor<'a> {
    pub fn new(src: &'a [u8], offset: usize, line: u32) -> Self {
        Self { src, offset, line }
    }

    pub fn line(&mut self, offset: usize) -> u32 {
        let between = &self.src[offset.min(self.offset)..offset.max(self.offset)];
        let breaks = memchr::memchr_iter(b'\n', between).count() as u32;
        self.line = if offset < self.offset {
            self.line - breaks
        } else {
            self.line + breaks
        };
        self.offset = offset;
        self.line
    }
}
