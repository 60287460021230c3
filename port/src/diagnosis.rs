//! Corrects a log's issues by what only the two versions' headers can show.

use prequel_reduce::{Issue, Kind, Role};

use crate::Result;
use crate::context::Context;
use crate::findings::is_loss;
use crate::holder;
use crate::includes::{self, MissingInclude};
use crate::timeline::{Space, Story, Subject};

pub struct Diagnosis {
    pub issue: Issue,
    pub include: Option<MissingInclude>,
}

impl Diagnosis {
    pub fn header(&self) -> Option<&str> {
        self.include.as_ref().map(|include| include.header.as_str())
    }
}

/// Names that one header cures become one issue, under the first of them.
pub fn diagnose(context: &Context, issues: Vec<Issue>) -> Result<Vec<Diagnosis>> {
    let mut found = Vec::new();
    for mut issue in issues {
        holder::identify(context, &mut issue)?;
        drop_wrong_guess(context, &mut issue)?;
        blame_suspect(context, &mut issue)?;
        let include = missing_include(context, &mut issue)?;
        found.push(Diagnosis { issue, include });
    }
    let needed: Vec<MissingInclude> = found
        .iter()
        .filter_map(|found| found.include.clone())
        .collect();
    let mut diagnoses: Vec<Diagnosis> = Vec::new();
    for Diagnosis {
        mut issue,
        mut include,
    } in found
    {
        if let Some(include) = &mut include {
            include.widen(context, &needed)?;
            issue.summary = format!(
                "{} is still there, but <{}> is no longer pulled in.",
                issue.name(),
                include.header
            );
        }
        let is_same = |earlier: &&mut Diagnosis| match (&earlier.include, &include) {
            (Some(theirs), Some(ours)) => theirs.header == ours.header,
            (None, None) => {
                issue.symbol.is_some()
                    && (earlier.issue.kind, earlier.issue.name()) == (issue.kind, issue.name())
            }
            _ => false,
        };
        match diagnoses.iter_mut().find(is_same) {
            Some(earlier) => absorb(&mut earlier.issue, issue),
            None => diagnoses.push(Diagnosis { issue, include }),
        }
    }
    Ok(diagnoses)
}

/// The symbol of a message that is not understood is only a name that it quotes. Unless the kernel
/// offers that name to drivers, its history is that of something else.
fn drop_wrong_guess(context: &Context, issue: &mut Issue) -> Result<()> {
    if let (Kind::Other, Some(subject)) = (issue.kind, Subject::of(issue)) {
        let declared = context.declared(context.source, &subject)?;
        if !declared
            .iter()
            .any(|(path, _)| context.driver.viewpoint().can_see(path))
        {
            issue.symbol = None;
        }
    }
    Ok(())
}

/// A mismatch has two sides, and the compiler names only one. History shows which of them changed.
fn blame_suspect(context: &Context, issue: &mut Issue) -> Result<()> {
    let Some(other) = issue.of_suspect().filter(|_| !is_loss(issue.kind)) else {
        return Ok(());
    };
    let changed = |issue: &Issue| -> Result<bool> {
        let Some(subject) = Subject::of(issue) else {
            return Ok(false);
        };
        Ok(Story::of(context, &subject, Space::of_issue(issue))?
            .misfit(context, issue)?
            .is_some())
    };
    if !changed(issue)? && changed(&other)? {
        *issue = other;
    }
    Ok(())
}

fn missing_include(context: &Context, issue: &mut Issue) -> Result<Option<MissingInclude>> {
    let Some(include) = includes::diagnose(context, issue)? else {
        return Ok(None);
    };
    let name = issue.name();
    if includes::is_reachable(context, issue, &include.declared_in)? {
        issue.details.advice = Some(format!(
            "The target still has {name} in {}, which the driver includes; see what #if guards it there.",
            include.declared_in
        ));
        return Ok(None);
    }
    if issue.kind == Kind::IncompleteType {
        issue.details.tag.get_or_insert_with(|| "struct".to_owned());
    }
    issue.kind = Kind::MissingInclude;
    Ok(Some(include))
}

pub fn absorb(issue: &mut Issue, mut other: Issue) {
    for message in other
        .messages
        .iter_mut()
        .filter(|message| message.role == Role::Cause)
    {
        message.role = Role::Repeat;
    }
    if other.name() != issue.name() {
        issue.summary += &format!(" It also cures {}.", other.name());
    }
    issue.messages.append(&mut other.messages);
    issue.messages_omitted += other.messages_omitted;
    issue.locations.append(&mut other.locations);
    issue.locations.sort();
    issue
        .locations
        .dedup_by(|left, right| (&left.file, left.line) == (&right.file, right.line));
}
