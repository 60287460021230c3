//! What is wrong with a query, and where.

use serde::Serialize;

/// The longest part of a faulty line that a message quotes.
const MAX_QUOTED_CHARS: usize = 160;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("line {line}, column {column}: {message}{excerpt}")]
pub struct QueryError {
    pub line: u32,
    /// In characters, from 1.
    pub column: u32,
    pub message: String,
    #[serde(skip)]
    excerpt: String,
}

/// An error at a byte offset.
#[derive(Debug)]
pub(super) struct Fault {
    offset: usize,
    message: String,
}

pub(super) type Parsed<T> = Result<T, Fault>;

pub(super) fn fault<T>(offset: usize, message: impl Into<String>) -> Parsed<T> {
    Err(Fault::new(offset, message))
}

/// Refuses a form of SmPL by its name.
pub(super) fn unsupported<T>(offset: usize, form: &str, advice: &str) -> Parsed<T> {
    fault(offset, format!("PQL does not support {form}; {advice}"))
}

impl Fault {
    pub fn new(offset: usize, message: impl Into<String>) -> Self {
        Self {
            offset,
            message: message.into(),
        }
    }

    pub fn locate(self, text: &str) -> QueryError {
        let offset = text.floor_char_boundary(self.offset);
        let start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
        let lead = text[start..offset].trim_start_matches('\u{feff}');
        let line = text[offset - lead.len()..].lines().next().unwrap_or("");
        let mut excerpt = String::new();
        if !line.trim().is_empty() && line.chars().count() <= MAX_QUOTED_CHARS {
            let padding = " ".repeat(lead.chars().count());
            excerpt = format!("\n    {}\n    {padding}^", line.replace('\t', " "));
        }
        QueryError {
            line: text[..offset].matches('\n').count() as u32 + 1,
            column: lead.chars().count() as u32 + 1,
            message: self.message,
            excerpt,
        }
    }
}
