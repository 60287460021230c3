//! Chooses among the rules that the examples propose.
//!
//! An author's *choice* is the name that they put in the API's place. A rule must explain most uses
//! that made its choice. Choices then compete: one that nearly all made is agreed, and one that only
//! leads is favoured.
//!
//! ```diff
//! - strlcpy(to, from, size);  /* in 40 of 42 examples */
//! + strscpy(to, from, size);
//! ```

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::choices::{choice, leads};
use super::finishing::{finished, has_same_type};
use super::lesson::{Lesson, Offers, Rank, by_frequency};
use super::replay::{Verdict, verdict};
use super::sighting::Sighting;
use super::similar::likeness;
use super::validity::{can_stand_for, is_private, is_sound};
use super::{caution, context, generalise};
use crate::actions::Action;
use crate::actions::rename::Rename;
use crate::code::signature::Signature;
use crate::code::tokens;
use crate::migration::{Api, Safety, Way};
use crate::pattern::rule::Rule;
use crate::pattern::term::Shape;
use crate::pattern::{Pattern, holes_in};

/// Only the rules that the most uses propose are replayed.
const MOST_CANDIDATES: usize = 48;
/// Only this many uses propose rules. All are replayed.
const MOST_PROPOSERS: usize = 96;
/// The share of the uses that made its choice which a rule must explain.
const PRECISE: f64 = 0.7;
/// The share of all uses that makes a choice agreed.
pub const AGREED: f64 = 0.75;
/// A name this much like the old one needs less support.
pub const ALIKE: f64 = 0.4;
/// So many files must use a private name before a driver may.
pub const PRIVATE_FILES: usize = 3;

/// A rule with its verdict on each sighting.
struct Candidate {
    rule: Rule,
    verdicts: Vec<Verdict>,
    choice: Option<String>,
}

impl Candidate {
    fn agreeing<'l>(&self, lesson: &'l Lesson) -> Vec<&'l Sighting> {
        self.those(Verdict::Agrees)
            .map(|at| &lesson.sightings[at])
            .collect()
    }

    fn those(&self, wanted: Verdict) -> impl Iterator<Item = usize> {
        (0..self.verdicts.len()).filter(move |&at| self.verdicts[at] == wanted)
    }
}

pub fn ways(lesson: &Lesson) -> Offers {
    // Where a flag became a member, a rule for its own clause alone would only drop it.
    let flag_move =
        super::flag_members::ways(lesson).is_some() || super::member_flags::way(lesson).is_some();
    if matches!(lesson.api, Api::Tag(_)) || flag_move {
        return Vec::new();
    }
    let is_api = |name: &str, is_member: bool| match is_member {
        true => lesson.api.container().is_some(),
        false => Api::named(name).is_in(lesson.new),
    };
    let choices: Vec<Option<String>> = lesson
        .sightings
        .iter()
        .map(|own| choice(own, &is_api))
        .collect();
    let candidates = candidates(lesson, &choices);
    let accepted = accepted(&candidates, &choices);
    // The uses of a member take different forms, such as reads and writes. Each has its own choice.
    if lesson.api.container().is_some() {
        return for_member(lesson, &accepted);
    }
    let informative = |own: &&Option<String>| {
        own.as_deref() != Some("") || accepted.iter().any(|rule| rule.choice == **own)
    };
    let counts = by_frequency(choices.iter().filter(informative));
    let all: usize = counts.iter().map(|(_, count)| count).sum();
    let mut offers = Offers::new();
    for (place, (name, count)) in counts.iter().enumerate() {
        let rules: Vec<&Candidate> = accepted
            .iter()
            .copied()
            .filter(|rule| rule.choice == **name)
            .collect();
        let Some(mut way) = way_of(lesson, &rules) else {
            continue;
        };
        let next = counts.get(1).map_or(0, |(_, count)| *count);
        // A name that stays is adapted, whatever other authors moved on to.
        let stays = name.as_deref() == Some(lesson.api.name());
        let rank = if stays || *count as f64 >= AGREED * all as f64 {
            Rank::Agreed
        } else {
            Rank::Favoured
        };
        let is_leading = place == 0
            && name
                .as_ref()
                .is_some_and(|name| leads(lesson.api, name, *count, next, all));
        way.by_choice |= rank != Rank::Agreed && !is_leading;
        if !stays
            && !lesson.is_gone()
            && counts
                .iter()
                .any(|(name, _)| name.as_deref() == Some(lesson.api.name()))
        {
            way.by_choice = true;
        }
        offers.push((rank, way));
    }
    context::tell_apart(lesson, &choices, &mut offers);
    offers
}

