//! Writes a unified diff that keeps every byte, whatever the file's encoding and line endings.
//!
//! It has no `diff --git` lines: with them, `git apply` in a subfolder of a repository takes paths
//! from the repository's root, and silently skips the files.

use std::ops::Range;

use prequel_indexer::diff::{self, CONTEXT_LINES, Hunk};

/// `old` is `None` for a new file.
pub fn unified(path: &str, old: Option<&[u8]>, new: &[u8]) -> Vec<u8> {
    let hunks = diff::hunks(old.unwrap_or_default(), new);
    if hunks.is_empty() {
        return Vec::new();
    }
    let old_name = old.map_or_else(|| "/dev/null".to_owned(), |_| label("a", path));
    let mut text = format!("--- {old_name}\n+++ {}\n", label("b", path)).into_bytes();
    let (old, new) = (lines(old.unwrap_or_default()), lines(new));
    for group in hunks.chunk_by(|above, below| below.old.start - above.old.end <= 2 * CONTEXT_LINES)
    {
        write_group(&mut text, group, &old, &new);
    }
    text
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

fn label(side: &str, path: &str) -> String {
    let needs_escape = |c: char| c.is_ascii_control() || matches!(c, '"' | '\\');
    let escaped = |c: char| {
        if needs_escape(c) {
            format!("\\{:03o}", u32::from(c))
        } else {
            c.to_string()
        }
    };
    if path.contains(needs_escape) {
        format!(
            "\"{side}/{}\"",
            path.chars().map(escaped).collect::<String>()
        )
    } else if path.contains(' ') {
        format!("{side}/{path}\t")
    } else {
        format!("{side}/{path}")
    }
}

fn write_group(text: &mut Vec<u8>, group: &[Hunk], old: &[&[u8]], new: &[&[u8]]) {
    let (first, last) = (&group[0], &group[group.len() - 1]);
    let above = CONTEXT_LINES.min(first.old.start - 1);
    let below = CONTEXT_LINES.min(old.len() as u32 + 1 - last.old.end);
    let extent = |start: u32, end: u32| {
        let count = end + below + above - start;
        format!("{},{count}", start - above - u32::from(count == 0))
    };
    let (was, is) = (
        extent(first.old.start, last.old.end),
        extent(first.new.start, last.new.end),
    );
    text.extend(format!("@@ -{was} +{is} @@\n").bytes());
    let mut write = |mark: u8, lines: &[&[u8]], numbers: Range<u32>| {
        for line in numbers.map(|number| lines[number as usize - 1]) {
            text.push(mark);
            text.extend(line);
            if !line.ends_with(b"\n") {
                text.extend(b"\n\\ No newline at end of file\n");
            }
        }
    };
    let mut done = first.old.start - above;
    for hunk in group {
        write(b' ', old, done..hunk.old.start);
        write(b'-', old, hunk.old.clone());
        write(b'+', new, hunk.new.clone());
        done = hunk.old.end;
    }
    write(b' ', old, done..done + below);
}
