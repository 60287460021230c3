//! A file's live `#include` lines, and where another belongs.

use std::ops::Range;

use prequel_syntax::{ItemKind, conditionals};

use super::edit::{self, Edit};
use super::source::Source;
use super::tokens;

pub struct Include {
    pub path: String,
    pub is_system: bool,
    /// The whole directive.
    pub bytes: Range<usize>,
    /// How many conditionals it is in.
    pub depth: usize,
}

pub fn of(source: &Source) -> Vec<Include> {
    let conditionals = conditionals::of(source.text());
    let read = |bytes: Range<usize>| {
        let written = tokens::of(&source.live()[bytes.clone()]).get(1)?.string();
        let branches = conditionals
            .iter()
            .flat_map(|conditional| &conditional.branches);
        Some(Include {
            path: written.trim_matches(['<', '>', '"']).to_owned(),
            is_system: written.starts_with('<'),
            depth: branches
                .filter(|branch| branch.body.contains(&bytes.start))
                .count(),
            bytes,
        })
    };
    let items = source
        .items()
        .iter()
        .filter(|item| item.kind == ItemKind::Include);
    items.filter_map(|item| read(item.range.clone())).collect()
}

/// Includes a header above `first_use`: among those of its folder, and in order if they are sorted.
/// `written` has its brackets or quotes. `None` if the file includes it there already.
pub fn insertion(source: &Source, written: &str, first_use: usize) -> Option<Edit> {
    let header = written.trim_matches(['<', '>', '"']);
    let mut above = of(source);
    above.retain(|include| include.bytes.start < first_use);
    let conditionals = conditionals::of(source.text());
    let branches = || {
        conditionals
            .iter()
            .flat_map(|conditional| &conditional.branches)
    };
    // A line in a branch that ends before the use would not be read by every kernel.
    let guard_depth = usize::from(source.path.ends_with(".h"));
    above.retain(|include| {
        let mut around = branches().filter(|branch| branch.body.contains(&include.bytes.start));
        around.all(|branch| branch.body.contains(&first_use))
    });
    if above.iter().any(|include| include.path == header) {
        return None;
    }
    let outermost = above
        .iter()
        .map(|include| include.depth.max(guard_depth))
        .min();
    above.retain(|include| Some(include.depth) <= outermost);
    let line = format!("#include {written}\n");
    let Some(neighbour) = neighbour(&above, header, written.starts_with('<')) else {
        let first = first_place(source, first_use);
        return Some(Edit::insert(first, format!("{line}\n")));
    };
    Some(Edit::insert(
        edit::line_end(source.live(), neighbour.bytes.end),
        line,
    ))
}

fn neighbour<'i>(above: &'i [Include], header: &str, is_system: bool) -> Option<&'i Include> {
    let last_system = above.iter().rfind(|include| include.is_system);
    if !is_system {
        return above.last();
    }
    let folder = |path: &str| path.split_once('/').map(|(folder, _)| folder.to_owned());
    let is_kin = |include: &&Include| include.is_system && folder(&include.path) == folder(header);
    let kin: Vec<&Include> = above.iter().filter(is_kin).collect();
    // A file's first include is often special, and out of order.
    let is_sorted = kin.iter().skip(1).is_sorted_by_key(|include| &include.path);
    let earlier = kin.iter().rfind(|include| include.path.as_str() < header);
    let in_order = earlier.or(kin.first()).filter(|_| is_sorted);
    in_order
        .or(kin.last())
        .copied()
        .or(last_system)
        .or(above.last())
}

/// The first line of code, which in a header is below its include guard.
fn first_place(source: &Source, first_use: usize) -> usize {
    let text = source.text();
    let words: Vec<_> = prequel_syntax::words::each(text).take(5).collect();
    let start = match &words[..] {
        [test, name, define, same, next, ..]
            if test.text.ends_with(b"ifndef")
                && define.text.ends_with(b"define")
                && name.text == same.text =>
        {
            edit::line_end(text, same.end()).max(edit::line_start(text, next.start))
        }
        [first, ..] => first.start,
        [] => 0,
    };
    start.min(edit::line_start(text, first_use.min(text.len())).max(start.min(3)))
}
