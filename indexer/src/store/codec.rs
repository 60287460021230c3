//! Numbers as bytes, and the checksums that guard them.

use rusqlite::types::ValueRef;
use rusqlite::{Connection, Row, ToSql};

use super::corrupt;
use crate::Result;

pub(crate) fn put_varint(out: &mut Vec<u8>, mut value: u32) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

#[inline]
pub(crate) fn take_varint(bytes: &mut &[u8]) -> Option<u32> {
    let (mut value, mut shift) = (0, 0);
    loop {
        let (&byte, rest) = bytes.split_first()?;
        *bytes = rest;
        value |= u32::from(byte & 0x7f).checked_shl(shift)?;
        if byte < 0x80 {
            return Some(value);
        }
        shift += 7;
    }
}

/// Stores each value as the step from the one before. Any order works; ascending is smallest.
pub(crate) fn put_list(out: &mut Vec<u8>, values: &[u32]) {
    let mut previous = 0;
    for &value in values {
        put_varint(out, value.wrapping_sub(previous));
        previous = value;
    }
}

pub(crate) fn list_values(mut list: &[u8]) -> impl Iterator<Item = u32> {
    let mut previous = 0_u32;
    std::iter::from_fn(move || {
        previous = previous.wrapping_add(take_varint(&mut list)?);
        Some(previous)
    })
}

pub(crate) fn words_to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub(crate) fn words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|&word| u32::from_le_bytes(word))
}

pub(crate) fn seal(mut data: Vec<u8>) -> Vec<u8> {
    let checksum = crc32fast::hash(&data);
    data.extend(checksum.to_le_bytes());
    data
}

/// The data of a column that was stored with [`seal`].
pub(crate) fn unseal<'row>(row: &'row Row, column: usize) -> Result<&'row [u8]> {
    let sealed = row.get_ref(column)?.as_blob().unwrap_or_default();
    match sealed.split_last_chunk() {
        Some((data, &checksum)) if crc32fast::hash(data) == u32::from_le_bytes(checksum) => {
            Ok(data)
        }
        _ => Err(corrupt("a block fails its checksum")),
    }
}

/// The checksum of a row that will be selected as these values.
pub(crate) fn row_checksum(database: &Connection, values: &[&dyn ToSql]) -> Result<u32> {
    let mut select =
        database.prepare_cached(&format!("SELECT ?{}", ", ?".repeat(values.len() - 1)))?;
    select.query_row(values, |row| Ok(hash_columns(row, values.len())))?
}

/// Checks a row whose last column is the [`row_checksum`] of the others.
pub(crate) fn check_row(row: &Row) -> Result<()> {
    let last = row.as_ref().column_count() - 1;
    if hash_columns(row, last)? != row.get::<_, u32>(last)? {
        return Err(corrupt("a row fails its checksum"));
    }
    Ok(())
}

fn hash_columns(row: &Row, columns: usize) -> Result<u32> {
    let mut bytes = Vec::with_capacity(256);
    for column in 0..columns {
        match row.get_ref(column)? {
            ValueRef::Null => bytes.push(0),
            ValueRef::Integer(number) => bytes.extend(number.to_le_bytes()),
            ValueRef::Real(number) => bytes.extend(number.to_le_bytes()),
            ValueRef::Text(value) | ValueRef::Blob(value) => bytes.extend_from_slice(value),
        }
    }
    Ok(crc32fast::hash(&bytes))
}
