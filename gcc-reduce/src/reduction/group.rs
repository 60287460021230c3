//! Gathers the entries that name the same thing into one issue.

use prequel_syntax::Version;
use rustc_hash::FxHashMap;

use super::{Entry, root_of, uses};
use crate::cause::Cause;
use crate::code::Code;
use crate::complaint::{Phrase, without_guess};
use crate::{Issue, Kind, Message, Role};

/// An issue lists this many of its messages, and counts the rest.
const MAX_MESSAGES: usize = 200;

#[derive(PartialEq, Eq, Hash)]
enum Key<'e> {
    /// Functions, macros, variables and typedefs share one space of names.
    Name(&'e str),
    Tag(&'e str),
    Member(&'e str, &'e str),
    /// Of an unknown struct. The type keeps apart the `probe` of two different ones.
    LooseMember(&'e str, Option<&'e str>),
    /// Faults that stand beside any other fault of the same name.
    Apart(Kind, &'e str),
    Other(String, Option<&'e str>),
}

pub fn issues(entries: &[Entry<'_>], code: &Code<'_>, kernel: Option<Version>) -> Vec<Issue> {
    let containers = containers_by_type(entries);
    let mut groups = Vec::<Vec<usize>>::new();
    let mut group_by_key = FxHashMap::default();
    for index in 0..entries.len() {
        let root = &entries[root_of(entries, index)];
        let Some(cause) = &root.cause else { continue };
        let key = key(root, cause);
        let key = match (containers.get(&key), key) {
            (Some(container), Key::LooseMember(member, _)) => Key::Member(container, member),
            (_, key) => key,
        };
        let group = *group_by_key.entry(key).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[group].push(index);
    }
    let members = |group: &Vec<usize>| {
        group
            .iter()
            .map(|index| &entries[*index])
            .collect::<Vec<_>>()
    };
    groups
        .iter()
        .filter_map(|group| issue(&members(group), code, kernel))
        .collect()
}

fn key<'e>(entry: &Entry<'_>, cause: &'e Cause<'_>) -> Key<'e> {
    let symbol = cause.symbol.as_deref().unwrap_or_default();
    match (cause.kind, &cause.container) {
        (Kind::Other, _) => {
            let wording = Phrase::new(&entry.finding.diagnostic.text).skeleton;
            Key::Other(wording, cause.symbol.as_deref())
        }
        (Kind::BuildSetup | Kind::ModpostNamespace | Kind::ModpostGplOnly, _) => {
            Key::Apart(cause.kind, symbol)
        }
        (_, Some(container)) => Key::Member(container, symbol),
        _ if cause.details.of_member => {
            Key::LooseMember(symbol, cause.details.expected_type.as_deref())
        }
        _ if cause.details.tag.is_some() => Key::Tag(symbol),
        _ => Key::Name(symbol),
    }
}

/// A member of an unknown struct is taken for one of a known struct with its name and type.
fn containers_by_type<'e>(entries: &'e [Entry<'_>]) -> FxHashMap<Key<'e>, &'e str> {
    let roots = entries.iter().filter(|entry| entry.explained_by.is_none());
    let members = roots.filter_map(|entry| {
        let cause = entry.cause.as_ref()?;
        let key = Key::LooseMember(
            cause.symbol.as_ref()?,
            cause.details.expected_type.as_deref(),
        );
        Some((key, cause.container.as_deref()?))
    });
    members.collect()
}

/// Of the complaints about one name, the lowest rank is the cause of the others.
fn rank(kind: Kind) -> u8 {
    match kind {
        Kind::MacroArgs => 0,
        Kind::CallbackType | Kind::ReadOnlyMember => 2,
        Kind::ArgCount => 3,
        Kind::ArgType => 4,
        Kind::ReturnType | Kind::FieldType => 5,
        Kind::Redefinition => 6,
        Kind::ModpostUndefined => 7,
        _ => 1,
    }
}

fn issue(group: &[&Entry<'_>], code: &Code<'_>, kernel: Option<Version>) -> Option<Issue> {
    let unexplained = group.iter().filter(|entry| entry.explained_by.is_none());
    let roots: Vec<_> = unexplained
        .filter_map(|entry| Some((*entry, entry.cause.as_ref()?)))
        .collect();
    // The error that names the symbol makes a better headline than a warning beside it.
    let (lead, cause) = *roots.iter().min_by_key(|(entry, cause)| {
        (
            rank(cause.kind),
            cause.container.is_none(),
            entry.finding.name().is_none(),
        )
    })?;
    let mut locations: Vec<_> = roots
        .iter()
        .filter_map(|(entry, cause)| entry.finding.location(cause, code))
        .collect();
    if matches!(cause.kind, Kind::UnknownFunction | Kind::UnknownIdentifier) {
        let sites = roots.iter().filter_map(|(_, cause)| cause.site);
        locations.extend(uses::unreported(cause.symbol.as_deref()?, sites, kernel));
    }
    let mut details = cause.details.clone();
    if let Some((old, new)) = renaming(group, cause) {
        details.actual_type = Some(format!("struct {old}"));
        details.expected_type = Some(format!("struct {new}"));
        // Only the struct's name needs the change, and not the code that reaches into it.
        let sites = roots.iter().filter_map(|(_, cause)| cause.site);
        let spelt = uses::of_tag(old, sites, kernel);
        if !spelt.is_empty() {
            locations = spelt;
        }
    }
    locations.sort();
    locations.dedup_by(|left, right| left.line == right.line && left.file == right.file);

    let mut messages = vec![message(lead, Role::Cause)];
    let others = group.iter().filter(|entry| !std::ptr::eq(**entry, lead));
    messages.extend(
        others
            .take(MAX_MESSAGES - 1)
            .map(|entry| message(entry, role(entry, lead))),
    );
    let count: usize = group
        .iter()
        .map(|entry| entry.finding.diagnostic.count)
        .sum();
    Some(Issue {
        kind: cause.kind,
        symbol: cause.symbol.clone(),
        container: cause.container.clone(),
        locations,
        summary: String::new(),
        messages_omitted: count - messages.len(),
        messages,
        details,
    })
}

/// The name of a struct that is gone, and that of the one that the kernel wants in all its places.
fn renaming<'a>(group: &[&Entry<'a>], cause: &Cause<'_>) -> Option<(&'a str, &'a str)> {
    let mut swaps = group
        .iter()
        .filter_map(|entry| entry.finding.complaint().swapped_tag())
        .filter(|(old, _)| {
            cause.kind == Kind::IncompleteType && cause.symbol.as_deref() == Some(old)
        });
    let first = swaps.next()?;
    swaps.all(|other| other == first).then_some(first)
}

fn role(entry: &Entry<'_>, lead: &Entry<'_>) -> Role {
    let line = |entry: &Entry<'_>| entry.finding.spots.last().map(|spot| spot.place.line);
    let kind = |entry: &Entry<'_>| entry.cause.as_ref().map(|cause| rank(cause.kind));
    let is_same_message = entry.finding.diagnostic.text == lead.finding.diagnostic.text;
    match entry.explained_by {
        Some((_, role)) => role,
        None if kind(entry) == kind(lead) && (is_same_message || line(entry) != line(lead)) => {
            Role::Repeat
        }
        None => Role::Consequence,
    }
}

fn message(entry: &Entry<'_>, role: Role) -> Message {
    let diagnostic = entry.finding.diagnostic;
    let in_driver = entry
        .finding
        .spots
        .last()
        .map(|spot| (&spot.file.name, spot.place.line));
    let place = in_driver.or(diagnostic
        .place
        .as_ref()
        .map(|place| (&place.file, place.line)));
    Message {
        role,
        severity: diagnostic.severity,
        file: place.map(|(file, _)| file.clone()),
        line: place.map(|(_, line)| line),
        text: without_guess(diagnostic).to_owned(),
        log_line: diagnostic.log_line,
    }
}
