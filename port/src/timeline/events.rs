//! Turns the index's records of single declarations into what each commit did to a name.

use std::collections::BTreeMap;

use prequel_indexer::{
    ChangeId, CommitNumber, DeclarationChange, Declared, DeclaredKind, FileChange,
};
use serde::Serialize;

use super::Subject;
use crate::Result;
use crate::context::Context;
use crate::report::CommitRef;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    Added,
    Changed,
    Moved,
    Removed,
    /// From here on a macro in the header declares it. Only a whole timeline tells this.
    Generated,
    /// Its last declaration went, but the kernel's code went on using it. Likewise.
    Undeclared,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum EventKind {
    Header,
    #[serde(untagged)]
    Declaration(DeclaredKind),
}

/// Declarations in one space stand in for each other, as a macro may for a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Space {
    Ordinary,
    Tag,
    Export,
    File,
}

impl Space {
    pub fn of(kind: DeclaredKind) -> Self {
        match kind {
            DeclaredKind::Struct | DeclaredKind::Enum => Self::Tag,
            DeclaredKind::Export => Self::Export,
            DeclaredKind::Include => Self::File,
            _ => Self::Ordinary,
        }
    }
}

/// What one commit did to a name. `before` and `after` are in the order of history.
#[derive(Clone, Debug, Serialize)]
pub struct Event {
    pub change: Change,
    pub kind: EventKind,
    pub name: String,
    pub container: Option<String>,
    pub path: String,
    /// The file that the declaration left, if it moved.
    pub old_path: Option<String>,
    #[serde(serialize_with = "text_only")]
    pub before: Option<Declared>,
    #[serde(serialize_with = "text_only")]
    pub after: Option<Declared>,
    pub replaced_by: Option<String>,
    pub commit: CommitRef,
    #[serde(skip)]
    pub number: CommitNumber,
    /// The change to `path`.
    #[serde(skip)]
    pub file_change: ChangeId,
    /// How many more declarations there are afterwards: stubs and architectures make several.
    #[serde(skip)]
    pub(crate) growth: i64,
}

fn text_only<S: serde::Serializer>(declared: &Option<Declared>, out: S) -> Result<S::Ok, S::Error> {
    declared
        .as_ref()
        .map(|declared| &declared.text)
        .serialize(out)
}

impl Event {
    pub(crate) fn space(&self) -> Space {
        match self.kind {
            EventKind::Header => Space::File,
            EventKind::Declaration(kind) => Space::of(kind),
        }
    }
}

/// The subject's events between the two versions, oldest first.
pub fn events(context: &Context, subject: &Subject) -> Result<Vec<Event>> {
    let mut changes = match subject {
        Subject::Header(name) => return header_events(context, name),
        Subject::Name(name) => context.index.declaration_changes(name)?,
        Subject::Member { container, name } => context
            .index
            .member_changes(container.as_deref(), Some(name))?,
    };
    changes.retain(|change| context.scope.commits.contains(change.commit));
    let has_no_header = |change: &mut DeclarationChange| {
        matches!(change.kind(), DeclaredKind::Export | DeclaredKind::Config)
    };
    let elsewhere: Vec<_> = changes.extract_if(.., has_no_header).collect();
    keep_offered(context, &mut changes, |change| {
        (&change.path, &change.old_path)
    });
    changes.sort_by_key(|change| context.driver.viewpoint().visibility(&change.path));

    let mut groups: BTreeMap<_, Vec<&DeclarationChange>> = BTreeMap::new();
    for change in changes.iter().chain(&elsewhere) {
        let owner = change
            .container()
            .filter(|_| change.kind() == DeclaredKind::Member);
        groups
            .entry((change.commit, Space::of(change.kind()), owner))
            .or_default()
            .push(change);
    }
    let by_commit = groups
        .values()
        .map(|group| events_of_commit(context, group));
    Ok(by_commit.collect::<Result<Vec<_>>>()?.concat())
}

/// Drops the changes that a driver cannot see, unless there are no others. It does see a header
/// leave for a private place.
fn keep_offered<T>(
    context: &Context,
    changes: &mut Vec<T>,
    paths: impl Fn(&T) -> (&String, &Option<String>),
) {
    let viewpoint = context.driver.viewpoint();
    viewpoint.keep_visible(changes, |change| match paths(change) {
        (_, Some(old_path)) if viewpoint.can_see(old_path) => old_path,
        (path, _) => path,
    });
}

