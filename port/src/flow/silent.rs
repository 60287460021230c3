//! Causes that a compiler does not name: a build variable that Kbuild no longer reads, a test of a
//! macro that is gone, and a change of behaviour that a recipe knows.
//!
//! What it reports instead, if anything, is the damage that they do.

use std::collections::BTreeMap;
use std::sync::Arc;

use prequel_fix::{Api, Migration, Trouble, mentions, recipes};
use prequel_kernel::{Driver, lost_variables};
use prequel_reduce::{Issue, Kind, Location};
use prequel_syntax::{DeclarationKind, conditionals, declarations, lexer, words};

use super::job::location_at;
use super::pair::Pair;
use super::topic::Topic;

/// Beyond this many files, the folder is a kernel tree and not a driver.
const MOST_FILES: usize = 5_000;

pub fn issues(driver: &Driver, pair: &Pair) -> Vec<(Topic, Issue)> {
    let mut places: BTreeMap<Api, Vec<Location>> = BTreeMap::new();
    let mut note = |api: Api, path: &str, text: &[u8], offset: usize| {
        places
            .entry(api)
            .or_default()
            .push(location_at(path, text, offset));
    };
    let lost = lost_variables(&pair.old, &pair.new);
    let build_files = driver
        .build_files()
        .into_iter()
        .chain(["dkms.conf".to_owned()]);
    for (path, text) in build_files.filter_map(|path| Some((path.clone(), driver.text(&path)?))) {
        for (name, _) in lost.iter().filter(|(name, _)| mentions(&text, name)) {
            let offset = memchr::memmem::find(&text, name.as_bytes()).unwrap_or(0);
            note(Api::BuildVariable(name.clone()), &path, &text, offset);
        }
    }
    let mut paths = driver.paths();
    paths.retain(|path| path.ends_with(".c") || path.ends_with(".h"));
    let files: Vec<_> = paths
        .iter()
        .filter(|_| paths.len() <= MOST_FILES)
        .filter_map(|path| Some((path, driver.text(path)?)))
        .collect();
    let is_own = |name: &str| {
        let mut mentioning = files.iter().filter(|(_, text)| mentions(text, name));
        mentioning.any(|(_, text)| {
            declarations::of_file(text)
                .iter()
                .any(|own| own.name == name)
        })
    };
    for (path, text) in &files {
        for branch in conditionals::of(text)
            .into_iter()
            .flat_map(|own| own.branches)
        {
            let condition = branch.condition.unwrap_or_default();
            for name in lexer::identifiers(condition.as_bytes()).map(String::from_utf8_lossy) {
                let api = Api::Name(name.to_string());
                let was_macro = || {
                    api.declarations(&pair.old)
                        .iter()
                        .any(|found| found.declaration.kind == DeclarationKind::Macro)
                };
                if !name.starts_with("CONFIG_")
                    && name != "defined"
                    && was_macro()
                    && !api.is_in(&pair.new)
                    && !is_own(&name)
                {
                    note(api, path, text, branch.directive.start);
                }
            }
        }
    }
    let issue = |(api, locations): (Api, Vec<Location>)| {
        let topic = Topic::changed(api);
        let summary = match &topic.api {
            Api::BuildVariable(name) => {
                format!("Kbuild no longer reads {name}, so the flags in it are lost.")
            }
            api => format!(
                "The driver tests whether {api} is defined. It no longer is, so the test now picks other code."
            ),
        };
        let issue = Issue {
            locations,
            summary,
            ..topic.issue(&pair.old, &pair.new)
        };
        (topic, issue)
    };
    let unreported = unreported(&files, pair);
    places.into_iter().map(issue).chain(unreported).collect()
}

/// The uses of each API whose behaviour a recipe says has changed between the two kernels.
fn unreported(files: &[(&&str, Arc<[u8]>)], pair: &Pair) -> Vec<(Topic, Issue)> {
    let versions = pair.old.version().zip(pair.new.version());
    let is_between = |since| versions.is_some_and(|(old, new)| old < since && since <= new);
    let issue = |recipe: &Migration| {
        let name = recipe.api.name();
        let uses = |(path, text): &(&&str, Arc<[u8]>)| -> Vec<Location> {
            let words = mentions(text, name).then(|| words::read(text, 0..text.len()));
            let found = words.into_iter().flatten().filter(|word| word.is(name));
            found.map(|it| location_at(path, text, it.start)).collect()
        };
        let topic = Topic {
            api: recipe.api.clone(),
            trouble: recipe.trouble,
        };
        let summary = format!("{name} works differently now, which no compiler reports.");
        let issue = Issue {
            locations: files.iter().flat_map(uses).collect(),
            ..Issue::new(Kind::Other, name, summary)
        };
        (!issue.locations.is_empty()).then_some((topic, issue))
    };
    let known = recipes().iter();
    known
        .filter(|it| it.trouble == Trouble::Unreported && it.since.is_some_and(is_between))
        .filter_map(issue)
        .collect()
}
