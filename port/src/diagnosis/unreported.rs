//! Finds the uses of an API whose behaviour a recipe says has changed, though they still compile.

use std::cell::LazyCell;

use prequel_fix::{Draft, Migration, Task, Trouble, recipes};
use prequel_reduce::{Issue, Kind};

use super::places::{LiveCode, may_mention};
use super::{Cause, Diagnoser, Diagnosis};

pub fn find(Diagnoser { driver, old, new }: Diagnoser) -> Vec<Diagnosis> {
    let versions = old.version().zip(new.version());
    let is_between = |since| versions.is_some_and(|(old, new)| old < since && since <= new);
    // Both take long, and most drivers use none of these APIs.
    let code = LazyCell::new(|| LiveCode::of(driver, new));
    let draft = LazyCell::new(|| Draft::new(driver.clone(), new));
    let diagnosis = |migration: &Migration| {
        let name = migration.api.name();
        let locations = may_mention(driver, &[name]).then(|| code.places_of(name))?;
        let reported: Vec<_> = (locations.iter())
            .map(|it| (it.file.clone(), it.line..it.line + 1))
            .collect();
        let task = Task {
            migration,
            old,
            new,
            kept: &[],
            reported: &reported,
            choice: None,
            rejected: &[],
            compat: None,
            floor: None,
        };
        // The driver may have been written for the new behaviour already.
        let is_fine = || matches!(Draft::clone(&draft).make(&task), Ok(Ok(None)));
        if locations.is_empty() || is_fine() {
            return None;
        }
        let summary = format!("{name} works differently now, which no compiler reports.");
        let cause = Cause {
            api: migration.api.clone(),
            trouble: migration.trouble,
        };
        let issue = Issue {
            locations,
            ..Issue::new(Kind::Other, name, summary)
        };
        Some(Diagnosis::new(issue, Some(cause)))
    };
    (recipes().iter())
        .filter(|it| it.trouble == Trouble::Unreported && it.since.is_some_and(is_between))
        .filter(|it| it.ways.is_empty() || it.ways.iter().any(|way| way.holds_for(old)))
        .filter_map(diagnosis)
        .collect()
}
