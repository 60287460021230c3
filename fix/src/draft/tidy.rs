//! Finishes an edited file as its author would: a local that the edit left unused goes, lines that
//! continue a call stay aligned with its parenthesis, and a line that grew too long is broken.

use prequel_indexer::diff;
use prequel_syntax::words::{self, Word};
use prequel_syntax::{Field, ItemKind, Node, NodeKind, items};

use crate::code::edit::{self, Edit, width};
use crate::code::function::{Function, declared_name, uses_of_local};
use crate::code::source::Source;
use crate::code::tokens;

const NARROW: usize = 80;
const WIDE: usize = 100;
/// In bytes. A call that goes on for longer keeps its layout.
const LONGEST_CALL: usize = 2000;

pub fn tidy(before: &Source, after: &mut Source) {
    for step in [unused_locals, realigned, wrapped] {
        // Layout is a nicety, so edits that conflict are left out.
        _ = after.edit(&mut step(before, &after.clone()));
    }
}

fn unused_locals(before: &Source, after: &Source) -> Vec<Edit> {
    let hunks = diff::hunks(before.live(), after.live());
    let mut changed: Vec<_> = hunks
        .iter()
        .filter_map(|hunk| items::at(after.items(), hunk.new_bytes.start))
        .collect();
    changed.dedup();
    let mut edits = Vec::new();
    for item in changed
        .into_iter()
        .filter(|item| item.kind == ItemKind::Function)
    {
        let tree = after.parse(item);
        let Some(function) = tree.root().named_children().find_map(Function::of) else {
            continue;
        };
        let own_name = tokens::show(function.name);
        let times =
            |text: &[u8], name: &str| tokens::of(text).iter().filter(|word| word.is(name)).count();
        let old = before
            .trees_with(&own_name)
            .find(|tree| Function::named(tree, &own_name).is_some_and(|own| own.body.is_some()));
        for declaration in function
            .node
            .descendants()
            .filter(|node| node.kind() == NodeKind::Declaration)
        {
            let declarators: Vec<Node<'_>> = declaration.fields(Field::Declarator).collect();
            let ([declarator], Some(old)) = (&declarators[..], &old) else {
                continue;
            };
            let Some(name) =
                declared_name(*declarator).filter(|name| uses_of_local(*name).is_empty())
            else {
                continue;
            };
            let text = tokens::show(name);
            let is_pure = declarator
                .field(Field::Value)
                .is_none_or(|value| !tokens::has_effects(value.text()));
            // A macro, or a branch for another configuration, may still use it.
            let is_alone = times(&after.text()[item.range.clone()], &text) == 1;
            if is_pure && is_alone && times(old.root().text(), &text) > 1 {
                edits.push(edit::delete_lines(after.text(), declaration.range()));
            }
        }
    }
    edits
}

/// Each changed line with the line that it was, as the offsets at which they start.
fn changed_lines(before: &Source, after: &Source) -> Vec<(usize, usize)> {
    let (old, new) = (before.lines(), after.lines());
    let hunks = diff::hunks(before.live(), after.live()).into_iter();
    let pairs = hunks
        .filter(|hunk| hunk.old.len() == hunk.new.len())
        .flat_map(|hunk| hunk.old.zip(hunk.new));
    pairs
        .map(|(was, is)| (old.offset(was), new.offset(is)))
        .collect()
}

fn column(text: &[u8], offset: usize) -> usize {
    width(&text[edit::line_start(text, offset)..offset])
}

/// The words from a line to the end of its statement or so, and how many of them are on the line.
fn words_from(source: &Source, start: usize) -> (Vec<Word<'_>>, usize) {
    let (text, end) = (source.live(), edit::line_end(source.live(), start));
    let item = items::touching(source.items(), start..end)
        .last()
        .filter(|item| item.kind != ItemKind::Define);
    let all = item.map_or(Vec::new(), |item| {
        words::read(
            text,
            start.max(item.range.start)..item.range.end.min(end + LONGEST_CALL),
        )
    });
    let count = all.partition_point(|word| word.start < end);
    (all, count)
}

/// The innermost parenthesis that opens on the line and closes on a later one: its end, and the
/// start of the one that closes it.
fn unclosed(source: &Source, start: usize) -> Option<(usize, usize)> {
    let (all, count) = words_from(source, start);
    let open = (0..count).rfind(|&at| all[at].is("(") && words::group_end(&all, at) > count)?;
    Some((all[open].end(), all[words::group_end(&all, open) - 1].start))
}

fn realigned(before: &Source, after: &Source) -> Vec<Edit> {
    let text = after.text();
    let mut edits = Vec::new();
    for (was, is) in changed_lines(before, after) {
        let (Some((old_open, _)), Some((open, close))) =
            (unclosed(before, was), unclosed(after, is))
        else {
            continue;
        };
        let (from, to) = (column(before.text(), old_open), column(text, open));
        let starts = std::iter::successors(Some(edit::line_end(text, open)), |&start| {
            Some(edit::line_end(text, start))
        });
        for start in starts.take_while(|&start| start <= close && start < text.len() && from != to)
        {
            let indentation = edit::indentation(text, start);
            if width(indentation.as_bytes()) == from
                && !after.hides(start..edit::line_end(text, start))
            {
                edits.push(Edit::replace(
                    start..start + indentation.len(),
                    edit::padding(to, indentation.contains('\t')),
                ));
            }
        }
    }
    edits
}

fn wrapped(before: &Source, after: &Source) -> Vec<Edit> {
    let line = |source: &Source, start: usize| {
        width(&source.text()[start..edit::line_end(source.text(), start)])
    };
    let lines = before.text().split(|&byte| byte == b'\n');
    let is_wide = 50 * lines.clone().filter(|line| width(line) > NARROW).count() > lines.count();
    let (limit, text) = (if is_wide { WIDE } else { NARROW }, after.text());
    let wrap = |(was, is): (usize, usize)| {
        if line(after, is) <= limit || line(before, was) > limit {
            return None;
        }
        let (all, count) = words_from(after, is);
        (0..count.checked_sub(1)?).rev().find_map(|comma| {
            let gap = all[comma].end()..all[comma + 1].start;
            let is_possible = all[comma].is(",")
                && column(text, gap.start) <= limit
                && &text[gap.clone()] == b" ";
            let open = (0..comma).rfind(|&at| {
                is_possible && all[at].is("(") && words::group_end(&all, at) > comma
            })?;
            let close = words::group_end(&all, open) - 1;
            let indentation = match close >= count {
                true => edit::indentation(text, all[close].start),
                false => edit::padding(column(text, all[open].end()), text.contains(&b'\t')),
            };
            Some(Edit::replace(gap, format!("\n{indentation}")))
        })
    };
    changed_lines(before, after)
        .into_iter()
        .filter_map(wrap)
        .collect()
}
