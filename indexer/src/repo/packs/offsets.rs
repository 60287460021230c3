//! A pack's `.idx` file, in version 2: from an object's id to its offset in the pack.

use crate::Oid;

const SIGNATURE: &[u8] = b"\xfftOc\0\0\0\x02";
/// For each first byte, how many ids start with it or with a lower one.
const FAN_OUT_BYTES: usize = 256 * 4;
/// Marks an offset that is really a position in the table of 8-byte offsets.
const IS_LARGE: u32 = 1 << 31;

pub fn offset_of(index: &[u8], id: Oid) -> Option<u64> {
    let (fan_out, rest) = index
        .strip_prefix(SIGNATURE)?
        .split_at_checked(FAN_OUT_BYTES)?;
    let count_through = |byte: u8| number_at(fan_out, byte.into()).map(|count| count as usize);
    let total = count_through(u8::MAX)?;
    let (ids, rest) = rest.split_at_checked(total.checked_mul(Oid::BYTES)?)?;
    let (_checksums, rest) = rest.split_at_checked(4 * total)?;
    let (offsets, large_offsets) = rest.split_at_checked(4 * total)?;

    let first_byte = id.as_bytes()[0];
    let start = first_byte.checked_sub(1).map_or(Some(0), count_through)?;
    let ids = ids
        .as_chunks::<{ Oid::BYTES }>()
        .0
        .get(start..count_through(first_byte)?)?;
    let position = start + position_in(ids, id)?;
    match number_at(offsets, position)? {
        small if small & IS_LARGE == 0 => Some(small.into()),
        large => {
            let offset = large_offsets
                .as_chunks()
                .0
                .get((large & !IS_LARGE) as usize)?;
            Some(u64::from_be_bytes(*offset))
        }
    }
}

/// Ids are spread evenly, so one is close to where its value puts it. A search that starts there
/// touches far less memory than one that starts in the middle.
fn position_in(ids: &[[u8; Oid::BYTES]], id: Oid) -> Option<usize> {
    let wanted = id.as_bytes();
    let share = usize::from(u16::from_be_bytes([wanted[1], wanted[2]]));
    let guess = ((ids.len() as u64 * share as u64) >> u16::BITS) as usize;
    let mut reach = 16_usize;
    loop {
        let start = guess.saturating_sub(reach);
        let near = &ids[start..ids.len().min(guess + reach)];
        match near.binary_search_by(|other| {
            head(other)
                .cmp(&head(wanted))
                .then_with(|| other[..].cmp(wanted))
        }) {
            Ok(position) => return Some(start + position),
            Err(gap) if near.len() == ids.len() || 0 < gap && gap < near.len() => return None,
            Err(_) => reach *= 4,
        }
    }
}

/// Comparing this first saves a call for each step of a search.
fn head(id: &[u8]) -> Option<u64> {
    id.first_chunk().copied().map(u64::from_be_bytes)
}

fn number_at(table: &[u8], position: usize) -> Option<u32> {
    table
        .as_chunks()
        .0
        .get(position)
        .copied()
        .map(u32::from_be_bytes)
}