fn for_member(lesson: &Lesson, accepted: &[&Candidate]) -> Offers {
    let share = |rule: &Candidate| {
        let earlier = accepted
            .iter()
            .take_while(|other| !std::ptr::eq(**other, rule));
        let is_left = |at: &usize| {
            earlier.clone().all(|other| {
                other.rule.find == rule.rule.find || other.verdicts[*at] != Verdict::Agrees
            })
        };
        let agreeing = rule.those(Verdict::Agrees).count();
        agreeing as f64 / (agreeing + rule.those(Verdict::Differs).filter(is_left).count()) as f64
    };
    let least = |rule: &Candidate| if rule.rule.write.is_empty() { 0.6 } else { 0.5 };
    let (main, rest): (Vec<&Candidate>, Vec<&Candidate>) =
        accepted.iter().partition(|rule| share(rule) > least(rule));
    let rank = if main.iter().all(|rule| share(rule) >= AGREED) {
        Rank::Agreed
    } else {
        Rank::Favoured
    };
    let others = rest
        .into_iter()
        .take(2)
        .filter_map(|rule| way_of(lesson, &[rule]));
    let others = others.map(|way| {
        (
            Rank::Favoured,
            Way {
                by_choice: true,
                ..way
            },
        )
    });
    let doubted = |way: Way| match rank {
        Rank::Favoured if way.safety == Safety::Likely => {
            way.to_review("Many of the examples changed this member in another way.")
        }
        _ => way,
    };
    way_of(lesson, &main)
        .map(|way| (rank, doubted(way)))
        .into_iter()
        .chain(others)
        .collect()
}

fn candidates(lesson: &Lesson, choices: &[Option<String>]) -> Vec<Candidate> {
    let step = lesson.sightings.len().div_ceil(MOST_PROPOSERS).max(1);
    let proposed: Vec<Vec<Rule>> = lesson
        .sightings
        .par_iter()
        .step_by(step)
        .map(|own| generalise::rules(lesson, own))
        .collect();
    let mut rules = by_frequency(
        proposed
            .into_iter()
            .flatten()
            .map(|rule| with_rest(lesson, rule)),
    );
    rules.truncate(4 * MOST_CANDIDATES);
    rules.retain(|(rule, _)| {
        is_sound(rule, lesson) && !(lesson.is_backport && rule.write.is_empty())
    });
    let replayed = rules
        .into_par_iter()
        .take(MOST_CANDIDATES)
        .filter_map(|(rule, _)| {
            let compiled = rule.compile().ok()?;
            let verdicts: Vec<Verdict> = lesson
                .sightings
                .iter()
                .map(|own| verdict(lesson, &compiled, own))
                .collect();
            let agreeing = (0..verdicts.len()).filter(|&at| verdicts[at] == Verdict::Agrees);
            let choice = by_frequency(agreeing.map(|at| &choices[at]))
                .first()?
                .0
                .clone();
            Some(Candidate {
                rule,
                verdicts,
                choice,
            })
            .filter(|own| has_enough_authors(lesson, own))
        });
    replayed.collect()
}

