//! The whole timeline of one name, up to the newest commit.

use std::collections::{BTreeMap, BTreeSet};

use prequel_indexer::{CommitRange, Index, Monitor, Posting};
use prequel_kernel::Visibility;
use prequel_reduce::Sources;
use prequel_reduce::query::Direction;
use serde::Serialize;

use super::{Change, Event, EventKind, Space, Subject, event, events, issue_for};
use crate::Result;
use crate::api_change::ApiChange;
use crate::context::Context;
use crate::driver::Driver;
use crate::examples::Effort;
use crate::findings::Findings;
use crate::links::{Elixir, Link};

/// Finding a successor reads examples, so it is done for only this many of the latest removals.
const REMOVALS_EXPLAINED: usize = 3;

#[derive(Debug, Serialize)]
pub struct Timeline {
    pub symbol: String,
    pub container: Option<String>,
    /// The state at the newest commit.
    pub declared: Vec<Present>,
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
}

/// In how many file changes of a release the name was on added, and on removed, lines.
#[derive(Debug, Default, Serialize)]
pub struct ReleaseUsage {
    pub release: Option<String>,
    pub added: u64,
    pub removed: u64,
    /// How many commits made those changes, which is what a search counts.
    pub adding_commits: u64,
    pub removing_commits: u64,
}

pub fn symbol(index: &Index, name: &str, monitor: &dyn Monitor) -> Result<Timeline> {
    let mut subject = Subject::parse(name)?;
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

    let mut events = events(&context, &subject)?;
    let is_offered =
        |event: &Event| context.driver.viewpoint().visibility(&event.path) < Visibility::Private;
    // A bare name may be a member. Some tool's macro of that name is not what is meant.
    if matches!(subject, Subject::Name(_)) && !events.iter().any(is_offered) {
        let member = Subject::Member {
            container: None,
            name: subject.name().to_owned(),
        };
        let of_member = super::events(&context, &member)?;
        if of_member.iter().any(is_offered) || events.is_empty() && !of_member.is_empty() {
            (subject, events) = (member, of_member);
        }
    }
    // Other headers' `#include` lines are uses of a header, and not changes to it.
    events.retain(|event| event.kind == EventKind::Header || event.space() != Space::File);
    if let Some(origin) = origin_elsewhere(&context, &subject, &events)? {
        events.insert(0, origin);
    }
    name_successors(&context, &subject, &mut events)?;
    let declared = present(&context, &subject, &events)?;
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
        usage: usage(&context, &subject)?,
        declared,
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

fn name_successors(context: &Context, subject: &Subject, events: &mut [Event]) -> Result<()> {
    let mut counts: BTreeMap<_, i64> = BTreeMap::new();
    // A stub or a wrapper that goes while the name stays has no successor.
    let is_loss = |event: &&mut Event| {
        let count = counts
            .entry((event.space(), event.container.clone()))
            .or_default();
        *count = (*count + event.growth).max(0);
        *count == 0
            && event.growth < 0
            && event.change != Change::Changed
            && event.space() != Space::Export
    };
    let losses: Vec<_> = events.iter_mut().filter(is_loss).collect();
    for event in losses.into_iter().rev().take(REMOVALS_EXPLAINED) {
        let mut issue = issue_for(subject, event.kind);
        issue.container = event.container.clone();
        let findings = Findings::of(
            context,
            &issue,
            None,
            &ApiChange::at(event),
            Effort::GLANCE,
            1,
        )?;
        event.replaced_by = findings
            .successor
            .map(|successor| successor.name().to_owned());
    }
    Ok(())
}

fn present(context: &Context, subject: &Subject, events: &[Event]) -> Result<Vec<Present>> {
    let mut found = Vec::new();
    if let Subject::Header(name) = subject {
        let mut paths: Vec<&String> = events
            .iter()
            .filter(|event| event.growth >= 0)
            .map(|event| &event.path)
            .collect();
        paths.sort();
        paths.dedup();
        for path in paths {
            if context
                .index
                .repo()
                .blob_id_at(context.target, path)?
                .is_some()
            {
                let text = format!("#include <{name}>");
                found.push(Present {
                    kind: EventKind::Header,
                    container: None,
                    path: path.clone(),
                    text,
                });
            }
        }
        return Ok(found);
    }
    let mut declared = context.declared(context.target, subject)?;
    context
        .driver
        .viewpoint()
        .keep_visible(&mut declared, |(path, _)| path);
    found.extend(declared.into_iter().map(|(path, declared)| Present {
        kind: EventKind::Declaration(declared.kind),
        container: declared.container,
        path,
        text: declared.text,
    }));
    found.dedup();
    Ok(found)
}

/// From the first release that touches the name to the last, with the quiet ones between.
fn usage(context: &Context, subject: &Subject) -> Result<Vec<ReleaseUsage>> {
    let index = context.index;
    let mut within = context.scope.changes.clone();
    if let Some(container) = subject.container() {
        within &= index.postings(Posting::Nearby, container)?;
    }
    let mut releases = index.release_commits()?;
    releases.retain(|(release, commits)| release.is_final || !commits.is_empty());
    let names = releases
        .iter()
        .map(|(release, _)| Some(release.name.clone()))
        .chain([None]);
    let mut usage: Vec<_> = names
        .map(|release| ReleaseUsage {
            release,
            ..ReleaseUsage::default()
        })
        .collect();
    for posting in [Posting::Added, Posting::Removed] {
        let mut counted = BTreeSet::new();
        for id in index.postings(posting, subject.name())? & &within {
            let commit = index.change(id)?.commit;
            let position = releases
                .iter()
                .position(|(_, commits)| commits.contains(commit));
            let counts = &mut usage[position.unwrap_or(releases.len())];
            let (changes, commits) = match posting {
                Posting::Added => (&mut counts.added, &mut counts.adding_commits),
                _ => (&mut counts.removed, &mut counts.removing_commits),
            };
            *changes += 1;
            *commits += u64::from(counted.insert(commit));
        }
    }
    let is_quiet = |counts: &ReleaseUsage| counts.added + counts.removed == 0;
    usage.truncate(
        usage
            .iter()
            .rposition(|counts| !is_quiet(counts))
            .map_or(0, |last| last + 1),
    );
    Ok(usage.into_iter().skip_while(is_quiet).collect())
}
