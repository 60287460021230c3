//! Replays a way of several steps. No one use shows what it does, so it is made in whole examples.
//!
//! It agrees with an author whose file gained each of the kernel's names that the edit brings in.

use std::collections::{BTreeMap, BTreeSet};

use prequel_syntax::lexer;
use rayon::prelude::*;

use super::lesson::{Example, Lesson};
use crate::actions::Action;
use crate::code::source::Source;
use crate::code::tokens;
use crate::migration::Api;
use crate::work::Work;

/// A whole file takes far longer than one use, so only the smallest are tried.
const MOST_REHEARSED: usize = 12;

/// Each example that the way fits, with whether it agrees.
pub fn verdicts<'l>(lesson: &'l Lesson, action: &Action) -> Vec<(&'l Example, bool)> {
    let mut examples: Vec<&Example> = lesson.examples.iter().collect();
    examples.sort_by_key(|example| example.before.len());
    examples.truncate(MOST_REHEARSED);
    let verdict = |example: &'l Example| Some((example, agrees(lesson, action, example)?));
    examples.into_par_iter().filter_map(verdict).collect()
}

fn agrees(lesson: &Lesson, action: &Action, example: &Example) -> Option<bool> {
    let files = vec![Source::whole(&example.path, &example.before)];
    let kernels = [lesson.old, lesson.new];
    let mut work = Work::new(
        lesson.api,
        kernels,
        false,
        files,
        BTreeMap::new(),
        vec![example.lines.clone()],
    );
    action.make(&mut work).ok()?;
    let ours = Some(work.files[0].text()).filter(|text| **text != *example.before)?;
    let names = |text| lexer::identifiers(text).collect::<BTreeSet<&[u8]>>();
    let (before, theirs) = (names(&example.before), names(&example.after));
    let is_kernels = |name: &[u8]| {
        let name = tokens::string(name);
        lesson.api.sibling(&name).is_in(lesson.new) || Api::Name(name).is_in(lesson.new)
    };
    let mut brought = names(ours)
        .into_iter()
        .filter(|it| !before.contains(it) && is_kernels(it));
    Some(brought.all(|name| theirs.contains(name)))
}
