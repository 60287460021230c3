//! Joins guards that follow each other and test the same thing.
//!
//! ```c
//! #if NEW          #if NEW
//! a2();            a2();
//! #else            b2();
//! a();             #else
//! #endif     =>    a();
//! #if NEW          b();
//! b2();            #endif
//! #else
//! b();
//! #endif
//! ```

use std::ops::Range;

use prequel_syntax::LineIndex;
use prequel_syntax::conditionals::{self, Conditional};

use super::guarded::Writer;
use super::lines::LineMap;
use crate::code::source::Source;

/// Code between two guards goes into both branches, which must cost less than a guard's three lines.
const MOST_LINES_BETWEEN: usize = 2;

/// Only guards that are not in `original`, the user's own file, are touched.
pub fn join(original: &[u8], source: &mut Source) {
    while let Some(joined) = join_runs(original, source) {
        *source = joined;
    }
}

/// `None` if there is nothing to join. Guards within those that were joined wait for the next call.
fn join_runs(original: &[u8], source: &Source) -> Option<Source> {
    let text = source.text();
    let (index, map) = (LineIndex::new(text), LineMap::new(text, original));
    let is_added = |bytes: &Range<usize>| {
        map.changed()
            .any(|it| it.contains(&index.line(bytes.start)))
    };
    let mut ours = conditionals::of(text);
    ours.retain(|it| {
        let has_no_elif = it.branches.iter().skip(1).all(|it| it.condition.is_none());
        has_no_elif
            && it
                .branches
                .first()
                .is_some_and(|it| is_added(&it.directive))
    });
    let follows = |first: &Conditional, second: &Conditional| {
        let Some(between) = text.get(first.end.end..second.range().start) else {
            return false;
        };
        let lines = between.iter().filter(|&&byte| byte == b'\n').count();
        first.branches[0].condition == second.branches[0].condition
            && first.branches.len() == second.branches.len()
            && (lines == 0 || first.branches.len() == 2 && lines <= MOST_LINES_BETWEEN)
            && !between.contains(&b'#')
    };
    let (mut out, mut done) = (Writer::default(), 0);
    for (at, first) in ours.iter().enumerate() {
        let next = |last: &&Conditional| {
            let rest = &ours[at..];
            rest.get(rest.partition_point(|it| it.range().start < last.end.end))
                .filter(|next| follows(last, next))
        };
        if first.range().start < done || next(&first).is_none() {
            continue;
        }
        let run: Vec<&Conditional> = std::iter::successors(Some(first), next).collect();
        out.copy(source, done..first.range().start);
        for (number, branch) in first.branches.iter().enumerate() {
            out.copy(source, branch.directive.start..branch.body.end);
            for pair in run.windows(2) {
                let between = pair[0].end.end..pair[1].range().start;
                match number {
                    0 => out.copy(source, between),
                    _ => out.hidden(&text[between]),
                }
                out.copy(source, pair[1].branches[number].body.clone());
            }
        }
        done = run[run.len() - 1].end.start;
    }
    out.copy(source, done..text.len());
    (done > 0).then(|| out.finish(&source.path))
}