/// A call that takes any number of arguments passes its last ones on as they are.
fn with_rest(lesson: &Lesson, mut rule: Rule) -> Rule {
    let fixed = match prequel_kernel::signature::macro_parameters(lesson.api, lesson.old) {
        Some(names) => names.iter().position(|name| name.ends_with("...")),
        None => Signature::of(lesson.api, lesson.old)
            .filter(|own| own.variadic)
            .map(|own| own.parameters.len()),
    };
    let holes = holes_in(&rule.find);
    let Some(rest) = fixed.and_then(|fixed| holes.get(fixed..)) else {
        return rule;
    };
    let tail = format!("{})", rest.join(", "));
    let callee = Api::Name(rule.write.split('(').next().unwrap_or_default().to_owned());
    if prequel_kernel::signature::parameter_count(&callee, lesson.new).is_none()
        && rule.find.starts_with(&format!("{}(", lesson.api.name()))
        && rule.find.ends_with(&tail)
        && rule.write.ends_with(&tail)
    {
        for code in [&mut rule.find, &mut rule.write] {
            code.truncate(code.len() - tail.len());
            *code += if rest.is_empty() && !code.ends_with('(') {
                ", $$rest)"
            } else {
                "$$rest)"
            };
        }
    }
    rule
}

/// Accepts a new constant only if several files pass it. Drops any value only if the examples
/// dropped different ones, since the shorter call may stand for just one of them.
fn has_enough_authors(lesson: &Lesson, candidate: &Candidate) -> bool {
    let (rule, agreeing) = (&candidate.rule, candidate.agreeing(lesson));
    let files = agreeing
        .iter()
        .map(|own| own.example)
        .collect::<BTreeSet<_>>()
        .len();
    let (old, new) = (
        tokens::of(rule.find.as_bytes()),
        tokens::of(rule.write.as_bytes()),
    );
    let is_new =
        |word: &&prequel_syntax::words::Word<'_>| old.iter().all(|known| known.text != word.text);
    let is_value = |word: &prequel_syntax::words::Word<'_>| match word.kind {
        prequel_syntax::TokenKind::Number => !word.is("0"),
        prequel_syntax::TokenKind::String => !word.text.starts_with(b"\"$"),
        _ => {
            word.is_name()
                && !word.is("NULL")
                && !word.text.iter().any(u8::is_ascii_lowercase)
                && Some(word.string()) != candidate.choice
        }
    };
    let has_private = new.iter().filter(is_new).any(|word| {
        word.is_name()
            && is_private(&word.string(), lesson)
            && !prequel_syntax::Macros::builtin().is_attribute(word.text)
    });
    let is_member_private = has_private
        && (0..new.len()).any(|at| tokens::is_member(&new, at) && new[at].text.starts_with(b"__"));
    let varies = |hole: &String| {
        let compiled = rule.compile().ok();
        let values = agreeing.iter().filter_map(|own| {
            Some(
                compiled
                    .as_ref()?
                    .at(own.name(), &own.clause)?
                    .bindings
                    .get(hole)?
                    .first()?
                    .key
                    .clone(),
            )
        });
        let values: BTreeSet<String> = values.collect();
        match lesson.is_backport {
            true => values.len() > 1,
            false => {
                values.len() > 2
                    || values
                        .iter()
                        .any(|value| value.contains(char::is_lowercase))
            }
        }
    };
    // A constant that stands where the driver had a value of its own is only some authors' value.
    let may_bring_values = files > 1 && rule.dropped_holes().is_empty();
    (may_bring_values || !new.iter().filter(is_new).any(is_value))
        && (files >= PRIVATE_FILES || !has_private)
        && !is_member_private
        && (rule.write.is_empty() || rule.dropped_holes().iter().all(varies))
}

