//! Edits to a file's bytes, laid out as the file is.

use std::ops::Range;

const TAB_WIDTH: usize = 8;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Edit {
    pub bytes: Range<usize>,
    pub text: Vec<u8>,
}

impl Edit {
    pub fn replace(bytes: Range<usize>, text: impl Into<Vec<u8>>) -> Self {
        Self {
            bytes,
            text: text.into(),
        }
    }

    pub fn insert(offset: usize, text: impl Into<Vec<u8>>) -> Self {
        Self::replace(offset..offset, text)
    }

    pub fn delete(bytes: Range<usize>) -> Self {
        Self::replace(bytes, Vec::new())
    }
}

/// The edited text, or `None` if edits conflict. Deletions may overlap each other.
pub fn apply(src: &[u8], edits: &[Edit]) -> Option<Vec<u8>> {
    let mut edits: Vec<&Edit> = edits.iter().collect();
    edits.sort_by_key(|edit| (edit.bytes.start, !edit.bytes.is_empty()));
    let (mut text, mut done) = (Vec::with_capacity(src.len()), 0);
    for edit in edits {
        if edit.bytes.start < done && !edit.text.is_empty() {
            return None;
        }
        text.extend(&src[done..edit.bytes.start.max(done)]);
        text.extend(&edit.text);
        done = done.max(edit.bytes.end);
    }
    text.extend(&src[done..]);
    Some(text)
}

/// Moves offsets to where their bytes are after the edits. One that was replaced maps to its
/// replacement.
pub fn shift(mut offsets: Vec<&mut usize>, edits: &[Edit]) {
    let mut edits: Vec<&Edit> = edits.iter().collect();
    edits.sort_by_key(|edit| (edit.bytes.start, edit.bytes.end));
    offsets.sort();
    let (mut edits, mut gained, mut lost) = (edits.into_iter().peekable(), 0, 0);
    for offset in offsets {
        while let Some(edit) = edits.next_if(|edit| edit.bytes.end <= *offset) {
            (gained, lost) = (gained + edit.text.len(), lost + edit.bytes.len());
        }
        let start = edits
            .peek()
            .map_or(*offset, |edit| edit.bytes.start.min(*offset));
        *offset = (start + gained).saturating_sub(lost);
    }
}

pub fn line_ending(src: &[u8]) -> &'static str {
    if src[..line_end(src, 0)].ends_with(b"\r\n") {
        "\r\n"
    } else {
        "\n"
    }
}

pub fn line_start(src: &[u8], offset: usize) -> usize {
    src[..offset]
        .iter()
        .rposition(|&byte| byte == b'\n')
        .map_or(0, |newline| newline + 1)
}

/// The start of the next line.
pub fn line_end(src: &[u8], offset: usize) -> usize {
    let newline = src[offset..].iter().position(|&byte| byte == b'\n');
    newline.map_or(src.len(), |length| offset + length + 1)
}

/// The white space that opens the line with this byte.
pub fn indentation(src: &[u8], offset: usize) -> String {
    let line = src[line_start(src, offset)..].iter();
    line.take_while(|byte| matches!(byte, b' ' | b'\t'))
        .map(|&byte| char::from(byte))
        .collect()
}

/// The columns that the start of a line takes up.
pub fn width(text: &[u8]) -> usize {
    text.iter().fold(0, |column, &byte| match byte {
        b'\t' => (column / TAB_WIDTH + 1) * TAB_WIDTH,
        b'\r' | b'\n' => column,
        _ => column + 1,
    })
}

/// White space that reaches the column.
pub fn padding(column: usize, with_tabs: bool) -> String {
    let tabs = if with_tabs { column / TAB_WIDTH } else { 0 };
    "\t".repeat(tabs) + &" ".repeat(column - tabs * TAB_WIDTH)
}

pub fn is_blank(text: &[u8]) -> bool {
    text.trim_ascii().is_empty()
}

/// Whether the rest of a line holds no code.
fn is_trailer(rest: &[u8]) -> bool {
    let rest = rest.trim_ascii();
    let is_one_comment = rest.starts_with(b"/*")
        && rest.windows(2).position(|pair| pair == b"*/") == Some(rest.len() - 2);
    matches!(rest, b"" | b"\\") || rest.starts_with(b"//") || is_one_comment
}

/// Deletes the bytes, with their lines if nothing else is on them. No doubled blank line is left.
pub fn delete_lines(src: &[u8], bytes: Range<usize>) -> Edit {
    let (start, end) = (line_start(src, bytes.start), line_end(src, bytes.end));
    let previous = &src[line_start(src, start.saturating_sub(1))..start];
    let rest = &src[bytes.end..end];
    let ends_macro = previous.trim_ascii_end().ends_with(b"\\") && rest.trim_ascii() != b"\\";
    if !is_blank(&src[start..bytes.start]) || !is_trailer(rest) || ends_macro {
        let space = src[start..bytes.start]
            .iter()
            .rev()
            .take_while(|&&byte| byte == b' ');
        return Edit::delete(bytes.start - space.count()..bytes.end);
    }
    let next = &src[end..line_end(src, end)];
    if is_blank(next) && (is_blank(previous) || previous.trim_ascii_end().ends_with(b"{")) {
        Edit::delete(start..end + next.len())
    } else if is_blank(previous) && next.trim_ascii_start().starts_with(b"}") {
        Edit::delete(start - previous.len()..end)
    } else {
        Edit::delete(start..end)
    }
}

/// Deletes a top-level item, with the comment directly above it.
pub fn delete_item(src: &[u8], item: Range<usize>) -> Edit {
    delete_lines(src, comment_start(src, &item)..item.end)
}

/// Where the comment directly above an item starts, or else the item.
fn comment_start(src: &[u8], item: &Range<usize>) -> usize {
    let above = &src[..line_start(src, item.start)];
    let last_line = &above[line_start(above, above.len().saturating_sub(1))..];
    let comment = (last_line.trim_ascii_end().ends_with(b"*/"))
        .then(|| above.windows(2).rposition(|pair| pair == b"/*"))
        .flatten()
        .filter(|&start| start > 0 && start == line_start(src, start));
    comment.unwrap_or(item.start)
}

/// Puts lines above a top-level item and its comment.
pub fn insert_above(src: &[u8], item: Range<usize>, lines: impl Into<Vec<u8>>) -> Edit {
    Edit::insert(line_start(src, comment_start(src, &item)), lines)
}
