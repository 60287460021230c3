//! Reasons to doubt a way that would compile. Each asks for a review, or leaves the way to the
//! user's choice.

use std::collections::BTreeSet;

use prequel_syntax::lexer;

use super::lesson::{Example, Lesson, by_frequency};
use super::renames::PLAINLY_ALIKE;
use super::sighting::{Pair, Sighting};
use super::similar::is_opposite;
use super::similar::likeness;
use super::voting::{AGREED, ALIKE, PRIVATE_FILES};
use crate::actions::Action;
use crate::code::{tokens, uses};
use crate::migration::{Api, Basis, Safety, Support, Way};
use crate::pattern::clause::is_condition;
use crate::pattern::rule::Rule;

/// A name that this share of the deleting authors brought in may be what took over the work.
const SUSPECT: f64 = 0.5;
/// Where fewer authors than this only deleted, the others had something to keep.
const SURE_DELETION: f64 = 0.85;

/// Applies what the examples that agree with a way's main rule show besides.
pub fn of_examples(lesson: &Lesson, way: Way, main: &Rule, agreeing: &[&Sighting]) -> Way {
    let files: BTreeSet<usize> = agreeing.iter().map(|own| own.example).collect();
    let is_deletion = main.write.is_empty();
    let beside = companion(lesson, main, agreeing);
    if let Some(other) = beside.filter(|_| files.len() >= PRIVATE_FILES || is_deletion) {
        let is_sure = files.len() >= PRIVATE_FILES || lesson.api.container().is_none();
        return way.doubted(is_deletion && is_sure, also(&other));
    }
    if let Some((other, share)) = is_deletion
        .then(|| heir(lesson, &files, |_| true))
        .flatten()
    {
        return way.doubted(share >= AGREED, also(&other));
    }
    if let Some(other) = (!is_deletion)
        .then(|| needed_beside(lesson, main, &files))
        .flatten()
    {
        return way.to_review(also(&other));
    }
    let retested = agreeing.iter().filter(|own| tests_result_anew(own)).count();
    if !is_deletion && 2 * retested > agreeing.len() {
        return way.to_review(
            "The examples also change how they test the result, and this edit does not.",
        );
    }
    let opposite = (way.replacement.clone()).filter(|name| is_opposite(lesson.api.name(), name));
    if let Some(name) = opposite.filter(|_| matches!(way.action, Action::Rename(_))) {
        return way.doubted(
            true,
            format!("`{name}` may mean the opposite of `{}`.", lesson.api.name()),
        );
    }
    if let Some(other) = (way.replacement.as_ref()).and_then(|name| other_half(lesson, name)) {
        let old = lesson.api.name();
        return way.to_review(format!(
            "`{old}` may have been split, and this edit does nothing with `{other}`."
        ));
    }
    if moves_a_constant(lesson, main, agreeing) {
        let check = "The examples store the value that this edit drops somewhere else.";
        return way.doubted(true, check);
    }
    // Members are short, and two unrelated ones often share a word such as `lock`.
    let least = if lesson.api.container().is_some() {
        PLAINLY_ALIKE
    } else {
        ALIKE
    };
    let is_alike = |name: &String| likeness(lesson.api.name(), name) >= least;
    let is_plain = way.replacement.as_ref().is_some_and(is_alike) && main.types.is_empty();
    if files.len() == 1 && lesson.is_gone() && !is_plain {
        return way.to_review(only_one_shows(lesson, agreeing[0]));
    }
    let name = lesson.api.name();
    if !lesson.is_gone()
        && lesson.api.container().is_none()
        && !tokens::mentions(main.write.as_bytes(), name)
    {
        let check = format!("`{name}` is still there, and the edit stops using it.");
        return way.doubted(is_deletion, check);
    }
    way
}

/// A second new member whose name, as the chosen one's does, has all the words of the lost member's.
fn other_half(lesson: &Lesson, chosen: &str) -> Option<String> {
    let is_part = |name: &str| {
        let mut words = lesson.api.name().split('_');
        words.all(|word| name.split('_').any(|own| own == word))
            && !lesson.api.sibling(name).is_in(lesson.old)
    };
    let container = lesson.api.container().filter(|_| is_part(chosen))?;
    let members = lesson.new.members(container).into_iter();
    let mut names = members.map(|found| found.declaration.name);
    names.find(|name| name != chosen && is_part(name))
}

/// As [`of_examples`], for another rule of the same way. `None` if it is unsafe unasked.
pub fn of_lesser_rule(
    lesson: &Lesson,
    rule: &Rule,
    agreeing: &[&Sighting],
    writes_other_name: bool,
) -> Option<Rule> {
    let files: BTreeSet<usize> = agreeing.iter().map(|own| own.example).collect();
    let check = match rule
        .write
        .is_empty()
        .then(|| heir(lesson, &files, |_| true))
        .flatten()
    {
        Some((_, share)) if share >= AGREED => return None,
        Some((other, _)) => Some(also(&other)),
        None => {
            (files.len() == 1 && writes_other_name).then(|| only_one_shows(lesson, agreeing[0]))
        }
    };
    Some(Rule {
        check,
        ..rule.clone()
    })
}

