//! A flag that became a member: authors took it out of `x->flags`, and set `x->name` beside it.
//!
//! ```diff
//! - dev->features = F_SG | F_LOCKLESS;
//! + dev->features = F_SG; dev->lockless = true;
//! ```

use super::lesson::{Lesson, by_frequency};
use super::sighting::Sighting;
use crate::actions::Action;
use crate::actions::matching::{Count, Match, Patterns};
use crate::migration::{Api, Way};
use crate::pattern::rule::{Linked, Rule};
use crate::pattern::term::{Shape, Term};

/// What may follow the flag in a chain of `|`.
const RESTS: [&str; 4] = ["", " | $b", " | $b | $c", " | $b | $c | $d"];

#[derive(PartialEq)]
struct Move {
    flags: String,
    member: String,
    value: String,
}

pub fn ways(lesson: &Lesson) -> Option<[Way; 2]> {
    if !lesson.is_gone() || !super::flags::is_flag(lesson) {
        return None;
    }
    let moves = lesson.sightings.iter().map(|own| moves_in(lesson, own));
    let moves: Vec<Vec<(Move, bool)>> = moves.collect();
    let all = || moves.iter().flatten();
    let (found, count) = by_frequency(all().map(|(own, _)| own))
        .into_iter()
        .find(|(own, _)| all().filter(|it| it.0 == **own && it.1).count() > 1)?;
    let direct = Action::Rewrite(rules(lesson.api.name(), found));
    let named = through_a_name(lesson.api.name(), found, direct.clone());
    let way = |action| Way::learnt(action).replaced_by(&found.member);
    (2 * count >= lesson.sightings.len()).then(|| [way(direct), way(named)])
}

/// The members that an author began to set, each with whether it can only stand for this flag.
fn moves_in(lesson: &Lesson, sighting: &Sighting) -> Vec<(Move, bool)> {
    let (name, clause) = (lesson.api.name(), &sighting.clause);
    let target = clause.kids.first();
    let Some(target) = target.filter(|it| clause.is_assignment() && it.shape == Shape::Member)
    else {
        return Vec::new();
    };
    let is_other_lost = |word: &&Term| {
        let api = Api::Name(word.key.clone());
        word.shape == Shape::Word
            && word.key != name
            && api.is_in(lesson.old)
            && !api.is_in(lesson.new)
    };
    let is_alone = !clause.all().iter().any(is_other_lost);
    let read = |set: &Term| {
        let (place, value) = (&set.kids[0], &set.kids[2]);
        let is_beside = place.shape == Shape::Member && place.kids[0].is_same(&target.kids[0]);
        if !is_beside || !matches!(&*value.key, "true" | "1") {
            return None;
        }
        let member = &place.kids[1].key;
        let last_word = member.rsplit('_').next().unwrap_or_default();
        let is_telling = name.to_lowercase().contains(last_word)
            || is_alone && lesson.old.members_named(member).is_empty();
        let found = Move {
            flags: target.kids[1].key.clone(),
            member: member.clone(),
            value: value.key.clone(),
        };
        Some((found, is_telling))
    };
    let new = sighting.partner.iter().chain(sighting.added());
    new.filter(|it| it.operator() == Some("="))
        .filter_map(read)
        .collect()
}

/// The flag is in the value of a macro or a variable, which is then stored.
fn through_a_name(
    name: &str,
    Move {
        flags,
        member,
        value,
    }: &Move,
    others: Action,
) -> Action {
    let take = Match {
        inside: Some(Patterns::One("$set".to_owned())),
        write: Some("$_rest".to_owned()),
        ..Match::new(format!("$_rest | {name}"), Count::Each)
    };
    let stores = ["=", "|="].map(|operator| format!("$_x->{flags} {operator} $set;"));
    let store = Match {
        find: Patterns::Several(stores.into()),
        append: Some(format!("$_x->{member} = {value};")),
        ..Match::default()
    };
    Action::Steps(vec![take.into(), store.into(), others])
}

fn rules(name: &str, found: &Move) -> Vec<Rule> {
    let Move {
        flags,
        member,
        value,
    } = found;
    let set = format!("$x->{member} = {value};");
    let unset = if value == "true" { "false" } else { "0" };
    let mut rules = vec![
        Rule::new(format!("$x->{flags} |= {name};"), &set),
        Rule::new(
            format!("$x->{flags} &= ~{name};"),
            format!("$x->{member} = {unset};"),
        ),
        Rule::new(format!("$x->{flags} & {name}"), format!("$x->{member}")),
        Rule::new(
            format!("$x->{flags} = {name};"),
            format!("$x->{flags} = 0; {set}"),
        ),
    ];
    for operator in ["=", "|="] {
        let with = vec![Linked {
            find: format!("$x->{flags} {operator} $set;"),
            write: format!("$x->{flags} {operator} $set; {set}"),
        }];
        let gathered = [
            Rule::new(format!("$set |= {name};"), ""),
            Rule::new(format!("$set = $a | {name};"), "$set = $a;"),
        ];
        rules.extend(gathered.map(|rule| Rule {
            with: with.clone(),
            ..rule
        }));
        rules.extend(RESTS.map(|rest| {
            Rule::new(
                format!("$x->{flags} {operator} $a | {name}{rest};"),
                format!("$x->{flags} {operator} $a{rest}; {set}"),
            )
        }));
    }
    rules
}
