//! What became of a name whose declaration went. It is removed only if its users went too.

use std::collections::BTreeMap;

use prequel_indexer::{DeclaredKind, Oid, Posting};
use serde::Serialize;

use super::generated::generated_in;
use super::usage::Users;
use super::{Change, Event, EventKind, Space, Subject, issue_for};
use crate::Result;
use crate::api_change::ApiChange;
use crate::context::Context;
use crate::examples::Effort;
use crate::findings::Findings;
use crate::report::CommitRef;

/// Finding a successor reads examples, so it is done for only this many of the latest removals.
const REMOVALS_EXPLAINED: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Declared,
    /// No declaration was found, yet the kernel's code has the name.
    Undeclared,
    Removed,
    /// No declaration was ever found, and no code has the name now.
    Unknown,
}

/// How a name stands at the newest commit.
#[derive(Debug, Serialize)]
pub struct Fate {
    pub state: State,
    /// For a removed name: the commit that took its declaration, or else its last use.
    pub removal: Option<CommitRef>,
    pub still_used_in: Vec<String>,
}

impl Fate {
    pub const DECLARED: Self = Self {
        state: State::Declared,
        removal: None,
        still_used_in: Vec::new(),
    };

    /// For a name that the newest commit does not declare. `events` have been judged.
    pub fn of_undeclared(context: &Context, subject: &Subject, events: &[Event]) -> Result<Self> {
        let kind = events.last().map(|event| event.kind);
        let users = users(context, subject, kind, context.target)?;
        let is_declaration = |event: &&Event| event.space() != Space::Export;
        let last = events
            .iter()
            .filter(is_declaration)
            .rfind(|event| event.growth != 0);
        let (state, removal) = match last.filter(|event| event.growth < 0) {
            _ if users.keep_it_alive => (State::Undeclared, None),
            Some(loss) if !matches!(loss.change, Change::Generated | Change::Undeclared) => {
                (State::Removed, Some(loss.commit.clone()))
            }
            _ if !users.paths.is_empty() => (State::Undeclared, None),
            _ if events.is_empty() => (State::Unknown, None),
            Some(_) => (State::Removed, last_use(context, subject)?),
            // It went in a merge, whose own changes are not indexed.
            None => (State::Removed, None),
        };
        Ok(Self {
            state,
            removal,
            still_used_in: users.paths,
        })
    }
}

/// Tells, of each event that left the name with no declaration, whether it was a removal, and what
/// replaced the name.
pub fn judge_losses(context: &Context, subject: &Subject, events: &mut [Event]) -> Result<()> {
    if let Subject::Name(name) = subject {
        mark_generated(context, name, events)?;
    }
    let mut counts: BTreeMap<_, i64> = BTreeMap::new();
    // A stub or a wrapper that goes while the name stays is no loss.
    let is_loss = |event: &&mut Event| {
        let count = counts
            .entry((event.space(), event.container.clone()))
            .or_default();
        *count = (*count + event.growth).max(0);
        *count == 0 && event.growth < 0 && event.space() != Space::Export
    };
    let mut removals = Vec::new();
    for event in events.iter_mut().filter(is_loss) {
        if event.change == Change::Removed {
            doubt_removal(context, subject, event)?;
        }
        if matches!(event.change, Change::Removed | Change::Moved) {
            removals.push(event);
        }
    }
    // The members of one name in different structs have no successor in common.
    if !matches!(
        subject,
        Subject::Member {
            container: None,
            ..
        }
    ) {
        for event in removals.into_iter().rev().take(REMOVALS_EXPLAINED) {
            event.replaced_by = successor(context, subject, event)?;
        }
    }
    Ok(())
}

/// Marks each declaration that went only because a macro in the same header now makes it.
fn mark_generated(context: &Context, name: &str, events: &mut [Event]) -> Result<()> {
    let repo = context.index.repo();
    for event in events {
        if event.change == Change::Removed && event.path.ends_with(".h") {
            let header = repo.blob_or_empty(context.index.change(event.file_change)?.new_blob)?;
            if let Some(generated) = generated_in(&header, name) {
                (event.change, event.after) = (Change::Generated, Some(generated));
            }
        }
    }
    Ok(())
}

fn doubt_removal(context: &Context, subject: &Subject, event: &mut Event) -> Result<()> {
    // Other branches may convert the last users, so the release is asked and not the commit.
    let mut releases = context.index.releases()?.into_iter();
    let release = releases.find(|release| {
        Some(&release.name) == event.commit.release.as_ref()
            && context.scope.commits.contains(release.number)
    });
    let revision = release.map_or(context.target, |release| release.commit);
    if users(context, subject, Some(event.kind), revision)?.keep_it_alive {
        event.change = Change::Undeclared;
    }
    Ok(())
}

/// A member's name is in use for other structs too, and only Kconfig can make an option exist.
fn users(context: &Context, subject: &Subject, kind: Option<EventKind>, at: Oid) -> Result<Users> {
    match (subject, kind) {
        (Subject::Member { .. }, _) | (_, Some(EventKind::Declaration(DeclaredKind::Config))) => {
            Ok(Users::default())
        }
        _ => Users::at(context, subject, at),
    }
}

fn last_use(context: &Context, subject: &Subject) -> Result<Option<CommitRef>> {
    let changes = context.index.postings(Posting::Removed, subject.name())?;
    let commits = context
        .index
        .commits_of(&(changes & &context.scope.changes))?;
    commits
        .max()
        .map(|last| context.commit_ref(last))
        .transpose()
}

/// What a port would call the replacement, if all of history bears that out. A port reads only a
/// few examples, and for a name such as `lock_kernel` each subsystem chose differently.
fn successor(context: &Context, subject: &Subject, loss: &Event) -> Result<Option<String>> {
    let issue = issue_for(subject, loss.kind);
    let findings = Findings::of(
        context,
        &issue,
        None,
        &ApiChange::at(loss),
        Effort::GLANCE,
        1,
    )?;
    let Some(name) = findings.successor.map(|it| it.name().to_owned()) else {
        return Ok(None);
    };
    let index = context.index;
    let mut gave_it_up = index.postings(Posting::Removed, subject.name())? & &context.scope.changes;
    gave_it_up -= index.postings(Posting::Added, subject.name())?;
    if let Some(container) = subject.container() {
        gave_it_up = index.may_hold(container, &gave_it_up)?;
    }
    let switched = gave_it_up.intersection_len(&index.postings(Posting::Added, &name)?);
    let is_renamed_file = loss.kind == EventKind::Header && loss.change == Change::Moved;
    // One change alone is the header's, where a new name beside the old proves nothing.
    let is_borne_out = switched > 1 && 2 * switched > gave_it_up.len();
    Ok((name != subject.name() && (is_renamed_file || is_borne_out)).then_some(name))
}
