//! A member that is a flag in the other kernel, as in a backport of `flag_members`' change.
//!
//! ```c
//! dev->lockless = true;            /* was */
//! dev->features |= F_LOCKLESS;     /* now */
//! ```

use super::lesson::{Lesson, by_frequency};
use super::sighting::Sighting;
use crate::actions::Action;
use crate::migration::{Api, Way};
use crate::pattern::rule::{Linked, Rule};
use crate::pattern::term::{Shape, Term};

#[derive(PartialEq)]
struct Home {
    flags: String,
    flag: String,
}

pub fn way(lesson: &Lesson) -> Option<Way> {
    lesson.api.container().filter(|_| lesson.is_gone())?;
    let is_set = |own: &&Sighting| {
        let clause = &own.clause;
        clause.operator() == Some("=")
            && clause.kids[0].shape == Shape::Member
            && clause.kids[0].kids[1].key == lesson.api.name()
            && matches!(&*clause.kids[2].key, "true" | "1")
    };
    let settings: Vec<&Sighting> = lesson.sightings.iter().filter(is_set).collect();
    let homes = by_frequency(settings.iter().flat_map(|own| homes_in(lesson, own)));
    let (home, count) = homes.first()?;
    let is_telling = homes.get(1).is_none_or(|(_, next)| next < count);
    (is_telling && *count > 1 && 2 * count >= settings.len()).then(|| {
        let action = Action::Rewrite(rules(lesson.api.name(), home));
        Way::learnt(action).replaced_by(&home.flag)
    })
}

/// The new flags that an author put into another member of the same object.
fn homes_in(lesson: &Lesson, sighting: &Sighting) -> Vec<Home> {
    let object = &sighting.clause.kids[0].kids[0];
    let is_new_flag = |word: &&Term| {
        let api = Api::Name(word.key.clone());
        word.shape == Shape::Word
            && !word.key.contains(char::is_lowercase)
            && api.is_in(lesson.new)
            && !api.is_in(lesson.old)
    };
    let mut homes = Vec::new();
    for set in sighting.partner.iter().chain(sighting.added()) {
        if let (Some("=" | "|="), [place, _, value]) = (set.operator(), &set.kids[..])
            && place.shape == Shape::Member
            && place.kids[0].is_same(object)
            && lesson.api.sibling(&place.kids[1].key).is_in(lesson.old)
        {
            homes.extend(
                value
                    .all()
                    .into_iter()
                    .filter(is_new_flag)
                    .map(|word| Home {
                        flags: place.kids[1].key.clone(),
                        flag: word.key.clone(),
                    }),
            );
        }
    }
    // Of several flags that left together, the one with the member's own last word is its own.
    let last_word = lesson.api.name().rsplit('_').next().unwrap_or_default();
    let is_namesake = |home: &Home| home.flag.to_lowercase().contains(last_word);
    if homes.iter().any(is_namesake) {
        homes.retain(is_namesake);
    }
    homes
}

fn rules(member: &str, Home { flags, flag }: &Home) -> Vec<Rule> {
    let (old, new) = (format!("$x->{member}"), format!("$x->{flags}"));
    let mut rules = Vec::new();
    for truth in ["true", "1"] {
        let set = Rule::new(format!("{old} = {truth};"), format!("{new} |= {flag};"));
        // A plain assignment of the flags would wipe this one out.
        let with = vec![Linked {
            find: format!("{new} = $all;"),
            write: format!("{new} = $all | {flag};"),
        }];
        rules.extend([
            Rule {
                with,
                ..set.clone()
            },
            set,
        ]);
    }
    rules.extend(
        ["false", "0"].map(|no| Rule::new(format!("{old} = {no};"), format!("{new} &= ~{flag};"))),
    );
    rules.extend([
        Rule::new(
            format!("{old} = $on;"),
            format!("if ($on)\n\t{new} |= {flag};\nelse\n\t{new} &= ~{flag};"),
        ),
        Rule {
            in_condition: true,
            ..Rule::new(&old, format!("{new} & {flag}"))
        },
        Rule::new(&old, format!("!!({new} & {flag})")),
    ]);
    rules
}
