//! Tries a rule on the examples, and compares the result with what their authors wrote.

use prequel_syntax::Tree;
use prequel_syntax::types::local_declaration;

use super::finishing::has_same_type;
use super::lesson::{Example, Lesson, cite};
use super::rehearsal;
use super::sighting::Sighting;
use crate::actions::Action;
use crate::code::function::passed_to;
use crate::code::{tokens, uses};
use crate::migration::{Support, Way};
use crate::pattern::rule::{Compiled, Match};
use crate::pattern::term::{Shape, Term};
use crate::pattern::{Bindings, Pattern, Piece, fill};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The rule does not match here.
    Silent,
    Agrees,
    /// The author did the same, and also changed an operand for reasons of their own.
    Neutral,
    Differs,
}

pub fn verdict(lesson: &Lesson, rule: &Compiled, sighting: &Sighting) -> Verdict {
    let Some(found) = rule.at(sighting.name(), &sighting.clause) else {
        return Verdict::Silent;
    };
    let (main, source) = (&found.terms[0], &lesson.examples[sighting.example].before);
    let is_written =
        main.shape == Shape::Member && uses::is_written(sighting.before.node(main.node));
    if is_written && rule.rule.write.ends_with(')') {
        return Verdict::Silent;
    }
    if !suits_place(lesson, rule, main, sighting) {
        return Verdict::Silent;
    }
    let dropped = rule.rule.dropped_holes();
    let mut lost = dropped
        .iter()
        .filter_map(|hole| found.bindings.get(hole))
        .flatten();
    if lost.any(|value| !is_mere_owner(value, main) && sighting.uses_elsewhere(value)) {
        return Verdict::Differs;
    }
    let mut verdict = Verdict::Agrees;
    for (position, ((_, write), term)) in
        rule.rule.edits().into_iter().zip(&found.terms).enumerate()
    {
        let is_gone = match position {
            0 => sighting.partner.is_none(),
            _ => sighting.others.iter().any(|(old, new)| {
                new.is_none() && old.as_ref().is_some_and(|old| old.range == term.range)
            }),
        };
        let statements: Vec<&str> = write
            .split(';')
            .filter(|code| !code.trim().is_empty())
            .collect();
        let exact = counterpart(sighting, term).filter(|_| position == 0 && statements.len() == 1);
        let places: Vec<&Term> = exact.map_or_else(
            || {
                sighting
                    .partner
                    .iter()
                    .chain(sighting.added())
                    .flat_map(Term::all)
                    .collect()
            },
            // The author may also have begun to use the call's result.
            |exact| match &exact.kids[..] {
                [_, _, value]
                    if exact.is_assignment() && value.callee() == Some(lesson.api.name()) =>
                {
                    vec![exact, value]
                }
                _ => vec![exact],
            },
        );
        for code in &statements {
            // A mere hole is found anywhere, so it counts only in the very place.
            let is_telling = exact.is_some() || !tokens::is_name(code.trim());
            match compare(code, &found, source, &sighting.after, &places).filter(|_| is_telling) {
                Some(Verdict::Neutral) => verdict = Verdict::Neutral,
                Some(_) => {}
                None => return Verdict::Differs,
            }
        }
        if statements.is_empty() && !is_gone {
            return Verdict::Differs;
        }
    }
    verdict
}

/// A member of another type can simply take this one's place only as an argument, since the
/// function may have changed with it.
fn suits_place(lesson: &Lesson, rule: &Compiled, main: &Term, sighting: &Sighting) -> bool {
    let other = rule
        .rule
        .write
        .strip_prefix("$a->")
        .filter(|other| tokens::is_name(other));
    let Some(other) =
        other.filter(|_| main.shape == Shape::Member && lesson.api.container().is_some())
    else {
        return true;
    };
    has_same_type(lesson, other)
        || passed_to(sighting.before.node(main.node)).is_some()
            && counterpart(sighting, main).is_some()
}

/// The object whose member is no longer set is naturally still in use.
fn is_mere_owner(value: &Term, main: &Term) -> bool {
    main.is_assignment() && main.kids[0].contains(value)
}

/// What stands in the partner where this term stood, if all around it is as it was.
fn counterpart<'s>(sighting: &'s Sighting, term: &Term) -> Option<&'s Term> {
    let (depth, mut after) = sighting.parting()?;
    let path = sighting.path();
    let own = path
        .iter()
        .position(|own| own.node == term.node && own.is_implied == term.is_implied)?;
    if own + 1 < depth {
        let partner = sighting.partner.as_ref()?;
        after = partner.path_to(after.range.start).get(own)?;
    }
    (own < depth).then_some(after)
}

