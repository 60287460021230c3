//! Diffs as people read them: hunks with context and a heading.

use serde::{Deserialize, Serialize};

use super::Hunk;

/// The context that git shows.
pub const CONTEXT_LINES: u32 = 3;
const HEADING_CHARS: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LineKind {
    Context,
    Removed,
    Added,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiffLine {
    pub kind: LineKind,
    /// Without the line ending.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiffHunk {
    pub old_start: u32,
    pub new_start: u32,
    /// The line that opens the enclosing function or definition, if it is above the hunk.
    pub heading: String,
    pub lines: Vec<DiffLine>,
}

/// Shows those of `hunks` (all the hunks between `old` and `new`) that are `wanted`. Neighbours
/// are joined, and context stops short of a hunk that is left out.
pub fn display(
    old: &[u8],
    new: &[u8],
    hunks: &[Hunk],
    context: u32,
    wanted: impl Fn(&Hunk) -> bool,
) -> Vec<DiffHunk> {
    let old_lines: Vec<&[u8]> = lines(old).collect();
    let old_line = |number: u32| old_lines[number as usize - 1];
    let mut shown: Vec<DiffHunk> = Vec::new();
    // The first old line that the last of `shown` does not cover.
    let mut shown_until = 0;
    for (position, hunk) in hunks.iter().enumerate().filter(|(_, hunk)| wanted(hunk)) {
        let floor = position.checked_sub(1).map_or(1, |at| hunks[at].old.end);
        let ceiling =
            (hunks.get(position + 1)).map_or(old_lines.len() as u32 + 1, |next| next.old.start);
        let start = hunk.old.start.saturating_sub(context).max(floor);
        let follows_on = start <= shown_until && wanted(&hunks[position - 1]);
        if !follows_on {
            shown_until = start;
            shown.push(DiffHunk {
                old_start: start,
                new_start: hunk.new.start - (hunk.old.start - start),
                heading: heading(&old_lines[..start as usize - 1]),
                lines: Vec::new(),
            });
        }
        let end = hunk.old.end.saturating_add(context).min(ceiling);
        let current = shown.last_mut().expect("a hunk was begun");
        current.extend(
            LineKind::Context,
            (shown_until..hunk.old.start).map(old_line),
        );
        current.extend(LineKind::Removed, hunk.old.clone().map(old_line));
        current.extend(LineKind::Added, lines(&new[hunk.new_bytes.clone()]));
        current.extend(LineKind::Context, (hunk.old.end..end).map(old_line));
        shown_until = end;
    }
    shown
}

impl DiffHunk {
    fn extend<'a>(&mut self, kind: LineKind, lines: impl Iterator<Item = &'a [u8]>) {
        self.lines.extend(lines.map(|line| DiffLine {
            kind,
            text: line_text(line),
        }));
    }
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    imara_diff::sources::byte_lines(text)
}

fn line_text(line: &[u8]) -> String {
    let text = prequel_syntax::text(line);
    let bare = text.trim_start_matches('\u{feff}');
    bare.trim_end_matches(['\n', '\r']).to_owned()
}

/// The nearest line that starts with a name and is not a label, unless its braces have closed.
fn heading(above: &[&[u8]]) -> String {
    let opens = |line: &[u8]| {
        (line[0].is_ascii_alphabetic() || line[0] == b'_') && !line.trim_ascii().ends_with(b":")
    };
    let nearest = above
        .iter()
        .rev()
        .find(|line| line[0] == b'}' || opens(line));
    nearest
        .filter(|line| opens(line) && !line.trim_ascii().ends_with(b";"))
        .map(|line| line_text(line).chars().take(HEADING_CHARS).collect())
        .unwrap_or_default()
}
