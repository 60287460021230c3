//! Git's deltas: two sizes, and then orders to copy from the base or to insert new bytes.

use super::LARGEST_OBJECT;

/// A copy whose length is written as 0.
const DEFAULT_COPY: usize = 0x1_0000;

/// The object that `delta` makes of `base`. `None` if the delta is malformed, or for another base.
pub fn apply(base: &[u8], mut delta: &[u8]) -> Option<Vec<u8>> {
    let (base_size, size) = (take_size(&mut delta)?, take_size(&mut delta)?);
    if base_size != base.len() || size > LARGEST_OBJECT {
        return None;
    }
    let mut result = Vec::with_capacity(size);
    while let Some(&order) = delta.split_off_first() {
        let piece = match order {
            0 => return None,
            1..0x80 => delta.split_off(..usize::from(order))?,
            _ => {
                let start = take_sparse(&mut delta, order & 0x0f)?;
                let length = take_sparse(&mut delta, (order >> 4) & 0x07)?;
                base.get(start..)?
                    .get(..if length == 0 { DEFAULT_COPY } else { length })?
            }
        };
        if piece.len() > size - result.len() {
            return None;
        }
        result.extend_from_slice(piece);
    }
    (result.len() == size).then_some(result)
}

/// Seven bits to a byte, the lowest first, for as long as the top bit is set.
pub(super) fn take_size(bytes: &mut &[u8]) -> Option<usize> {
    let mut size = 0;
    for shift in (0..usize::BITS - 7).step_by(7) {
        let byte = *bytes.split_off_first()?;
        size |= usize::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(size);
        }
    }
    None
}

/// A number of which only the bytes whose bit is set in `present` are written.
fn take_sparse(bytes: &mut &[u8], present: u8) -> Option<usize> {
    let mut number = 0;
    for position in (0..4).filter(|position| present & (1 << position) != 0) {
        number |= usize::from(*bytes.split_off_first()?) << (8 * position);
    }
    Some(number)
}

#[cfg(test)]
mod tests {
    use super::apply;

    const COPY_TWO_FROM_ONE: [u8; 3] = [0x91, 1, 2];

    #[test]
    fn a_delta_copies_and_inserts() {
        let delta = [&[4, 3][..], &COPY_TWO_FROM_ONE, &[1, b'!']].concat();
        assert_eq!(apply(b"abcd", &delta).unwrap(), b"bc!");
    }

    #[test]
    fn a_delta_that_does_not_fit_gives_nothing() {
        let with_sizes = |base, result| [&[base, result][..], &COPY_TWO_FROM_ONE].concat();
        assert_eq!(apply(b"abcd", &with_sizes(5, 2)), None);
        assert_eq!(apply(b"abcd", &with_sizes(4, 1)), None);
        assert_eq!(apply(b"abcd", &with_sizes(4, 3)), None);
        assert_eq!(apply(b"ab", &with_sizes(2, 2)), None);
        assert_eq!(apply(b"", &[0xff; 12]), None);
    }
}