fn events_of_commit(context: &Context, changes: &[&DeclarationChange]) -> Result<Vec<Event>> {
    let those = |wanted: fn(&DeclarationChange) -> bool| -> Vec<&DeclarationChange> {
        changes
            .iter()
            .copied()
            .filter(|change| wanted(change))
            .collect()
    };
    let removed = those(|change| change.after.is_none());
    let added = those(|change| change.before.is_none());
    let edited = those(DeclarationChange::changes_signature);
    let renamed = those(DeclarationChange::is_move);

    let mut events = Vec::new();
    if let Some(&change) = edited.first().or(renamed.first()) {
        let is_seen = |path: &String| i64::from(context.driver.viewpoint().can_see(path));
        let old_path = change.old_path.as_ref().unwrap_or(&change.path);
        events.push(Event {
            growth: is_seen(&change.path) - is_seen(old_path),
            ..event(context, change, change)?
        });
    }
    let pairs = || {
        removed
            .iter()
            .flat_map(|old| added.iter().map(move |new| (*old, *new)))
    };
    let alone = removed
        .first()
        .or(added.first())
        .map(|&change| (change, change));
    let unchanged = pairs().find(|(old, new)| old.latest().signature == new.latest().signature);
    if let Some((old, new)) = unchanged.or(pairs().next()).or(alone) {
        let growth = added.len() as i64 - removed.len() as i64;
        events.push(Event {
            growth,
            ..event(context, old, new)?
        });
    }
    Ok(events)
}

/// From the side before `old` to the side after `new`.
pub fn event(context: &Context, old: &DeclarationChange, new: &DeclarationChange) -> Result<Event> {
    let old_path = old.old_path.as_ref().unwrap_or(&old.path);
    let change = match (&old.before, &new.after) {
        (None, _) => Change::Added,
        (_, None) => Change::Removed,
        (Some(before), Some(after)) if before.signature == after.signature => Change::Moved,
        _ => Change::Changed,
    };
    Ok(Event {
        change,
        kind: EventKind::Declaration(new.kind()),
        name: new.name().to_owned(),
        container: new
            .container()
            .filter(|_| new.kind() == DeclaredKind::Member)
            .map(Into::into),
        path: new.path.clone(),
        old_path: (*old_path != new.path).then(|| old_path.clone()),
        before: old.before.clone(),
        after: new.after.clone(),
        replaced_by: None,
        commit: context.commit_ref(new.commit)?,
        number: new.commit,
        file_change: new.change,
        growth: 0,
    })
}

fn header_events(context: &Context, name: &str) -> Result<Vec<Event>> {
    let of_architecture = name.strip_prefix("asm/");
    let answers = |path: &str| {
        let included = prequel_kernel::included_as(path);
        // Before 2008, `asm` was a link to `include/asm-ARCH`.
        let linked = (included
            .strip_prefix("asm-")
            .and_then(|rest| rest.split_once('/')))
        .filter(|(architecture, _)| *architecture != "generic");
        included == name || linked.is_some_and(|(_, rest)| Some(rest) == of_architecture)
    };
    let is_exact = |change: &FileChange| {
        answers(&change.path) || change.old_path.as_deref().is_some_and(answers)
    };
    let mut changes = context
        .index
        .header_changes(of_architecture.unwrap_or(name))?;
    changes.retain(|change| {
        context.scope.commits.contains(change.commit)
            && (of_architecture.is_none() || is_exact(change))
    });
    // An architecture with no such header of its own gets the generic one.
    if let Some(rest) = of_architecture
        && !changes
            .iter()
            .any(|change| context.driver.viewpoint().can_see(&change.path))
    {
        let generic = header_events(context, &format!("asm-generic/{rest}"))?;
        if !generic.is_empty() {
            return Ok(generic);
        }
    }
    // A header on no include path is known only by the end of its path.
    let exact = changes.iter().any(is_exact);
    changes.retain(|change| !exact || is_exact(change));
    let has_name = |path: &str| {
        if exact {
            answers(path)
        } else {
            path.ends_with(name)
        }
    };
    keep_offered(context, &mut changes, |change| {
        (&change.path, &change.old_path)
    });
    let to_event = |change: FileChange| {
        let old_path = change.old_path.as_deref().unwrap_or(&change.path);
        let had = change.old_blob.is_some() && has_name(old_path);
        let has = change.new_blob.is_some() && has_name(&change.path);
        Ok(Event {
            change: match (change.old_blob, change.new_blob) {
                (None, _) => Change::Added,
                (_, None) => Change::Removed,
                _ => Change::Moved,
            },
            kind: EventKind::Header,
            name: name.to_owned(),
            container: None,
            before: None,
            after: None,
            replaced_by: None,
            commit: context.commit_ref(change.commit)?,
            number: change.commit,
            file_change: change.id,
            growth: i64::from(has) - i64::from(had),
            path: change.path,
            old_path: change.old_path,
        })
    };
    changes.into_iter().map(to_event).collect()
}
