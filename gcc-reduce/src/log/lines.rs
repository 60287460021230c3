//! Bytes to clean lines: any line ending, no colours and no mail quoting.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::LazyLock;

use encoding_rs_io::DecodeReaderBytesBuilder;
use regex::Regex;

/// A longer line comes in pieces. Only JSON needs more than the first.
pub const PIECE_BYTES: usize = 64 << 10;

/// Colours and links, also as they look once a paste has lost or spelt out the escape byte.
static ESCAPES: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"\x1b\[[0-?]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b\(B|(?:\^\[|␛|\u{fffd})?\[(?:[0-9;]*m(?:\^\[|␛|\u{fffd})?\[K)";
    Regex::new(pattern).expect("a valid pattern")
});

/// Quotes that were read in the wrong encoding, or escaped for a web page.
const MANGLED: [(&str, &str); 12] = [
    ("â€˜", "‘"),
    ("â€™", "’"),
    ("â\u{80}\u{98}", "‘"),
    ("â\u{80}\u{99}", "’"),
    ("&lsquo;", "‘"),
    ("&rsquo;", "’"),
    ("&#39;", "'"),
    ("&#x27;", "'"),
    ("&quot;", "\""),
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&amp;", "&"),
];

#[derive(Debug)]
pub struct Line {
    pub number: u64,
    pub text: String,
    /// Whether this is a later piece of a very long line.
    pub continued: bool,
}

pub struct Lines<'a> {
    reader: BufReader<Box<dyn Read + 'a>>,
    bytes: Vec<u8>,
    number: u64,
    mid_line: bool,
    after_return: bool,
}

impl<'a> Lines<'a> {
    pub fn new(reader: impl Read + 'a) -> Self {
        let decoded = DecodeReaderBytesBuilder::new()
            .strip_bom(true)
            .build(reader);
        Self {
            reader: BufReader::with_capacity(PIECE_BYTES, Box::new(decoded)),
            bytes: Vec::new(),
            number: 0,
            mid_line: false,
            after_return: false,
        }
    }

    /// Reads to the end of a line or of a piece. False at the end of the log.
    fn fill(&mut self) -> io::Result<bool> {
        loop {
            let buffer = self.reader.fill_buf()?;
            let Some(&first) = buffer.first() else {
                return Ok(!self.bytes.is_empty());
            };
            // A terminal in between doubles the return of CRLF.
            if self.after_return && matches!(first, b'\r' | b'\n') {
                self.after_return = first == b'\r';
                self.reader.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let full = self.bytes.len() >= PIECE_BYTES;
            if full && end.is_none() && (first.is_ascii() || self.bytes.len() > 2 * PIECE_BYTES) {
                self.mid_line = true;
                return Ok(true);
            }
            // A piece grows byte by byte until it can end between two characters.
            let length = end.unwrap_or(if full { 1 } else { buffer.len() });
            self.bytes.extend_from_slice(&buffer[..length]);
            self.after_return = end.is_some_and(|end| buffer[end] == b'\r');
            self.reader.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                self.mid_line = false;
                return Ok(true);
            }
        }
    }
}

impl Iterator for Lines<'_> {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        let continued = self.mid_line;
        self.bytes.clear();
        match self.fill() {
            Ok(true) => {}
            Ok(false) => return None,
            Err(error) => return Some(Err(error)),
        }
        self.number += u64::from(!continued);
        let text = clean(String::from_utf8_lossy(&self.bytes));
        Some(Ok(Line {
            number: self.number,
            text: if continued { text } else { unquote(text) },
            continued,
        }))
    }
}

fn clean(mut text: Cow<'_, str>) -> String {
    if text.contains('\x1b') || text.contains("[K") {
        text = Cow::Owned(ESCAPES.replace_all(&text, "").into_owned());
    }
    if text.contains('â') || text.contains('&') {
        for (mangled, meant) in MANGLED {
            if text.contains(mangled) {
                text = Cow::Owned(text.replace(mangled, meant));
            }
        }
    }
    if !text.is_ascii() && text.contains(['\u{a0}', '\u{202f}']) {
        return text.replace(['\u{a0}', '\u{202f}'], " ");
    }
    text.into_owned()
}

fn unquote(text: String) -> String {
    let mut rest = text.as_str();
    while let Some(inner) = rest.strip_prefix('>') {
        rest = inner.strip_prefix(' ').unwrap_or(inner);
    }
    if rest.len() == text.len() {
        text
    } else {
        rest.to_owned()
    }
}
