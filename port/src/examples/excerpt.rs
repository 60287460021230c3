//! Picks the few lines of a change that show the fix.

use std::collections::BTreeSet;

use prequel_indexer::diff::{self, DiffHunk, LineKind};
use prequel_syntax::{ItemKind, declarations, items, lexer};

use super::Example;
use crate::Result;
use crate::context::Context;
use crate::report::Excerpt;
use crate::timeline::Event;

const CONTEXT_LINES: u32 = 2;
const MOST_SITES: usize = 3;
const MOST_HUNKS: usize = 5;
/// A longer hunk is cut down to the lines around those that matter.
const LONGEST_HUNK: usize = 24;
const KEPT_AROUND: usize = 4;

pub fn of_example(example: &Example, names: &[&str]) -> Excerpt {
    let sites = example.sites.iter().take(MOST_SITES);
    let mut wanted: BTreeSet<usize> = sites.flat_map(|site| site.hunks.iter().copied()).collect();
    let room = MOST_HUNKS.saturating_sub(wanted.len());
    wanted.extend(signatures_named_in(example, &wanted).into_iter().take(room));
    let is_wanted = |hunk: &diff::Hunk| wanted.iter().any(|&number| example.hunks[number] == *hunk);
    let shown = diff::display(
        &example.before,
        &example.after,
        &example.hunks,
        CONTEXT_LINES,
        is_wanted,
    );
    excerpt(&example.change.path, shown, names)
}

/// The hunks of the header in which the declaration changed.
pub fn of_event(context: &Context, event: &Event) -> Result<Option<Excerpt>> {
    let change = context.index.change(event.file_change)?;
    let repo = context.index.repo();
    let (before, after) = (
        repo.blob_or_empty(change.old_blob)?,
        repo.blob_or_empty(change.new_blob)?,
    );
    let hunks = diff::hunks(&before, &after);
    let near = |lines: &std::ops::Range<u32>, declared: &Option<prequel_indexer::Declared>| {
        // A declaration may run on for a few lines after its name.
        declared
            .as_ref()
            .is_some_and(|declared| lines.start <= declared.line + 3 && declared.line < lines.end)
    };
    let is_wanted =
        |hunk: &diff::Hunk| near(&hunk.old, &event.before) || near(&hunk.new, &event.after);
    let shown = diff::display(&before, &after, &hunks, CONTEXT_LINES, is_wanted);
    Ok((!shown.is_empty()).then(|| excerpt(&change.path, shown, &[&event.name])))
}

fn excerpt(path: &str, hunks: Vec<DiffHunk>, names: &[&str]) -> Excerpt {
    let hunks = hunks
        .into_iter()
        .flat_map(|hunk| shortened(hunk, names))
        .take(MOST_HUNKS);
    Excerpt {
        path: path.to_owned(),
        hunks: hunks.collect(),
    }
}

/// A changed initialiser names a callback, whose own new signature is part of the fix.
fn signatures_named_in(example: &Example, wanted: &BTreeSet<usize>) -> Vec<usize> {
    let after = &example.after;
    let new_code = wanted
        .iter()
        .map(|&number| &after[example.hunks[number].new_bytes.clone()]);
    let named: Vec<&[u8]> = new_code.flat_map(lexer::identifiers).collect();
    let functions = items::split(after)
        .into_iter()
        .filter(|item| item.kind == ItemKind::Function);
    let lines: Vec<u32> = functions
        .flat_map(|item| declarations::of_item(after, &item))
        .filter(|function| named.contains(&function.name.as_bytes()))
        .map(|function| function.line)
        .collect();
    let holds_one = |number: &usize| {
        lines
            .iter()
            .any(|line| example.hunks[*number].new.contains(line))
    };
    (0..example.hunks.len()).filter(holds_one).collect()
}

fn shortened(hunk: DiffHunk, names: &[&str]) -> Vec<DiffHunk> {
    if hunk.lines.len() <= LONGEST_HUNK {
        return vec![hunk];
    }
    let matters = |position: &usize| {
        let line = &hunk.lines[*position];
        line.kind != LineKind::Context && names.iter().any(|name| line.text.contains(name))
    };
    let centres: Vec<usize> = (0..hunk.lines.len()).filter(matters).collect();
    let is_kept = |position: usize| match centres.is_empty() {
        true => position < LONGEST_HUNK,
        false => centres
            .iter()
            .any(|centre| centre.abs_diff(position) <= KEPT_AROUND),
    };
    let mut pieces: Vec<DiffHunk> = Vec::new();
    let (mut old_start, mut new_start) = (hunk.old_start, hunk.new_start);
    for (position, line) in hunk.lines.iter().enumerate() {
        if is_kept(position) {
            if position == 0 || !is_kept(position - 1) {
                pieces.push(DiffHunk {
                    old_start,
                    new_start,
                    heading: hunk.heading.clone(),
                    lines: Vec::new(),
                });
            }
            pieces
                .last_mut()
                .expect("a piece was begun")
                .lines
                .push(line.clone());
        }
        old_start += u32::from(line.kind != LineKind::Added);
        new_start += u32::from(line.kind != LineKind::Removed);
    }
    pieces
}