/// Whether nearly all authors deleted this callback's entry together with their function.
pub fn is_needless(lesson: &Lesson, rule: &Rule, agreeing: &[&Sighting]) -> bool {
    let function_went = |own: &&&Sighting| {
        let (example, given) = (&lesson.examples[own.example], uses::value_given(own.name()));
        given.map(tokens::show).is_some_and(|name| {
            tokens::occurrences(&example.before, &name).count() > 1
                && !tokens::mentions(&example.after, &name)
        })
    };
    let files: BTreeSet<usize> = agreeing
        .iter()
        .filter(function_went)
        .map(|it| it.example)
        .collect();
    let went = agreeing.iter().filter(function_went).count();
    rule.write.is_empty()
        && files.len() >= PRIVATE_FILES
        && went as f64 >= SURE_DELETION * lesson.sightings.len() as f64
        && heir(lesson, &files, |_| true).is_none()
}

fn also(other: &str) -> String {
    format!("The examples also bring in `{other}`, which this edit does not.")
}

/// Whether most authors wrote a constant that the rule drops somewhere else in their file, as in
/// the table that the call is given.
fn moves_a_constant(lesson: &Lesson, rule: &Rule, agreeing: &[&Sighting]) -> bool {
    let (Ok(compiled), dropped) = (rule.compile(), rule.dropped_holes()) else {
        return false;
    };
    let moves = |own: &&&Sighting| {
        let example = &lesson.examples[own.example];
        let found = compiled.at(own.name(), &own.clause);
        let values = found
            .iter()
            .flat_map(|found| dropped.iter().filter_map(|hole| found.bindings.get(hole)));
        values.flatten().any(|value| {
            let is_constant = tokens::is_name(&value.key)
                && !value.is_literal()
                && !value.key.contains(char::is_lowercase);
            let times_set = |text: &[u8]| {
                let uses = tokens::occurrences(text, &value.key);
                uses.filter(|&at| text[..at].trim_ascii_end().ends_with(b"="))
                    .count()
            };
            is_constant && times_set(&example.after) > times_set(&example.before)
        })
    };
    2 * agreeing.iter().filter(moves).count() > agreeing.len()
}

/// As [`moves_a_constant`], for a way that was not learnt from the examples.
pub fn loses_a_constant(lesson: &Lesson, way: &Way) -> bool {
    let all: Vec<&Sighting> = lesson.sightings.iter().collect();
    matches!(&way.action, Action::Rewrite(rules) if rules.iter().any(|rule| moves_a_constant(lesson, rule, &all)))
}

fn only_one_shows(lesson: &Lesson, sighting: &Sighting) -> String {
    let path = &lesson.examples[sighting.example].path;
    format!("Only {path} shows this change. See that it suits your driver.")
}

/// A way that most authors did not take is no likely one, unless something sets its drivers apart.
pub fn of_support(way: Way) -> Way {
    let deletes = matches!(&way.action, Action::Rewrite(rules) if rules.iter().all(|rule| rule.write.is_empty()));
    let least = if deletes { SURE_DELETION } else { 0.5 };
    let is_inferred = matches!(way.basis, Basis::Examples | Basis::Declarations);
    match way.support {
        Some(Support { agreeing, sites })
            if is_inferred
                && way.safety == Safety::Likely
                && way.when.is_empty()
                && (agreeing as f64) < least * sites as f64 =>
        {
            way.to_review(format!(
                "Only {agreeing} of the {sites} uses in the examples were changed in this way."
            ))
        }
        _ => way,
    }
}

/// What to check if most authors who took up a callback's new member also began to set another.
pub fn of_new_member(lesson: &Lesson, examples: &[&Example]) -> Option<String> {
    let gained = |example: &&Example| {
        let lost = only_in(&example.before, &example.after);
        let mut new = only_in(&example.after, &example.before);
        // A member that is like a lost one is that one's own renaming.
        new.retain(|name| {
            let is_renaming = |old: &String| {
                likeness(old, name) >= ALIKE && lesson.api.sibling(old).is_in(lesson.old)
            };
            lesson.api.sibling(name).is_in(lesson.new) && !lost.iter().any(is_renaming)
        });
        new
    };
    let (name, count) = by_frequency(examples.iter().flat_map(gained))
        .into_iter()
        .next()?;
    (count > 1 && count as f64 >= SUSPECT * examples.len() as f64).then(|| also(&name))
}

