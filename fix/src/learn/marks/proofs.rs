//! What `exact` rests on: an example that ran, or the unchanged text of all that old code uses.

use std::collections::BTreeSet;

use prequel_kernel::Kernel;

use super::doubted;
use super::sorts::clash;
use crate::actions::Action;
use crate::code::signature::Signature;
use crate::code::tokens;
use crate::code::uses::globals;
use crate::learn::lesson::Lesson;
use crate::migration::{Api, Safety, Way};

/// Each line has an API, a tab and the id of a way that ran in an example, and printed the same on
/// both kernels.
const PROVED: &str = include_str!("../../../recipes/proved.txt");

pub fn of_recipe(lesson: &Lesson, way: Way) -> Way {
    let own = format!("{}\t{}", lesson.api, way.id());
    match PROVED.lines().any(|line| line == own) {
        true => way,
        false => at_best_likely(way),
    }
}

/// An unfolded wrapper calls what it always called. Carried code was also written for how its
/// helpers worked inside, so it is proved only if their definitions are the same too.
pub fn of_definition(lesson: &Lesson, way: Way) -> Way {
    let (code, is_carried) = match &way.action {
        Action::Carry(carry) => (carry.code.clone(), true),
        Action::Rename(rename) => (rename.to.clone(), false),
        Action::Rewrite(rules) => (
            rules.iter().map(|it| it.write.clone() + ";").collect(),
            false,
        ),
        _ => return way,
    };
    let used = globals(&tokens::of(code.as_bytes())).into_iter();
    let mut used: BTreeSet<Api> = used.map(|(_, api)| api).collect();
    used.retain(|api| api != lesson.api && api.is_in(lesson.old) && api.is_in(lesson.new));
    if let Some(reason) = used.iter().find_map(|api| changed_meaning(lesson, api)) {
        return doubted(way, reason);
    }
    match is_carried && !used.iter().all(|api| is_unchanged(lesson, api)) {
        true => at_best_likely(way),
        false => way,
    }
}

fn at_best_likely(way: Way) -> Way {
    Way {
        safety: way.safety.max(Safety::Likely),
        ..way
    }
}

fn changed_meaning(lesson: &Lesson, api: &Api) -> Option<String> {
    let (was, now) = Signature::of(api, lesson.old).zip(Signature::of(api, lesson.new))?;
    let mut pairs = was.parameters.iter().zip(&now.parameters);
    let found = pairs.find_map(|(was, now)| clash(was, now, lesson.new))?;
    Some(format!(
        "The old code calls `{api}`, whose parameter changed: {}",
        found.sentence
    ))
}

/// A function whose body cannot be read is not known to be unchanged.
fn is_unchanged(lesson: &Lesson, api: &Api) -> bool {
    let texts = |kernel: &Kernel| -> BTreeSet<String> {
        let all = kernel.definitions(api.name()).into_iter();
        all.map(|own| tokens::one_line(own.text.as_bytes()))
            .collect()
    };
    let old = texts(lesson.old);
    let is_hidden = old.is_empty() && Signature::of(api, lesson.old).is_some();
    !is_hidden && old == texts(lesson.new) && !api.has_changed(lesson.old, lesson.new)
}
