//! Cuts a changed file down to the stretches around its hunks that can be read by themselves.
//!
//! A window starts and ends after an unchanged line that closes a top-level brace, outside any
//! comment. So its tokens are exactly those that reading the whole file would give.

use std::ops::Range;

use memchr::memmem::{Finder, FinderRev};

use crate::diff::Hunk;

pub(super) struct Window<'diff> {
    pub old: Range<usize>,
    pub new: Range<usize>,
    pub hunks: &'diff [Hunk],
}

impl<'diff> Window<'diff> {
    pub fn whole(old: &[u8], new: &[u8], hunks: &'diff [Hunk]) -> Self {
        Self {
            old: 0..old.len(),
            new: 0..new.len(),
            hunks,
        }
    }

    pub fn is_whole(&self, old: &[u8]) -> bool {
        self.old == (0..old.len())
    }
}

pub(super) fn windows<'diff>(old: &[u8], new: &[u8], hunks: &'diff [Hunk]) -> Vec<Window<'diff>> {
    let (next_brace, last_brace) = (Finder::new(b"\n}"), FinderRev::new(b"\n}"));
    let mut windows = Vec::new();
    let (mut old_floor, mut new_floor) = (0, 0);
    let mut rest = hunks;
    while let Some(first) = rest.first() {
        let above = &old[old_floor..first.old_bytes.start];
        let skipped = (last_brace.rfind_iter(above))
            .filter_map(|brace| after_closing_line(&old[old_floor..], brace))
            .filter(|&cut| cut <= above.len())
            .find(|&cut| !may_end_in_comment(&above[..cut]))
            .unwrap_or(0);
        let (old_start, new_start) = (old_floor + skipped, new_floor + skipped);

        let mut taken = rest.len();
        (old_floor, new_floor) = (old.len(), new.len());
        for (position, hunk) in rest.iter().enumerate() {
            let (old_end, new_end) = (hunk.old_bytes.end, hunk.new_bytes.end);
            let next = rest
                .get(position + 1)
                .map_or(old.len(), |next| next.old_bytes.start);
            let below = &old[old_end..next];
            let cut = (next_brace.find_iter(below))
                .find_map(|brace| {
                    after_closing_line(&old[old_end..], brace).filter(|&cut| cut <= below.len())
                })
                .filter(|cut| !may_end_in_comment(&old[old_start..old_end + cut]))
                .filter(|cut| !may_end_in_comment(&new[new_start..new_end + cut]));
            if let Some(cut) = cut {
                (taken, old_floor, new_floor) = (position + 1, old_end + cut, new_end + cut);
                break;
            }
        }
        let (inside, after) = rest.split_at(taken);
        windows.push(Window {
            old: old_start..old_floor,
            new: new_start..new_floor,
            hunks: inside,
        });
        rest = after;
    }
    windows
}

/// The start of the next line, if the line after `newline` is only `}` or `};` and what follows
/// does not look like more of the same item.
fn after_closing_line(text: &[u8], newline: usize) -> Option<usize> {
    let rest = &text[newline + 2..];
    let has_semicolon = rest.starts_with(b";");
    let rest = &rest[usize::from(has_semicolon)..];
    let rest = rest
        .strip_prefix(b"\r")
        .unwrap_or(rest)
        .strip_prefix(b"\n")?;
    let next = rest.trim_ascii_start();
    let indented = !matches!(rest[..rest.len() - next.len()].last(), None | Some(b'\n'));
    let goes_on =
        matches!(next.first(), Some(b'{' | b'}' | b',' | b';' | b'=')) || next.starts_with(b"else");
    // After a struct's body, only a semicolon or an empty line shows that no declarator follows.
    let closed = has_semicolon
        || matches!(rest, [b'\n' | b'\r' | b'#' | b'/', ..])
        || rest.starts_with(b"EXPORT");
    (closed && !indented && !goes_on).then_some(text.len() - rest.len())
}

/// Never wrongly false: a `/*` in a string or a line comment counts as well.
fn may_end_in_comment(text: &[u8]) -> bool {
    for slash in memchr::memrchr_iter(b'/', text) {
        if text.get(slash + 1) == Some(&b'*') {
            return true;
        }
        if text[..slash].ends_with(b"*") && !text[..slash].ends_with(b"/*") {
            return false;
        }
    }
    false
}
