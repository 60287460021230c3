//! Numbers the lines of two files, so that equal lines have equal numbers.

use imara_diff::sources::byte_lines;
use imara_diff::{InternedInput, Interner};

/// Typical of kernel code; it only sizes buffers.
const BYTES_TO_A_LINE: usize = 24;

/// The same as [`InternedInput::new`], but sooner. Most lines of `new` follow each other as they
/// do in `old`, and comparing with the line that is due is cheaper than finding and hashing one.
pub fn number_lines<'file>(old: &'file [u8], mut new: &'file [u8]) -> InternedInput<&'file [u8]> {
    let mut interner = Interner::new(old.len().max(new.len()) / BYTES_TO_A_LINE);
    let mut before = Vec::with_capacity(old.len() / BYTES_TO_A_LINE);
    // For each number, the position of its line in `old`, if it is there only once.
    let mut positions = Vec::with_capacity(before.capacity());
    for line in byte_lines(old) {
        let number = interner.intern(line);
        match positions.get_mut(number.0 as usize) {
            Some(position) => *position = None,
            None => positions.push(Some(before.len())),
        }
        before.push(number);
    }
    let mut after = Vec::with_capacity(before.len());
    let mut due = 0;
    while !new.is_empty() {
        let is_next = |line: &[u8]| new.starts_with(line) && line.ends_with(b"\n");
        let number = match before.get(due) {
            Some(&number) if is_next(interner[number]) => {
                due += 1;
                number
            }
            _ => {
                let number = interner.intern(byte_lines(new).next().unwrap_or(new));
                let position = positions.get(number.0 as usize).copied().flatten();
                due = position.map_or(due, |position| position + 1);
                number
            }
        };
        new = &new[interner[number].len()..];
        after.push(number);
    }
    InternedInput {
        before,
        after,
        interner,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_numbers_are_those_that_plain_interning_gives() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut file = || -> Vec<u8> { (0..40).map(|_| b"abc\n\n"[random.usize(..5)]).collect() };
        for _ in 0..500 {
            let (old, new) = (file(), file());
            let (ours, plain) = (
                number_lines(&old, &new),
                InternedInput::new(&old[..], &new[..]),
            );
            assert_eq!((ours.before, ours.after), (plain.before, plain.after));
        }
    }
}
