//! What took the place of a name that went.

use prequel_fix::likeness;
use prequel_indexer::diff;
use prequel_indexer::{DeclarationChange, Declared, DeclaredKind};
use prequel_kernel::included_as;
use prequel_reduce::{Issue, Kind};

use super::{Change, Event, EventKind, Space, Subject};
use crate::Result;
use crate::context::Context;
use crate::diagnosis::api_of;
use crate::examples::Example;

/// Declared in the same hunk, a name must be this much like the old one to be its renaming.
const RENAMED_LIKENESS: f64 = 0.45;

/// What users switched to; failing that, what the header renamed it to.
pub fn successor(
    context: &Context,
    issue: &Issue,
    event: Option<&Event>,
    examples: &[Example],
) -> Result<Option<Subject>> {
    let member = |name: &str| Subject::Member {
        container: issue.container.clone(),
        name: name.to_owned(),
    };
    // A name from a middle step is in neither version, but history has its declaration.
    let is_known = |subject: Subject| {
        let is_public = |(path, _): &(String, _)| context.driver.viewpoint().can_see(path);
        let is_declared = context
            .declared(context.target, &subject)
            .is_ok_and(|found| found.iter().any(is_public));
        is_declared
            || super::events(context, &subject).is_ok_and(|all| {
                all.iter()
                    .any(|event| context.driver.viewpoint().can_see(&event.path))
            })
    };
    let is_member = matches!(Subject::of(issue), Some(Subject::Member { .. }));
    let is_api = |name: &str, follows_dot: bool| {
        is_known(if follows_dot && is_member {
            member(name)
        } else {
            Subject::Name(name.to_owned())
        })
    };
    let examples: Vec<_> = examples
        .iter()
        .map(|example| example.oriented(context.is_backport()))
        .collect();
    let chosen = api_of(issue).and_then(|api| prequel_fix::successor(&api, &examples, &is_api));
    let name = match (chosen, event) {
        (None, Some(event)) => renamed_to(context, event)?,
        (chosen, _) => chosen,
    };
    Ok(name.map(|name| match issue.kind {
        Kind::MissingHeader => Subject::Header(name),
        _ if is_member && is_known(member(&name)) => member(&name),
        _ => Subject::Name(name),
    }))
}

/// The name on the target's side that the event's commit declares where this one was.
pub fn renamed_to(context: &Context, event: &Event) -> Result<Option<String>> {
    if event.kind == EventKind::Header {
        let moved = event
            .old_path
            .as_ref()
            .filter(|_| event.change == Change::Moved);
        return Ok(moved.map(|old| included_as(context.oriented(old, &event.path).1).to_owned()));
    }
    let (Some(gone), None) = context.oriented(&event.before, &event.after) else {
        return Ok(None);
    };
    let file = context.index.change(event.file_change)?;
    let repo = context.index.repo();
    let hunks = diff::hunks(
        &repo.blob_or_empty(file.old_blob)?,
        &repo.blob_or_empty(file.new_blob)?,
    );
    let mut sides = hunks
        .into_iter()
        .map(|hunk| context.oriented(hunk.old, hunk.new));
    let Some((own_lines, other_lines)) = sides.find(|(own, _)| own.contains(&gone.line)) else {
        return Ok(None);
    };
    let newcomer = |change: DeclarationChange| match context.oriented(change.before, change.after) {
        (None, Some(new)) if other_lines.contains(&new.line) => Some(new),
        _ => None,
    };
    let is_peer = |new: &Declared| {
        Space::of(new.kind) == Space::of(gone.kind) && new.container == gone.container
    };
    let fit = |new: &Declared| {
        let same_type =
            new.signature.replace(&new.name, "") == gone.signature.replace(&gone.name, "");
        let same_place = own_lines.len() == other_lines.len()
            && new.line - other_lines.start == gone.line - own_lines.start;
        likeness(&gone.name, &new.name) + 0.2 * f64::from(same_type) + 0.25 * f64::from(same_place)
    };
    let peers = context
        .index
        .declaration_changes_of(&file)?
        .into_iter()
        .filter_map(newcomer)
        .filter(is_peer);
    let best = peers.max_by(|left, right| fit(left).total_cmp(&fit(right)));
    Ok(best
        .filter(|new| fit(new) >= RENAMED_LIKENESS)
        .map(|new| new.name))
}

/// The issue that a driver using `subject` would have once it is gone.
pub fn issue_for(subject: &Subject, kind: EventKind) -> Issue {
    use DeclaredKind::{Enum, Function, Struct, Typedef};
    let (kind, tag) = match (subject, kind) {
        (Subject::Header(_), _) => (Kind::MissingHeader, None),
        (Subject::Member { .. }, _) => (Kind::UnknownMember, None),
        (_, EventKind::Declaration(Struct)) => (Kind::UnknownType, Some("struct")),
        (_, EventKind::Declaration(Enum)) => (Kind::UnknownType, Some("enum")),
        (_, EventKind::Declaration(Typedef)) => (Kind::UnknownType, None),
        (_, EventKind::Declaration(Function)) => (Kind::UnknownFunction, None),
        _ => (Kind::UnknownIdentifier, None),
    };
    let mut issue = Issue::new(kind, subject.name(), String::new());
    issue.container = subject.container().map(str::to_owned);
    issue.details.tag = tag.map(str::to_owned);
    issue
}
