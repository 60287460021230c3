//! Learns a migration from two kernels and examples, with no driver in view.
//!
//! Each learner offers ways with a [`lesson::Rank`]. To add one, write its file and name it in [`LEARNERS`].

mod accessors;
mod breaks;
mod callbacks;
mod carrying;
mod caution;
mod choices;
mod clashes;
mod constants;
mod context;
mod conversions;
mod finishing;
mod flag_members;
mod flags;
mod generalise;
mod headers;
mod kbuild;
mod lesson;
mod lost_results;
mod marks;
mod member_flags;
mod members;
mod namespaces;
mod nesting;
mod optional_arguments;
mod outputs;
mod plain_data;
mod probes;
mod recipes;
mod refolding;
mod rehearsal;
mod renames;
mod replay;
mod reversal;
mod roots;
mod sighting;
mod signatures;
mod similar;
mod transfers;
mod unfolding;
mod validity;
mod voting;

pub use self::breaks::breaks_users;
pub use self::choices::successor;
pub use self::lesson::{Example, Study};
use self::lesson::{Lesson, Offers};
pub use self::recipes::unknown_names;
pub use self::roots::{is_opaque, root_of};
pub use self::similar::{brief, likeness};
use crate::migration::{Api, Migration, Trouble, Way};

type Learner = fn(&Lesson) -> Offers;

const LEARNERS: [(Trouble, Learner); 27] = [
    (Trouble::Changed, recipes::ways),
    (Trouble::Changed, reversal::ways),
    (Trouble::Changed, renames::ways),
    (Trouble::Changed, refolding::ways),
    (Trouble::Changed, unfolding::ways),
    (Trouble::Changed, callbacks::ways),
    (Trouble::Changed, outputs::ways),
    (Trouble::Changed, lost_results::ways),
    (Trouble::Changed, flags::ways),
    (Trouble::Changed, voting::ways),
    (Trouble::Changed, accessors::ways),
    (Trouble::Changed, carrying::ways),
    (Trouble::Changed, constants::ways),
    (Trouble::Changed, plain_data::ways),
    (Trouble::Changed, transfers::ways),
    (Trouble::Changed, signatures::ways),
    (Trouble::Changed, conversions::ways),
    (Trouble::Changed, nesting::ways),
    (Trouble::Changed, members::ways),
    (Trouble::Changed, nesting::flattened),
    (Trouble::Changed, headers::for_lost_header),
    (Trouble::Changed, kbuild::ways),
    (Trouble::Unreached, headers::for_unreached_name),
    (Trouble::Clash, clashes::ways),
    (Trouble::Namespace, namespaces::ways),
    (Trouble::Probed, probes::ways),
    (Trouble::Unreported, recipes::ways),
];

pub fn learn(study: &Study) -> Migration {
    let is_use_changed = study.trouble == Trouble::Changed;
    let lesson = Lesson {
        study,
        sightings: if is_use_changed {
            sighting::all(study.api, study.examples, study.old)
        } else {
            Vec::new()
        },
    };
    let learners = LEARNERS
        .iter()
        .filter(|(trouble, _)| *trouble == study.trouble);
    let mut offers = Offers::new();
    for (rank, way) in learners.flat_map(|(_, learner)| learner(&lesson)) {
        offers.extend(
            marks::judged(&lesson, way)
                .into_iter()
                .map(|way| (rank, way)),
        );
    }
    offers.sort_by_key(|(rank, way)| (way.by_choice, *rank));
    let mut migration = Migration::new(study.api.clone(), study.trouble);
    for (_, mut way) in offers {
        if migration.ways.iter().all(|known| {
            known.action != way.action
                || !known.when.is_empty() && way.when.is_empty() && !way.by_choice
        }) {
            if way.support.is_none() {
                replay::add_support(&lesson, &mut way);
            }
            migration.ways.push(caution::of_support(way));
        }
    }
    let text = |api: &Api, kernel| api.text(kernel);
    let is_open = |way: &&Way| !way.by_choice && way.when.is_empty();
    let is_split = migration.ways.iter().any(|way| !way.when.is_empty());
    let count = if lesson.is_gone() { usize::MAX } else { 1 };
    let by_ways = migration
        .ways
        .iter()
        .filter(is_open)
        .take(count)
        .find_map(|way| way.replacement.clone());
    migration.replacement =
        by_ways.or_else(|| choices::leading_name(&lesson).filter(|_| !is_split));
    let replacement = migration.replacement.as_deref();
    migration.was = text(study.api, study.old);
    migration.now = match lesson.is_gone() {
        true => replacement.and_then(|name| {
            text(&study.api.sibling(name), study.new).or_else(|| text(&Api::named(name), study.new))
        }),
        false => text(study.api, study.new),
    };
    migration.since = recipes::about(&lesson).find_map(|recipe| recipe.since);
    migration.symptoms = recipes::about(&lesson)
        .flat_map(|it| it.symptoms.clone())
        .collect();
    migration.observed = sighting::observed(&lesson);
    if migration.ways.iter().all(|way| way.by_choice) {
        migration.doubt = Some(doubt(&lesson, &migration));
    }
    migration
}

/// Says why nothing can be written, and claims no more than the evidence shows.
fn doubt(lesson: &Lesson, migration: &Migration) -> String {
    let (api, observed) = (lesson.api, &migration.observed);
    if let Some(check) = migration.ways.first().and_then(|way| way.check.as_ref()) {
        return format!("No fix is safe to make unasked. {check}");
    }
    match observed.len() {
        _ if lesson.trouble == Trouble::Namespace => namespaces::DOUBT.to_owned(),
        _ if lesson.trouble == Trouble::Unreported => {
            "No compiler checks this use. Compare the two declarations, and mend the code that relies on them.".to_owned()
        }
        _ if !api.is_in(lesson.old) && api.is_code() => {
            format!("The headers of {} do not declare `{api}`, so it is not known what became of it. If the driver is older than that, give an older --from.", lesson.old.name())
        }
        _ if api.is_code() && !api.has_changed(lesson.old, lesson.new) => format!(
            "Both kernels declare `{api}` alike, so the cause is in something that it depends on, or \
             the driver is older than {}.",
            lesson.old.name()
        ),
        0 => "No example shows the change, and the declarations alone do not tell what to write.".to_owned(),
        1 => "What the examples do depends on more than the use itself, so no rule follows from them.".to_owned(),
        _ => "The examples do not agree on one rule.".to_owned(),
    }
}
