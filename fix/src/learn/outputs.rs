//! A function that gave a status, and its object through a pointer, now returns the object.
//!
//! ```diff
//! - if (get_dev(n, &dev))
//! + if (!(dev = fetch_dev(n)))
//! ```

use std::collections::BTreeSet;

use super::lesson::{Lesson, Offers, Rank, by_frequency};
use super::renames::newcomers;
use crate::actions::Action;
use crate::code::signature::Signature;
use crate::code::{tokens, typing};
use crate::migration::{Api, Basis, Safety, Support, Way};
use crate::pattern::rule::Rule;
use crate::pattern::wrappers::definition;

pub fn ways(lesson: &Lesson) -> Offers {
    way(lesson).into_iter().collect()
}

fn way(lesson: &Lesson) -> Option<(Rank, Way)> {
    let name = lesson.api.name();
    let old = Signature::of(lesson.api, lesson.old).filter(|old| {
        lesson.api.container().is_none() && typing::is_integer(&old.returns, lesson.old)
    })?;
    let output = old.parameters.iter().rposition(|own| {
        own.ty
            .target()
            .is_some_and(|inner| inner.target().is_some())
    })?;
    let mut wanted = old.clone();
    wanted.returns = wanted.parameters.remove(output).ty.target()?.clone();
    let fits = |name: &String| {
        Signature::of(&Api::Name(name.clone()), lesson.new)
            .is_some_and(|own| own.has_types_of(&wanted, lesson.new))
    };
    let called = |own: &super::sighting::Sighting| -> BTreeSet<String> {
        let parts = own
            .partner
            .iter()
            .chain(own.added())
            .flat_map(|clause| clause.all());
        parts
            .filter_map(|part| part.callee().map(str::to_owned))
            .filter(fits)
            .collect()
    };
    let by_examples = by_frequency(lesson.sightings.iter().flat_map(called))
        .into_iter()
        .next();
    let was = lesson.api.home(lesson.old)?;
    let declared = newcomers(lesson.api, &was, lesson.old, lesson.new)
        .into_iter()
        .map(|own| own.name);
    let declared: Vec<String> = declared.chain([name.to_owned()]).filter(fits).collect();
    let new = by_examples
        .as_ref()
        .map(|(name, _)| name)
        .or(declared.first().filter(|_| declared.len() == 1))?;

    let users: Vec<_> = lesson
        .sightings
        .iter()
        .filter(|own| called(own).contains(new))
        .collect();
    let tests_error = |own: &&&super::sighting::Sighting| {
        own.partner
            .iter()
            .chain(own.added())
            .any(|clause| clause.key.contains("_ERR"))
    };
    let gives_error_pointer = match definition(new, lesson.new) {
        _ if !users.is_empty() => Some(2 * users.iter().filter(tests_error).count() > users.len()),
        Some(own) => Some(own.text.contains("ERR_PTR")),
        None => None,
    };
    let holes = |out: Option<&str>| {
        let all = (0..old.parameters.len()).filter_map(|at| {
            if at == output {
                out.map(str::to_owned)
            } else {
                Some(format!("$a{}", at + 1))
            }
        });
        all.collect::<Vec<_>>().join(", ")
    };
    let (find, assignment) = (
        format!("{name}({})", holes(Some("&$out"))),
        format!("$out = {new}({})", holes(None)),
    );
    let (failed, status) = match gives_error_pointer {
        Some(true) => (
            format!("IS_ERR({assignment})"),
            format!("PTR_ERR_OR_ZERO({assignment})"),
        ),
        _ => (
            format!("!({assignment})"),
            format!("({assignment}) ? 0 : -{}", usual_error(lesson)),
        ),
    };
    let mut rules = vec![
        Rule {
            in_condition: true,
            ..Rule::new(&find, failed)
        },
        Rule::new(&find, status),
    ];
    if gives_error_pointer != Some(true) {
        rules.insert(0, Rule::new(format!("{find};"), format!("{assignment};")));
    }
    let basis = if users.is_empty() {
        Basis::Declarations
    } else {
        Basis::Examples
    };
    let mut way = Way::new(basis, Safety::Likely, Action::Rewrite(rules)).replaced_by(new);
    way.support = (!users.is_empty()).then_some(Support {
        agreeing: users.len(),
        sites: lesson.sightings.len(),
    });
    way.commits = super::lesson::cite(users.iter().map(|own| &lesson.examples[own.example]));
    if gives_error_pointer.is_none() {
        way = way.to_review(format!(
            "The edit takes it that `{new}` fails with NULL, and not with an error pointer."
        ));
    }
    Some((
        if users.is_empty() {
            Rank::Declared
        } else {
            Rank::Agreed
        },
        way,
    ))
}

/// The error that the old function names last, which is its answer when the object is not there.
fn usual_error(lesson: &Lesson) -> String {
    let text = definition(lesson.api.name(), lesson.old)
        .map(|own| own.text)
        .unwrap_or_default();
    let words = tokens::of(text.as_bytes());
    let named = words
        .windows(2)
        .rfind(|pair| pair[0].is("-") && pair[1].text.starts_with(b"E"));
    named.map_or("ENODEV".to_owned(), |pair| pair[1].string())
}
