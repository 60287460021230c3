//! Keeps both the old and the new code of a file, under conditionals.

use prequel_indexer::diff;

use super::lines::{Lines, touch};
use crate::code::{Code, DIRECTIVE_END};
use crate::edit::{self, Edit};
use crate::includes;

const VERSION_HEADER: &str = "linux/version.h";

/// When one fix applies.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Guard {
    pub condition: String,
    pub negation: String,
    /// Names the commit.
    pub comment: Option<String>,
}

/// `guards` has the old lines that each fix changed. A change with no guard suits both kernels.
pub fn guard_file(old: &[u8], new: &[u8], guards: &[(&Lines, &Guard)]) -> Vec<u8> {
    let (before, after) = (Code::new(old), Code::new(new));
    let newline = edit::line_ending(old);
    let text = |code: &Code<'_>, lines: &Lines| {
        let mut text =
            code.src[code.lines.offset(lines.start)..code.lines.offset(lines.end)].to_vec();
        if !text.is_empty() && !text.ends_with(b"\n") {
            text.extend(newline.bytes());
        }
        text
    };
    let edit = |(was, is): (Lines, Lines)| {
        let mut own: Vec<&Guard> = guards
            .iter()
            .filter(|(lines, _)| touch(lines, &was))
            .map(|(_, guard)| *guard)
            .collect();
        own.sort_by_key(|guard| (&guard.condition, &guard.comment));
        own.dedup();
        let bytes = before.lines.offset(was.start)..before.lines.offset(was.end);
        Edit::replace(
            bytes,
            both(&own, &text(&before, &was), &text(&after, &is), newline),
        )
    };
    let edits: Vec<Edit> = regions(&before, &after).into_iter().map(edit).collect();
    with_version_header(edit::apply(old, &edits).unwrap_or_else(|| new.to_vec()))
}

fn both(guards: &[&Guard], old: &[u8], new: &[u8], newline: &str) -> Vec<u8> {
    if guards.is_empty() {
        return new.to_vec();
    }
    let joined = |part: fn(&Guard) -> &str, operator: &str| {
        let mut parts: Vec<&str> = guards.iter().map(|guard| part(guard)).collect();
        parts.dedup();
        parts.join(operator)
    };
    // Blank lines around deleted code stay outside the conditional.
    let start = edit::line_start(old, old.len() - old.trim_ascii_start().len());
    let end = edit::line_end(old, old.trim_ascii_end().len()).max(start);
    let (above, old, below) = if new.is_empty() {
        (&old[..start], &old[start..end], &old[end..])
    } else {
        (&old[..0], old, &old[..0])
    };
    let mut text = above.to_vec();
    for comment in guards.iter().filter_map(|guard| guard.comment.as_deref()) {
        text.extend(
            format!(
                "/* {} */{newline}",
                comment.replace("*/", "* /").replace("/*", "/ *")
            )
            .bytes(),
        );
    }
    let condition = if new.is_empty() {
        joined(|guard| &guard.negation, " || ")
    } else {
        joined(|guard| &guard.condition, " && ")
    };
    text.extend(format!("#if {condition}{newline}").bytes());
    text.extend(new);
    if !new.is_empty() && !old.is_empty() {
        text.extend(format!("#else{newline}").bytes());
    }
    text.extend(old);
    text.extend(format!("#endif{newline}").bytes());
    text.extend(below);
    text
}

/// The changed lines, old and new, widened until a directive can stand at both ends.
fn regions(before: &Code<'_>, after: &Code<'_>) -> Vec<(Lines, Lines)> {
    let hunks = diff::hunks(before.src, after.src);
    let is_open =
        |old: u32, new: u32| admits_directive(before, old) && admits_directive(after, new);
    let mut regions: Vec<(Lines, Lines)> = Vec::new();
    let mut hunks = hunks.into_iter().peekable();
    while let Some(hunk) = hunks.next() {
        let (mut old, mut new) = (hunk.old, hunk.new);
        let floor = regions.last().map_or(1, |(last, _)| last.end);
        while !is_open(old.start, new.start) && old.start > floor {
            (old.start, new.start) = (old.start - 1, new.start - 1);
        }
        while !is_open(old.end, new.end) && before.lines.offset(old.end) < before.src.len() {
            (old.end, new.end) = match hunks.next_if(|next| next.old.start == old.end) {
                Some(next) => (next.old.end, next.new.end),
                None => (old.end + 1, new.end + 1),
            };
        }
        regions.push((old, new));
    }
    regions
}

/// Whether the line starts between statements, and outside comments, macros and parentheses.
fn admits_directive(code: &Code<'_>, line: u32) -> bool {
    let offset = code.lines.offset(line);
    let next = code.span_of(offset..offset).start;
    let previous = next.wrapping_sub(1);
    let gap_start = code
        .words
        .get(previous)
        .map_or(0, |word| word.bytes.end)
        .min(offset);
    let last = |mark: &[u8]| {
        code.src[gap_start..offset]
            .windows(2)
            .rposition(|pair| pair == mark)
    };
    let closer = (code.partner(next) < next).then(|| code.partner(next));
    let mut enclosing =
        std::iter::successors(closer.or(code.parent(next)), |&open| code.parent(open));
    let follows_statement = matches!(
        code.text(previous),
        "" | ";" | "{" | "}" | "," | ":" | DIRECTIVE_END
    ) || matches!(code.text(next), "{" | "}")
        || code.is_controlled(next)
        || code
            .item_at(next)
            .is_none_or(|item| item.range.start >= offset);
    follows_statement && last(b"/*") <= last(b"*/") && enclosing.all(|open| code.text(open) == "{")
}

fn with_version_header(text: Vec<u8>) -> Vec<u8> {
    let code = Code::new(&text);
    let Some(first_use) = code.find("LINUX_VERSION_CODE", code.all()).next() else {
        return text;
    };
    let mut above = includes::of_file(&code);
    above.retain(|include| include.at < first_use);
    if above.iter().any(|include| include.path == VERSION_HEADER) {
        return text;
    }
    let (edit, _) = includes::insertion(&code, &above, VERSION_HEADER);
    edit::apply(&text, &[edit]).unwrap_or(text)
}