fn compare(
    code: &str,
    found: &Match,
    source: &[u8],
    after: &Tree,
    places: &[&Term],
) -> Option<Verdict> {
    let value = |hole: &str| match found.bindings.get(hole) {
        Some(terms) => Some(terms.iter().map(|term| Piece::of(term, source)).collect()),
        None => Some(vec![Piece::parse(hole)?]),
    };
    let filled = Pattern::parse(&tokens::string(&fill(code, value)?)).ok()?;
    let none = Bindings::new();
    let last_designator = |place: &&Term| {
        let mut place = (*place).clone();
        if place.shape == Shape::Initializer && filled.term.shape == Shape::Initializer {
            place
                .kids
                .drain(..place.kids.len().saturating_sub(filled.term.kids.len()));
        }
        place
    };
    let is_like = |place: &&&Term| place.shape == filled.term.shape || filled.term.kids.is_empty();
    let places: Vec<Term> = places.iter().filter(is_like).map(last_designator).collect();
    // A hole that is filled from the driver's variables does not explain a constant.
    let is_variable = |value: &Term| {
        value.all().iter().any(|word| {
            word.shape == Shape::Word
                && !word.is_literal()
                && local_declaration(after.node(word.node)).is_some()
        })
    };
    if places
        .iter()
        .filter_map(|place| filled.matches(place, &none))
        .any(|filling| filling.values().flatten().all(is_variable))
    {
        return Some(Verdict::Agrees);
    }
    let open = Pattern::parse(code)
        .ok()
        .filter(|open| !open.term.kids.is_empty())?;
    let is_unrelated = |(hole, theirs): (&String, &Vec<Term>)| {
        let (Some([ours]), [theirs]) = (found.bindings.get(hole).map(Vec::as_slice), &theirs[..])
        else {
            return hole.starts_with("$$") || theirs.iter().all(is_variable);
        };
        let is_other_operand = found
            .bindings
            .values()
            .flatten()
            .any(|other| other.is_same(theirs));
        ours.is_same(theirs)
            || !(theirs.contains(ours)
                || ours.contains(theirs)
                || is_other_operand
                || ours.is_literal() && theirs.is_literal())
    };
    let mut readings = places.iter().filter_map(|place| open.matches(place, &none));
    readings
        .any(|theirs| theirs.iter().all(is_unrelated))
        .then_some(Verdict::Neutral)
}

/// The verdict of the first rule that matches.
fn verdict_of_all(lesson: &Lesson, rules: &[Compiled], sighting: &Sighting) -> Verdict {
    let mut verdicts = rules.iter().map(|rule| verdict(lesson, rule, sighting));
    verdicts
        .find(|verdict| *verdict != Verdict::Silent)
        .unwrap_or(Verdict::Silent)
}

/// Counts the uses at which a way does what the author did. Every way is measured alike, whether it
/// was learnt, proven or written as a recipe.
pub fn support<'l>(lesson: &'l Lesson, action: &Action) -> Option<(Support, Vec<&'l Sighting>)> {
    let verdicts: Vec<Verdict> = match action {
        Action::Rewrite(rules) => {
            let rules: Vec<Compiled> = rules
                .iter()
                .filter_map(|rule| rule.compile().ok())
                .collect();
            // Authors who stopped using a name that stays had other reasons.
            let stays = rules
                .iter()
                .any(|own| tokens::mentions(own.rule.write.as_bytes(), lesson.api.name()))
                && !lesson.is_gone();
            let has_left = |own: &Sighting| {
                stays
                    && own
                        .partner
                        .as_ref()
                        .is_none_or(|after| !after.key.contains(lesson.api.name()))
            };
            let judge = |own: &Sighting| {
                if has_left(own) {
                    Verdict::Silent
                } else {
                    verdict_of_all(lesson, &rules, own)
                }
            };
            lesson.sightings.iter().map(judge).collect()
        }
        Action::Rename(rename) => {
            let agrees = |own: &Sighting| own.renamed().as_ref() == Some(&rename.to);
            lesson
                .sightings
                .iter()
                .map(|own| {
                    if agrees(own) {
                        Verdict::Agrees
                    } else {
                        Verdict::Differs
                    }
                })
                .collect()
        }
        _ => return None,
    };
    let agreeing = lesson
        .sightings
        .iter()
        .zip(&verdicts)
        .filter(|(_, verdict)| **verdict == Verdict::Agrees);
    let agreeing: Vec<&Sighting> = agreeing.map(|(sighting, _)| sighting).collect();
    let sites = agreeing.len()
        + verdicts
            .iter()
            .filter(|verdict| **verdict == Verdict::Differs)
            .count();
    (sites > 0).then_some((
        Support {
            agreeing: agreeing.len(),
            sites,
        },
        agreeing,
    ))
}

/// Whether several authors changed the API's uses, and hardly any in this way.
pub fn is_contradicted(lesson: &Lesson, action: &Action) -> bool {
    support(lesson, action)
        .is_some_and(|(support, _)| 5 * support.agreeing < support.sites && support.sites > 1)
}

pub fn add_support(lesson: &Lesson, way: &mut Way) {
    let (sites, agreeing): (usize, Vec<&Example>) = match support(lesson, &way.action) {
        Some((support, agreeing)) => (
            support.sites,
            agreeing
                .iter()
                .map(|own| &lesson.examples[own.example])
                .collect(),
        ),
        None if matches!(
            way.action,
            Action::Match(_) | Action::Steps(_) | Action::Callback(_) | Action::Retype(_)
        ) =>
        {
            let verdicts = rehearsal::verdicts(lesson, &way.action);
            (
                verdicts.len(),
                verdicts.iter().filter(|it| it.1).map(|it| it.0).collect(),
            )
        }
        None => return,
    };
    if !agreeing.is_empty() {
        way.support = Some(Support {
            agreeing: agreeing.len(),
            sites,
        });
        way.commits = cite(agreeing);
    }
}