/// The rules that explain the uses of their own choice, the narrow ones first.
fn accepted<'c>(candidates: &'c [Candidate], choices: &[Option<String>]) -> Vec<&'c Candidate> {
    let mut taken: Vec<&Candidate> = Vec::new();
    loop {
        let is_open = |at: &usize| {
            taken
                .iter()
                .all(|rule| rule.verdicts[*at] != Verdict::Agrees)
        };
        let merit = |rule: &&'c Candidate| {
            let agreeing = rule.those(Verdict::Agrees).filter(is_open).count();
            let differing = rule
                .those(Verdict::Differs)
                .filter(is_open)
                .filter(|at| choices[*at] == rule.choice)
                .count();
            let is_precise =
                agreeing > 0 && agreeing as f64 >= PRECISE * (agreeing + differing) as f64;
            // Of two rules that explain the same, the one that asks less of the code is the more use.
            is_precise.then(|| {
                (
                    agreeing,
                    holes_in(&rule.rule.find).len(),
                    usize::MAX - rule.rule.find.len(),
                )
            })
        };
        let Some(best) = candidates
            .iter()
            .filter(|rule| merit(rule).is_some())
            .max_by_key(merit)
        else {
            break;
        };
        taken.push(best);
    }
    // A later rule that one author alone supports must not override an earlier one.
    let overrides = |rule: &Candidate| rule.those(Verdict::Agrees).count() > 1;
    let width = |rule: &Candidate| {
        (
            rule.rule.with.len(),
            tokens::of(rule.rule.find.as_bytes())
                .iter()
                .filter(|word| !word.text.starts_with(b"$"))
                .count(),
        )
    };
    let is_wider = |rule: &Candidate| {
        Pattern::parse(&rule.rule.find).is_ok_and(|own| own.term.shape == Shape::Binary)
    };
    taken.sort_by_key(|rule| std::cmp::Reverse((overrides(rule) || is_wider(rule), width(rule))));
    taken
}

fn way_of(lesson: &Lesson, rules: &[&Candidate]) -> Option<Way> {
    let main = rules
        .iter()
        .max_by_key(|rule| rule.those(Verdict::Agrees).count())?;
    let is_usual = 4 * main.those(Verdict::Agrees).count() >= main.verdicts.len()
        || lesson.api.container().is_none();
    let is_public = |name: &String| is_usual && can_stand_for(name, lesson);
    let name = main
        .choice
        .clone()
        .filter(|name| !name.is_empty() && name != lesson.api.name() && is_public(name));
    let renamed = name
        .as_ref()
        .filter(|name| rules.iter().all(|rule| is_rename(lesson, &rule.rule, name)));
    let action = match renamed {
        Some(to) if has_same_type(lesson, to) => Action::Rename(Rename { to: to.clone() }),
        // A callback with another signature is its own learner's business.
        Some(_)
            if lesson.api.container().is_some()
                && Signature::of(lesson.api, lesson.old).is_some() =>
        {
            return None;
        }
        _ => Action::Rewrite(
            rules
                .iter()
                .filter_map(|rule| with_caution(lesson, rule, main))
                .flat_map(|rule| super::optional_arguments::both_forms(lesson, rule))
                .flat_map(|rule| finished(lesson, &rule))
                .collect(),
        ),
    };
    let way = Way {
        replacement: name,
        ..Way::learnt(action)
    };
    Some(caution::of_examples(
        lesson,
        way,
        &main.rule,
        &main.agreeing(lesson),
    ))
}

/// A rule must not pass on the strength of the way's main rule. `None` if it is unsafe unasked.
fn with_caution(lesson: &Lesson, candidate: &Candidate, main: &Candidate) -> Option<Rule> {
    if std::ptr::eq(candidate, main) {
        let needless = caution::is_needless(lesson, &main.rule, &main.agreeing(lesson));
        return Some(Rule {
            needless,
            ..main.rule.clone()
        });
    }
    let is_alike = |name: &String| {
        likeness(lesson.api.name(), name) >= ALIKE
            || main
                .choice
                .as_ref()
                .is_some_and(|own| likeness(own, name) >= ALIKE)
    };
    let writes_other_name =
        candidate.choice != main.choice && !candidate.choice.as_ref().is_some_and(is_alike);
    caution::of_lesser_rule(
        lesson,
        &candidate.rule,
        &candidate.agreeing(lesson),
        writes_other_name,
    )
}

fn is_rename(lesson: &Lesson, rule: &Rule, to: &str) -> bool {
    let renamed = tokens::of(rule.find.as_bytes()).into_iter().map(|word| {
        if word.is(lesson.api.name()) {
            to.to_owned()
        } else {
            word.string()
        }
    });
    rule.with.is_empty()
        && renamed.eq(tokens::of(rule.write.as_bytes())
            .iter()
            .map(|word| word.string()))
        && lesson.api.sibling(to).is_in(lesson.new)
}
