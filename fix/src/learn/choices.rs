//! The names that authors put in an API's place, and whether one of them leads.

use std::cell::RefCell;
use std::collections::BTreeMap;

use prequel_syntax::types::{NoDefinitions, local_declaration};

use super::lesson::{Example, Lesson, by_frequency};
use super::sighting::{self, Sighting};
use super::similar::likeness;
use super::validity::{can_stand_for, is_private};
use super::voting::ALIKE;
use crate::code::tokens;
use crate::migration::Api;
use crate::pattern::term::{Shape, Term};

const MOST_CONTENDERS: usize = 6;
/// A choice that leads must have this share, and twice that of the next.
const FAVOURED: f64 = 0.3;

/// What an author put in the API's place: a name, the API's own if it stays, or nothing.
pub fn choice(sighting: &Sighting, is_api: &dyn Fn(&str, bool) -> bool) -> Option<String> {
    let (_, after) = sighting.parting()?;
    let own = tokens::string(sighting.name().text());
    let old = sighting.clause.all();
    let words = after.all().into_iter().filter(|word| word.kids.is_empty());
    let words = words.map(|word| (word.key.rsplit(' ').next().unwrap_or_default(), word));
    let mut found: Vec<_> = words
        .filter(|(name, _)| tokens::is_name(name) && !matches!(*name, "NULL" | "true" | "false"))
        .collect();
    if found.iter().any(|(name, _)| *name == own)
        && after
            .callee()
            .is_none_or(|callee| callee == own || old.iter().any(|word| word.key == callee))
    {
        return Some(own);
    }
    let is_local = |word: &Term| {
        word.shape == Shape::Word && local_declaration(sighting.after.node(word.node)).is_some()
    };
    found.retain(|(_, word)| !old.iter().any(|known| known.key == word.key) && !is_local(word));
    let is_called = |name: &str| after.all().iter().any(|part| part.callee() == Some(name));
    let fit = |name: &str| {
        likeness(&own, name)
            + 0.5 * f64::from(is_called(name))
            + 0.2 * f64::from(after.callee() == Some(name))
    };
    found.sort_by(|left, right| fit(right.0).total_cmp(&fit(left.0)));
    // Each look-up may read history, so only the likeliest names are asked about.
    let best = found
        .into_iter()
        .take(3)
        .find(|(name, word)| is_api(name, word.shape == Shape::Mark));
    Some(best.map_or("", |(name, _)| name).to_owned())
}

/// The name that most examples put in the API's place, for a timeline. `is_api` tells the kernel's
/// names from a driver's own; its second argument is true for a member or a tag.
pub fn successor(
    api: &Api,
    examples: &[Example],
    is_api: &dyn Fn(&str, bool) -> bool,
) -> Option<String> {
    match api {
        Api::Header(_) => super::headers::favourite(examples, |_| true),
        _ => leader(api, &sighting::all(api, examples, &NoDefinitions), is_api),
    }
}

/// The public name of the new kernel that most authors chose in place of one that is gone.
pub fn leading_name(lesson: &Lesson) -> Option<String> {
    let is_api = |name: &str, is_member: bool| match is_member {
        true => lesson.api.sibling(name).is_in(lesson.new) && !matches!(lesson.api, Api::Name(_)),
        false => Api::named(name).is_in(lesson.new),
    };
    let is_believable = |name: &String| {
        !is_private(name, lesson)
            && can_stand_for(name, lesson)
            && (lesson.sightings.len() > 1 || likeness(lesson.api.name(), name) >= ALIKE)
    };
    leader(lesson.api, &lesson.sightings, &is_api)
        .filter(is_believable)
        .filter(|_| lesson.is_gone())
}

fn leader(
    api: &Api,
    sightings: &[Sighting],
    is_api: &dyn Fn(&str, bool) -> bool,
) -> Option<String> {
    // A name that few authors brought in cannot lead, so it is not worth a look-up.
    let wishes = by_frequency(sightings.iter().filter_map(|own| choice(own, &|_, _| true)));
    let known = RefCell::new(BTreeMap::new());
    let is_api = |name: &str, is_member: bool| {
        let is_contender = wishes
            .iter()
            .take(MOST_CONTENDERS)
            .any(|(wish, _)| wish == name)
            || sightings.len() <= MOST_CONTENDERS;
        is_contender
            && *known
                .borrow_mut()
                .entry((name.to_owned(), is_member))
                .or_insert_with(|| is_api(name, is_member))
    };
    let choices: Vec<Option<String>> = sightings.iter().map(|own| choice(own, &is_api)).collect();
    let counts = by_frequency(
        choices
            .iter()
            .flatten()
            .filter(|name| !name.is_empty() && *name != api.name()),
    );
    let (name, count) = counts.first()?;
    let next = counts.get(1).map_or(0, |(_, count)| *count);
    leads(api, name, *count, next, choices.len()).then(|| (*name).clone())
}

pub fn leads(api: &Api, name: &str, count: usize, next: usize, all: usize) -> bool {
    let is_alike = likeness(api.name(), name) >= ALIKE;
    let is_ahead = count >= 2 * next || is_alike && count > next;
    count as f64 >= FAVOURED * all as f64 && is_ahead && (count > 1 || all == 1 || is_alike)
}
