//! Makes a saved file readable, as bytes or as text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

/// UTF-8, or what a byte order mark says. Any other byte becomes U+FFFD, so code that goes back
/// into a file must stay bytes.
pub fn text(saved: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(saved).0
}

/// The bytes that the lexer can read: UTF-16 becomes UTF-8, and line ends that are a lone carriage
/// return become line feeds. Any other file keeps every byte.
pub fn decode(saved: &[u8]) -> Cow<'_, [u8]> {
    let mut bytes = match Encoding::for_bom(saved) {
        Some((encoding, _)) if encoding != UTF_8 => text(saved).into_owned().into_bytes().into(),
        _ => Cow::Borrowed(saved),
    };
    if !bytes.contains(&b'\n') && bytes.contains(&b'\r') {
        let returns = bytes.to_mut().iter_mut().filter(|byte| **byte == b'\r');
        returns.for_each(|byte| *byte = b'\n');
    }
    bytes
}
