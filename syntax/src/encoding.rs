//! Makes a saved file readable as bytes.

use std::borrow::Cow;

/// Converts UTF-16 to UTF-8, and line ends that are a lone carriage return to line feeds. Any
/// other file is already readable, and is given back as it is.
pub fn decode(saved: &[u8]) -> Cow<'_, [u8]> {
    let mut text = from_utf16(saved);
    if !text.contains(&b'\n') && text.contains(&b'\r') {
        let returns = text.to_mut().iter_mut().filter(|byte| **byte == b'\r');
        returns.for_each(|byte| *byte = b'\n');
    }
    text
}

fn from_utf16(saved: &[u8]) -> Cow<'_, [u8]> {
    let (units, unit_of): (_, fn([u8; 2]) -> u16) = match saved {
        [0xFF, 0xFE, rest @ ..] => (rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => (rest, u16::from_be_bytes),
        [1..=127, 0, 1..=127, 0, ..] => (saved, u16::from_le_bytes),
        [0, 1..=127, 0, 1..=127, ..] => (saved, u16::from_be_bytes),
        _ => return Cow::Borrowed(saved),
    };
    let units = units.as_chunks().0.iter().copied().map(unit_of);
    let text: String = char::decode_utf16(units)
        .map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect();
    Cow::Owned(text.into_bytes())
}