/// The identifiers of one text that the other lacks.
fn only_in(own: &[u8], other: &[u8]) -> Vec<String> {
    let names = |text| lexer::identifiers(text).collect::<BTreeSet<&[u8]>>();
    names(own)
        .difference(&names(other))
        .map(|name| tokens::string(name))
        .collect()
}

/// The name that most of these files gained anywhere, with their share. Work that left one
/// function, such as a setter's, often turns up in another or in a table.
fn heir(
    lesson: &Lesson,
    files: &BTreeSet<usize>,
    is_candidate: impl Fn(&str) -> bool,
) -> Option<(String, f64)> {
    if files.len() < 2 {
        return None;
    }
    let gained = |&at: &usize| -> Vec<String> {
        let example = &lesson.examples[at];
        let mut new = only_in(&example.after, &example.before);
        new.retain(|name| name.contains('_'));
        new
    };
    let homes = lesson.api.declarations(lesson.old);
    let is_kin = |name: &String| {
        let is_neighbour = |api: &Api| {
            let mut found = api.declarations(lesson.new).into_iter();
            found.any(|own| homes.iter().any(|home| home.path == own.path))
        };
        [
            lesson.api.sibling(name),
            Api::Name(name.clone()),
            Api::Tag(name.clone()),
        ]
        .iter()
        .any(is_neighbour)
    };
    let mut all: Vec<String> = files.iter().flat_map(gained).collect();
    all.sort_unstable();
    let shares =
        (all.chunk_by(String::eq)).map(|same| (&same[0], same.len() as f64 / files.len() as f64));
    shares
        .filter(|(name, share)| *share >= SUSPECT && is_candidate(name) && is_kin(name))
        .max_by(|left, right| left.1.total_cmp(&right.1))
        .map(|(name, share)| (name.clone(), share))
}

/// Whether the author changed a condition on the variable that takes the API's result.
fn tests_result_anew(sighting: &Sighting) -> bool {
    let clause = &sighting.clause;
    let is_result = clause.is_assignment() && clause.kids[2].callee().is_some();
    let retests = |(old, new): &Pair| {
        old.as_ref().zip(new.as_ref()).is_some_and(|(old, new)| {
            is_condition(sighting.before.node(old.node))
                && old.contains(&clause.kids[0])
                && new.contains(&clause.kids[0])
        })
    };
    is_result && sighting.others.iter().any(retests)
}

/// A newcomer to the API's header that nearly all these files gained, and that renames nothing.
fn needed_beside(lesson: &Lesson, rule: &Rule, files: &BTreeSet<usize>) -> Option<String> {
    let is_candidate = |name: &str| {
        let is_written = |(_, write): &(&str, &str)| tokens::mentions(write.as_bytes(), name);
        let api = Api::named(name);
        !rule.edits().iter().any(is_written) && api.is_in(lesson.new) && !api.is_in(lesson.old)
    };
    let (name, share) = heir(lesson, files, is_candidate)?;
    let renames = |&at: &usize| {
        let Example { before, after, .. } = &lesson.examples[at];
        let mut lost = only_in(before, after).into_iter();
        lost.any(|old| old != lesson.api.name() && likeness(&old, &name) >= PLAINLY_ALIKE)
    };
    (share >= AGREED && files.len() >= PRIVATE_FILES && !files.iter().any(renames)).then_some(name)
}

/// A name that is new to the kernel, and that most authors brought into the same function.
fn companion(lesson: &Lesson, rule: &Rule, agreeing: &[&Sighting]) -> Option<String> {
    let gained = |sighting: &Sighting| -> BTreeSet<String> {
        let words = sighting
            .added()
            .flat_map(|clause| clause.all())
            .filter_map(|part| part.callee());
        let is_new = |name: &&str| {
            !tokens::mentions(sighting.before.root().text(), name)
                && rule
                    .edits()
                    .iter()
                    .all(|(_, write)| !tokens::mentions(write.as_bytes(), name))
        };
        let own = sighting.others.iter().filter(|(old, _)| {
            old.as_ref()
                .is_some_and(|old| old.key.contains(lesson.api.name()))
        });
        let replaces_same_api = |name: &&str| {
            own.clone()
                .any(|(_, new)| new.as_ref().is_some_and(|new| new.key.contains(*name)))
        };
        words
            .filter(is_new)
            .filter(|name| !replaces_same_api(name))
            .map(str::to_owned)
            .collect()
    };
    let counts = by_frequency(agreeing.iter().flat_map(|own| gained(own)));
    let mut common = counts
        .into_iter()
        .filter(|(_, count)| *count as f64 >= AGREED * agreeing.len() as f64);
    common
        .find(|(name, _)| Api::Name(name.clone()).is_in(lesson.new))
        .map(|(name, _)| name)
}
