//! Whether an edit that suits the old kernel also suits the others on which the driver builds.
//!
//! `del_timer(t)` becomes `timer_delete(t)` with no guard if every such kernel has the new name,
//! and with a guard if one of them lacks it.

use std::collections::BTreeMap;

use prequel_syntax::{Macros, Version, is_keyword, lexer};

use super::{Draft, Task, Work};
use crate::code::source::Source;
use crate::code::tokens;
use crate::facts;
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
        .filter(|api| api.is_code() && api.is_in(task.old))
        // Each kernel takes the attributes that the parser knows.
        .filter(|api| !Macros::builtin().is_attribute(api.name().as_bytes()));
    // No header here shows what a kernel older than all of these has, so the dates must.
    let kernels = || std::iter::once(task.old).chain(task.kept);
    let oldest = kernels()
        .filter_map(|kernel| Some(kernel.version()?.release()))
        .min();
    let floor = task
        .floor
        .or(draft.habits.floor)
        .filter(|floor| Some(*floor) < oldest);
    apis.all(|api| {
        floor.is_none_or(|floor| arrival(&api, task).is_some_and(|release| release <= floor))
            && (task.kept.iter()).all(|kernel| !api.has_changed(task.old, kernel))
    })
}

/// A release from which the API has been as it is in the old kernel.
fn arrival(api: &Api, task: &Task) -> Option<Version> {
    let migration = task.migration;
    let is_replacement = migration.replacement.as_deref() == Some(api.name());
    migration.new_since.filter(|_| is_replacement).or_else(|| {
        let releases = facts::steps(api).into_iter().map(|step| step.when.release);
        releases
            .filter(|release| Some(*release) <= task.old.version())
            .max()
    })
}

/// The names that the file has more often than before.
fn added_names(before: &Source, after: &Source) -> Vec<String> {
    let mut gains: BTreeMap<String, i64> = BTreeMap::new();
    for (source, step) in [(before, -1), (after, 1)] {
        for name in lexer::identifiers(source.live()).filter(|it| !is_keyword(it)) {
            *gains.entry(tokens::string(name)).or_default() += step;
        }
    }
    gains.retain(|_, gain| *gain > 0);
    gains.into_keys().collect()
}
