//! Tells a missing include from a name that is gone, which a compiler reports in the same words.

use prequel_kernel::signature::parameter_count;
use prequel_kernel::{Api, Kernel, header_for, included_as};
use prequel_reduce::{Issue, Kind};
use prequel_syntax::includes;

use super::{Diagnoser, Diagnosis, api_of};
use crate::include_graph::IncludeGraph;

/// If the new kernel still declares the name, corrects the issue and gives the header to include.
pub fn missing_header(
    issue: &mut Issue,
    Diagnoser { driver, old, new }: Diagnoser,
) -> Option<String> {
    use Kind::{IncompleteType, MissingInclude, UnknownFunction, UnknownIdentifier, UnknownType};
    let api = api_of(issue).filter(|api| api.container().is_none())?;
    let home = api.home(new).map(|found| found.path);
    match issue.kind {
        MissingInclude => {}
        UnknownFunction | UnknownIdentifier | UnknownType | IncompleteType
            if issue.details.advice.is_none()
                && !api.is_lost(old, new)
                && !is_reused(&api, old, new) =>
        {
            let home = home.as_deref()?;
            let is_included = issue.locations.first().is_some_and(|place| {
                let graph = IncludeGraph::of(new, &|path| driver.text(path), &place.file);
                graph.reached(|edge| !edge.line.conditional).contains(home)
            });
            if is_included {
                issue.details.advice = Some(format!(
                    "The target still has {} in {home}, which the driver includes; see what #if guards it there.",
                    issue.name()
                ));
                return None;
            }
        }
        _ => return None,
    }
    if matches!(api, Api::Tag(_)) {
        issue.details.tag.get_or_insert_with(|| "struct".to_owned());
    }
    issue.kind = MissingInclude;
    header_for(&api, new).or_else(|| Some(included_as(&home?).to_owned()))
}

/// Whether another header now has a function of this name, which no call of the old one fits.
fn is_reused(api: &Api, old: &Kernel, new: &Kernel) -> bool {
    let counts = parameter_count(api, old).zip(parameter_count(api, new));
    counts.is_some_and(|(was, now)| was != now) && header_for(api, old) != header_for(api, new)
}

/// Where one missing header includes another, it serves for both.
pub fn share_headers(found: &mut [Diagnosis], new: &Kernel) {
    let needed: Vec<String> = found.iter().filter_map(|it| it.header.clone()).collect();
    for Diagnosis { issue, header, .. } in found {
        let Some(header) = header else { continue };
        let includes_it = |other: &&String| {
            let text = new.header(other).and_then(|path| new.file(&path));
            let mut lines = includes::lines(&text.unwrap_or_default()).into_iter();
            lines.any(|line| !line.conditional && line.include.name == *header)
        };
        if let Some(wider) = needed.iter().find(includes_it) {
            header.clone_from(wider);
        }
        issue.summary = format!(
            "{} is still there, but <{header}> is no longer pulled in.",
            issue.name()
        );
    }
}
