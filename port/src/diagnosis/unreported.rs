//! Finds the uses of an API whose behaviour a recipe says has changed, though they still compile.

use prequel_fix::{Draft, Migration, Task, Trouble, mentions, recipes};
use prequel_reduce::{Issue, Kind, Location};
use prequel_syntax::words;

use super::{Cause, Diagnoser, Diagnosis};

pub fn find(Diagnoser { driver, old, new }: Diagnoser) -> Vec<Diagnosis> {
    let versions = old.version().zip(new.version());
    let is_between = |since| versions.is_some_and(|(old, new)| old < since && since <= new);
    let mut paths = if driver.is_kernel_tree() {
        Vec::new()
    } else {
        driver.paths()
    };
    paths.retain(|path| path.ends_with(".c") || path.ends_with(".h"));
    let diagnosis = |migration: &Migration| {
        let name = migration.api.name();
        let uses = |path: &&str| -> Vec<Location> {
            let text = driver
                .text(path)
                .filter(|text| mentions(text, name))
                .unwrap_or_default();
            let found = words::read(&text, 0..text.len())
                .into_iter()
                .filter(|word| word.is(name));
            found
                .map(|word| prequel_check::location_in(path, &text, word.start))
                .collect()
        };
        let locations: Vec<Location> = paths.iter().flat_map(uses).collect();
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
        let is_fine = || matches!(Draft::new(driver.clone(), new).make(&task), Ok(Ok(None)));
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
        .filter_map(diagnosis)
        .collect()
}
