//! Whether an edit that suits the old kernel also suits the others on which the driver builds.
//!
//! `del_timer(t)` becomes `timer_delete(t)` with no guard if every such kernel has the new name,
//! and with a guard if one of them lacks it.

use std::collections::BTreeMap;

use super::{Draft, Task, Work};
use crate::code::source::Source;
use crate::code::tokens;
use crate::migration::Api;

pub fn suits_all(draft: &Draft, task: &Task, work: &Work) -> bool {
    let edited = (draft.files.iter().zip(&work.files)).filter(|(was, is)| was.text() != is.text());
    let mut apis = edited
        .flat_map(|(before, after)| added_names(before, after))
        .flat_map(|name| {
            [
                work.api.sibling(&name),
                Api::Tag(name.clone()),
                Api::Name(name),
            ]
        })
        .filter(|api| api.is_code() && api.is_in(task.old));
    // No header here shows what a kernel older than all of these has, so the dates must.
    let kernels = || std::iter::once(task.old).chain(task.kept);
    let oldest = kernels()
        .filter_map(|kernel| Some(kernel.version()?.release()))
        .min();
    let floor = task
        .floor
        .or(draft.habits.floor)
        .filter(|floor| Some(*floor) < oldest);
    let is_on_floor = floor.is_none_or(|floor| new_since(task).is_some_and(|since| since <= floor));
    apis.all(|api| is_on_floor && (task.kept.iter()).all(|it| !api.has_changed(task.old, it)))
}

fn new_since(_: &Task) -> Option<prequel_syntax::Version> {
    None
}

/// The names that the file has more often than before.
fn added_names(before: &Source, after: &Source) -> Vec<String> {
    let mut gains: BTreeMap<String, i64> = BTreeMap::new();
    for (source, step) in [(before, -1), (after, 1)] {
        for word in tokens::of(source.live()).iter().filter(|it| it.is_name()) {
            *gains.entry(word.string()).or_default() += step;
        }
    }
    gains.retain(|_, gain| *gain > 0);
    gains.into_keys().collect()
}
