//! The whole timeline of one name, up to the newest commit.

use std::collections::BTreeSet;

use prequel_indexer::{CommitRange, Declared, Index, Monitor};
use prequel_kernel::Visibility;
use prequel_reduce::Sources;
use prequel_reduce::query::Direction;
use serde::Serialize;

use super::fate::{Fate, judge_losses};
use super::generated::generated_in;
use super::meaning::Meaning;
use super::usage::{self, ReleaseUsage};
use super::{Change, Event, EventKind, Space, Subject, event};
use crate::Result;
use crate::context::Context;
use crate::driver::Driver;
use crate::links::{Elixir, Link};

#[derive(Debug, Serialize)]
pub struct Timeline {
    pub symbol: String,
    pub container: Option<String>,
    #[serde(flatten)]
    pub fate: Fate,
    /// The state at the newest commit.
    pub declared: Vec<Present>,
    /// For a name that drivers lost: its namesakes in private headers and other architectures.
    pub declared_elsewhere: Vec<Present>,
    pub also_member_of: Vec<String>,
    pub events: Vec<Event>,
    /// Whether the name is older than the first commit, so that no event is its origin.
    pub predates_history: bool,
    pub usage: Vec<ReleaseUsage>,
    pub links: Vec<Link>,
    pub warnings: Vec<String>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Present {
    pub kind: EventKind,
    pub container: Option<String>,
    pub path: String,
    pub text: String,
    /// A macro makes it, so the header does not have this text.
    pub is_generated: bool,
}

impl Present {
    fn new(path: String, declared: Declared) -> Self {
        Self {
            kind: EventKind::Declaration(declared.kind),
            container: declared.container,
            path,
            text: declared.text,
            is_generated: false,
        }
    }
}

pub fn symbol(index: &Index, name: &str, monitor: &dyn Monitor) -> Result<Timeline> {
    let written = Subject::parse(name)?;
    let head = index.repo().resolve("HEAD")?;
    let scope = index.ensure(&CommitRange::up_to(head), monitor)?;
    let (sources, warnings) = (Sources::none(), scope.warnings.clone());
    let driver = Driver::new(&sources, &[], None);
    let context = Context::new(
        index,
        monitor,
        scope,
        [head, head],
        Direction::Forward,
        driver,
    );

    let Meaning {
        subject,
        mut events,
        also_member_of,
    } = Meaning::of(&context, written)?;
    // Other headers' `#include` lines are uses of a header, and not changes to it.
    events.retain(|event| event.kind == EventKind::Header || event.space() != Space::File);
    if let Some(origin) = origin_elsewhere(&context, &subject, &events)? {
        events.insert(0, origin);
    }
    judge_losses(&context, &subject, &mut events)?;
    let (declared, declared_elsewhere) = match &subject {
        Subject::Header(name) => (present_headers(&context, name, &events)?, Vec::new()),
        _ => present_declarations(&context, &subject, &events)?,
    };
    let elixir = Elixir::of(index.repo(), head, None).zip(declared.first());
    Ok(Timeline {
        symbol: subject.name().to_owned(),
        container: subject.container().map(str::to_owned),
        links: Vec::from_iter(elixir.map(|(elixir, present)| match present.kind {
            EventKind::Header => elixir.file(&present.path),
            _ => elixir.name(subject.name()),
        })),
        predates_history: match events.first() {
            Some(first) => predates_history(&context, &subject, first)?,
            None => !declared.is_empty(),
        },
        fate: match declared.is_empty() {
            true => Fate::of_undeclared(&context, &subject, &events)?,
            false => Fate::DECLARED,
        },
        usage: usage::by_release(&context, &subject)?,
        declared,
        declared_elsewhere,
        also_member_of,
        events,
        warnings,
    })
}

/// Many a name starts in one architecture's headers, whose events are otherwise left out.
fn origin_elsewhere(
    context: &Context,
    subject: &Subject,
    events: &[Event],
) -> Result<Option<Event>> {
    let (Subject::Name(name), Some(first)) = (subject, events.first()) else {
        return Ok(None);
    };
    let changes = context.index.declaration_changes(name)?;
    let origin = changes.iter().find(|change| {
        change.commit < first.number
            && change.before.is_none()
            && context.scope.commits.contains(change.commit)
            && context.driver.viewpoint().visibility(&change.path) == Visibility::OtherArchitecture
    });
    origin
        .map(|change| event(context, change, change))
        .transpose()
}

/// A first commit adds all that there was, and the edge of a shallow clone adds nothing.
fn predates_history(context: &Context, subject: &Subject, first: &Event) -> Result<bool> {
    let parents = context.index.repo().commit(first.commit.id)?.parents;
    let Some(&parent) = parents.first().filter(|_| first.change == Change::Added) else {
        return Ok(true);
    };
    let earlier = context.declared(parent, subject)?;
    Ok(earlier
        .iter()
        .any(|(path, _)| context.driver.viewpoint().visibility(path) < Visibility::Private))
}

fn present_headers(context: &Context, name: &str, events: &[Event]) -> Result<Vec<Present>> {
    let kept = events.iter().filter(|event| event.growth >= 0);
    let mut found = Vec::new();
    for path in BTreeSet::from_iter(kept.map(|event| &event.path)) {
        if context
            .index
            .repo()
            .blob_id_at(context.target, path)?
            .is_some()
        {
            found.push(Present {
                kind: EventKind::Header,
                container: None,
                path: path.clone(),
                text: format!("#include <{name}>"),
                is_generated: false,
            });
        }
    }
    Ok(found)
}

/// The declarations that the timeline is about, and those that only share their name.
fn present_declarations(
    context: &Context,
    subject: &Subject,
    events: &[Event],
) -> Result<(Vec<Present>, Vec<Present>)> {
    let viewpoint = context.driver.viewpoint();
    let all = context.declared(context.target, subject)?.into_iter();
    let mut found: Vec<_> = all.map(|(path, it)| Present::new(path, it)).collect();
    let generating = events.iter().filter(|it| it.change == Change::Generated);
    for path in BTreeSet::from_iter(generating.map(|event| &event.path)) {
        let generated = generated_in(&context.file(context.target, path)?, subject.name());
        found.extend(generated.map(|declared| Present {
            is_generated: true,
            ..Present::new(path.clone(), declared)
        }));
    }
    viewpoint.keep_visible(&mut found, |present| &present.path);
    found.dedup();
    if found.iter().any(|present| viewpoint.can_see(&present.path)) {
        return Ok((found, Vec::new()));
    }
    // One board's macro does not keep alive a name that all drivers once had.
    Ok(
        match events.iter().any(|event| viewpoint.can_see(&event.path)) {
            true => (Vec::new(), found),
            false => (found, Vec::new()),
        },
    )
}
