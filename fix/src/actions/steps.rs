//! Makes the steps of a way in order, all or none. They share their holes.
//!
//! A step that uses the holes of earlier ones is made once for each set of values that those found,
//! and not at all if they found none. So with `.open = $f` as the first step, the second is made
//! for `first_open` and again for `second_open`:
//!
//! ```c
//! struct ops first = { .open = first_open }, second = { .open = second_open };
//! ```

use super::naming::FreshNames;
use super::shared::{self, Reach, Row};
use super::{Action, Made};
use crate::work::Work;

/// Two steps that each match many places multiply.
const MOST_ROWS: usize = 10_000;

pub fn make(steps: &[Action], work: &mut Work) -> Made {
    let has_match = steps.iter().any(|step| matches!(step, Action::Match(_)));
    let must_go = has_match && work.api.is_code() && work.api.is_lost(work.old, work.new);
    if must_go && work.spots().is_empty() {
        return Ok(());
    }
    let (mut rows, mut declared) = (vec![Row::new()], Vec::new());
    let (mut api, mut fresh, mut suits_old) = (work.api, FreshNames::default(), true);
    for step in steps {
        if let Action::About(other) = step {
            api = other;
            continue;
        }
        let mut needed = shared::holes_of(step);
        needed.retain(|hole| declared.contains(hole));
        rows = for_each_row(rows, &needed, work, |row, work| {
            work.wants.suits_old = false;
            let found = work.about(api, |work| make_one(step, row, &mut fresh, work))?;
            suits_old &= work.wants.suits_old;
            Ok(found)
        })?;
        declared.extend(declared_by(step));
    }
    let left = work.spots().into_iter().next();
    if let Some(spot) = left.filter(|_| must_go && work.wants.carried.is_none()) {
        return Err(format!("No rule fits the use at {}.", work.place(spot)).into());
    }
    work.wants.suits_old = suits_old;
    // One definition cannot stand for the other steps on an old kernel.
    work.wants.alias = None;
    // SmPL for only some of the steps would pass for the whole change.
    work.wants.smpl.retain(|_| !has_match);
    Ok(())
}

/// Calls `make` once for each set of values that the rows give to these holes, and extends the rows
/// by what it finds.
fn for_each_row(
    rows: Vec<Row>,
    holes: &[String],
    work: &mut Work,
    mut make: impl FnMut(&Row, &mut Work) -> Made<Vec<Row>>,
) -> Made<Vec<Row>> {
    let (mut made, mut extended) = (Vec::<(Row, Vec<Row>)>::new(), Vec::new());
    for row in rows {
        let value = |hole: &String| Some((hole.clone(), row.get(hole)?.clone()));
        let Some(given) = holes.iter().map(value).collect::<Option<Row>>() else {
            extended.push(row);
            continue;
        };
        let is_same = |(earlier, _): &(Row, _)| {
            earlier.values().zip(given.values()).all(|(left, right)| {
                let is_same_place = match left.reach {
                    Reach::Here => left.mark == right.mark,
                    _ => work.spot(left.mark).file == work.spot(right.mark).file,
                };
                is_same_place && left.texts() == right.texts()
            })
        };
        let known = made.iter().position(is_same).unwrap_or(made.len());
        if known == made.len() {
            let found = make(&given, work)?;
            made.push((given, found));
        }
        let with = |found: &Row| row.clone().into_iter().chain(found.clone()).collect();
        extended.extend(made[known].1.iter().map(with));
        if extended.len() > MOST_ROWS {
            return Err(format!("The steps match in more than {MOST_ROWS} ways.").into());
        }
    }
    Ok(extended)
}

/// Gives the holes that the step binds, as one row for each match.
fn make_one(step: &Action, row: &Row, fresh: &mut FreshNames, work: &mut Work) -> Made<Vec<Row>> {
    match step {
        Action::Match(rule) => return rule.make(row, fresh, work),
        Action::Redeclare(rule) => rule.make(row, work)?,
        other => {
            if let Some((hole, _)) = row.iter().find(|(_, bound)| bound.name().is_none()) {
                let kind = other.kind();
                return Err(format!("`{hole}` is not a name, so `{kind}` cannot take it.").into());
            }
            shared::spelt_step(other, |hole| row.get(hole)?.name())?.make(work)?;
        }
    }
    Ok(vec![Row::new()])
}

fn declared_by(step: &Action) -> Vec<String> {
    let mut holes = match step {
        Action::Match(rule) => rule.bound_holes(),
        _ => Vec::new(),
    };
    holes.retain(|hole| !shared::is_private(hole));
    holes
}

/// Finds mistakes in a hand-written way when its file is read.
pub fn validate(steps: &[Action]) -> Result<(), String> {
    let mut declared: Vec<String> = Vec::new();
    for step in steps {
        let some_name = |hole: &str| declared.iter().any(|it| it == hole).then_some("name");
        match step {
            Action::Steps(_) => return Err("a step cannot have steps of its own".to_owned()),
            Action::Match(rule) => rule.validate(&declared)?,
            Action::Redeclare(rule) => rule.validate(&declared)?,
            other => {
                (shared::spelt_step(other, some_name)?.act()).map_or(Ok(()), |it| it.validate())?
            }
        }
        declared.extend(declared_by(step));
    }
    Ok(())
}
