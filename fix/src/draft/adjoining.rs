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
    while let Some(joined) = join_one(original, source) {
        *source = joined;
    }
}

fn join_one(original: &[u8], source: &Source) -> Option<Source> {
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
    let (first, second) = ours.iter().find_map(|first| {
        let next = ours.iter().find(|it| it.range().start >= first.end.end)?;
        follows(first, next).then_some((first, next))
    })?;
    let between = first.end.end..second.range().start;
    let mut out = Writer::default();
    out.copy(source, 0..first.range().start);
    for (at, (above, below)) in first.branches.iter().zip(&second.branches).enumerate() {
        out.copy(source, above.directive.start..above.body.end);
        match at {
            0 => out.copy(source, between.clone()),
            _ => out.hidden(&text[between.clone()]),
        }
        out.copy(source, below.body.clone());
    }
    out.copy(source, second.end.start..text.len());
    Some(out.finish(&source.path))
}
