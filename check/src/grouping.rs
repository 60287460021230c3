//! Gathers the complaints about one name into one issue, as the reduction of a log does.

use prequel_reduce::{Issue, Kind, Location, Message, Role, Severity};
use prequel_syntax::preprocessor::Directives;
use prequel_syntax::words;
use rustc_hash::FxHashMap;

use crate::complaint::{Cause, Complaint, Gravity};

use crate::reading::Reading;

fn key(cause: &Cause) -> (Option<Kind>, Option<&str>, &str) {
    match cause.kind {
        Kind::MissingInclude => (
            Some(cause.kind),
            None,
            cause.details.declared_in.as_deref().unwrap_or_default(),
        ),
        Kind::BuildSetup | Kind::ModpostNamespace | Kind::ModpostGplOnly | Kind::IncompleteType => {
            (Some(cause.kind), None, &cause.symbol)
        }
        _ => (None, cause.container.as_deref(), &cause.symbol),
    }
}

/// Of the complaints about one name, the lowest rank is the cause of the others.
fn rank(kind: Kind) -> u8 {
    match kind {
        Kind::Redefinition => 0,
        Kind::ArgType | Kind::ReturnType | Kind::FieldType => 2,
        Kind::ModpostUndefined => 3,
        _ => 1,
    }
}

pub fn issues(reading: &Reading<'_>, mut complaints: Vec<Complaint>) -> Vec<Issue> {
    complaints.sort_by(|left, right| (&left.file, left.offset).cmp(&(&right.file, right.offset)));
    let mut groups: Vec<Vec<&Complaint>> = Vec::new();
    for complaint in &complaints {
        match groups
            .iter_mut()
            .find(|group| key(group[0].cause()) == key(complaint.cause()))
        {
            Some(group) => group.push(complaint),
            None => groups.push(vec![complaint]),
        }
    }
    groups
        .iter()
        .filter_map(|group| issue(reading, group))
        .collect()
}

fn issue(reading: &Reading<'_>, group: &[&Complaint]) -> Option<Issue> {
    let faults = group.iter().filter(|it| it.gravity > Gravity::Mention);
    let cause = faults.min_by_key(|it| rank(it.cause().kind))?.cause();
    let mut issue = Issue::new(cause.kind, &cause.symbol, String::new());
    (issue.container, issue.details) = (cause.container.clone(), cause.details.clone());
    let mut spellings = FxHashMap::default();
    let mut places = Vec::new();
    for complaint in group {
        let cause = complaint.cause();
        let through = cause.details.through_macro.as_deref();
        let in_macro = through
            .filter(|name| reading.own_macros.contains(name))
            .and_then(|name| {
                let known = spellings.entry((name, &cause.symbol));
                *known.or_insert_with(|| spelling(reading, name, &cause.symbol))
            });
        let (path, offset) = in_macro.unwrap_or((&complaint.file, cause.offset));
        places.push((reading.location(path, offset), cause));
    }
    // Only the name of a lost struct needs the change, and not the code that reaches into it.
    let spells = |(place, cause): &(Location, &Cause)| {
        place
            .text
            .as_ref()
            .is_some_and(|line| line.contains(&cause.symbol))
    };
    if matches!(cause.kind, Kind::IncompleteType | Kind::Redefinition) && places.iter().any(spells)
    {
        places.retain(|place| spells(place) && place.1.kind == cause.kind);
    }
    issue.locations = places.into_iter().map(|(place, _)| place).collect();
    issue.locations.sort();
    issue
        .locations
        .dedup_by(|left, right| (&left.file, left.line) == (&right.file, right.line));
    issue
        .details
        .through_macro
        .take_if(|name| reading.own_macros.contains(name));
    if !matches!(cause.kind, Kind::MissingInclude | Kind::Redefinition) {
        issue.details.declared_in = None;
    }
    issue.summarize();
    let is_error = group.iter().any(|it| it.gravity == Gravity::Error);
    issue.messages.push(Message {
        role: Role::Cause,
        severity: if is_error {
            Severity::Error
        } else {
            Severity::Warning
        },
        file: issue.locations.first().map(|place| place.file.clone()),
        line: issue.locations.first().map(|place| place.line),
        text: issue.summary.clone(),
        log_line: 0,
    });
    Some(issue)
}

/// The file and offset at which one of the driver's macros spells a name, by preference `through`.
/// The change is needed there, and not at each call.
fn spelling<'r>(
    reading: &'r Reading<'_>,
    through: &str,
    symbol: &str,
) -> Option<(&'r String, usize)> {
    let files = (reading.files.iter())
        .filter(|(_, file)| memchr::memmem::find(&file.live, symbol.as_bytes()).is_some());
    let spelt = files.flat_map(|(path, file)| {
        let directives = Directives::read(&file.live);
        let found = directives.macros().filter_map(|(defined, lines)| {
            let body = words::read(&file.live, lines);
            let word = body.iter().skip(2).find(|word| word.is(symbol))?;
            Some((defined.name() != through, path, word.start))
        });
        found.collect::<Vec<_>>()
    });
    spelt.min().map(|(_, path, offset)| (path, offset))
}
