//! Notices from the issues themselves that a port runs the wrong way.

use prequel_indexer::Oid;
use prequel_reduce::{Issue, Kind};

use super::Versions;
use crate::context::Context;
use crate::diagnosis::is_loss;
use crate::timeline::{Subject, could_be_meant, parameter_count};
use crate::{Error, Result};

/// A warning if the versions look swapped, and an error for a backport that has no `--from`.
///
/// One issue that the two versions explain shows that they are the right way round.
pub fn check(context: &Context, versions: &Versions, issues: &[Issue]) -> Result<Option<String>> {
    let Versions { source, target, .. } = versions;
    let mut unexplained = Vec::new();
    for issue in issues
        .iter()
        .filter(|issue| is_loss(issue.kind) || is_count(issue))
    {
        let (was, now) = (
            fits(context, source.id, issue)?,
            fits(context, target.id, issue)?,
        );
        match was.zip(now) {
            Some((true, _)) => return Ok(None),
            Some((false, fits_target)) => unexplained.push((issue, fits_target)),
            None => {}
        }
    }
    if source.chosen_because.is_none() {
        let reversed = unexplained.iter().find(|(_, fits_target)| *fits_target);
        return Ok(reversed.map(|(issue, _)| {
            format!(
                "the driver's use of {} fits {} and not {}; are --from and --to swapped?",
                issue.name(),
                target.name,
                source.name
            )
        }));
    }
    let head = context.index.repo().resolve("HEAD")?;
    for (issue, fits_target) in unexplained {
        if !fits_target && head != target.id && fits(context, head, issue)? == Some(true) {
            return Err(Error::BackportWithoutSource {
                name: issue.name(),
                to: target.name.clone(),
            });
        }
    }
    Ok(None)
}

fn is_count(issue: &Issue) -> bool {
    matches!(issue.kind, Kind::ArgCount | Kind::MacroArgs)
}

/// Whether a revision's headers have what the driver asks for, if they can tell.
fn fits(context: &Context, revision: Oid, issue: &Issue) -> Result<Option<bool>> {
    Ok(
        match Subject::of(issue).filter(|_| issue.kind != Kind::ModpostUndefined) {
            None => None,
            Some(Subject::Header(name)) if name.starts_with("asm/") => None,
            Some(Subject::Header(name)) => {
                let path = format!("include/{name}");
                Some(context.index.repo().blob_id_at(revision, &path)?.is_some())
            }
            Some(subject) => {
                let mut declared = context.declared(revision, &subject)?;
                declared.retain(|(path, found)| {
                    context.driver.viewpoint().can_see(path) && could_be_meant(issue, found.kind)
                });
                let mut counts = declared.iter().map(|(_, found)| parameter_count(found));
                match issue.details.given_arguments {
                    _ if !is_count(issue) => Some(!declared.is_empty()),
                    Some(given) => {
                        Some(counts.any(|count| count.is_none_or(|count| count == given as usize)))
                    }
                    None => None,
                }
            }
        },
    )
}
