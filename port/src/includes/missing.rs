//! Tells a missing include from a name that is gone, and names the header.

use prequel_indexer::{Oid, Posting};
use prequel_kernel::{Visibility, included_as};
use prequel_reduce::{Issue, Kind};

use super::graph::IncludeGraph;
use crate::Result;
use crate::context::Context;
use crate::timeline::{Space, Story, Subject, could_be_meant};

/// A header is internal if one that includes it is this many times as popular with its users.
const INTERNAL_RATIO: u64 = 20;
/// As from `asm-generic/io.h` to `asm/io.h` to `linux/io.h`.
const WRAPPER_LEVELS: usize = 2;

#[derive(Clone)]
pub struct MissingInclude {
    /// As it is included.
    pub header: String,
    /// The file that declares the name, which `header` is or includes.
    pub declared_in: String,
}

impl MissingInclude {
    /// Takes a header that the driver needs anyway, if that one includes this.
    pub fn widen(&mut self, context: &Context, needed: &[Self]) -> Result<()> {
        if needed.iter().any(|other| other.header != self.header) {
            let includers =
                context.declared(context.target, &Subject::Name(self.header.clone()))?;
            let includes_this = |other: &&Self| {
                includers
                    .iter()
                    .any(|(path, _)| included_as(path) == other.header)
            };
            if let Some(wider) = needed.iter().find(includes_this) {
                self.header.clone_from(&wider.header);
            }
        }
        Ok(())
    }
}

/// `Some` if the target still declares the name that the compiler does not know.
pub fn diagnose(context: &Context, issue: &Issue) -> Result<Option<MissingInclude>> {
    use Kind::{
        IncompleteType, MissingInclude as Known, UnknownFunction, UnknownIdentifier, UnknownType,
    };
    let (UnknownFunction | UnknownIdentifier | UnknownType | IncompleteType | Known, Some(name)) =
        (issue.kind, &issue.symbol)
    else {
        return Ok(None);
    };
    let mut homes = homes_at(context, context.target, issue)?;
    // A namesake for some other machine or driver is not the thing that went.
    let former = homes_at(context, context.source, issue)?;
    let visibility = |path: &String| context.driver.viewpoint().visibility(path);
    let worst = match former.iter().map(visibility).min() {
        Some(Visibility::OtherArchitecture) if former.iter().all(|path| homes.contains(path)) => {
            Visibility::OtherArchitecture
        }
        _ => Visibility::OwnArchitecture,
    };
    homes.retain(|path| visibility(path) <= worst);
    if homes.is_empty()
        || Story::of(
            context,
            &Subject::Name(name.clone()),
            Space::of_issue(issue),
        )?
        .is_reused()
    {
        return Ok(None);
    }
    let holders = context.index.may_hold(name, &context.scope.changes)?;
    let users = context
        .index
        .changes_where(&holders, |path| path.ends_with(".c"))?;
    let popularity = |path: &str| {
        Ok(context
            .index
            .postings(Posting::Added, included_as(path))?
            .intersection_len(&users))
    };
    let Some((mut count, declared_in)) = most_popular(homes, popularity)? else {
        return Ok(None);
    };
    let mut header = declared_in.clone();
    for _ in 0..WRAPPER_LEVELS {
        let wrapper = most_popular(wrappers_of(context, &header)?, popularity)?;
        let is_internal = header.contains("asm-generic/");
        match wrapper {
            Some(better) if is_internal || better.0 > INTERNAL_RATIO * count => {
                (count, header) = better
            }
            _ => break,
        }
    }
    let header = included_as(&header).replace("asm-generic/", "asm/");
    Ok(Some(MissingInclude {
        header,
        declared_in,
    }))
}

pub fn homes_at(context: &Context, revision: Oid, issue: &Issue) -> Result<Vec<String>> {
    let Some(subject) = Subject::of(issue) else {
        return Ok(Vec::new());
    };
    let declared = context.declared(revision, &subject)?.into_iter();
    let fitting = declared.filter(|(_, declared)| could_be_meant(issue, declared.kind));
    Ok(fitting.map(|(path, _)| path).collect())
}

/// The first wins a tie.
fn most_popular(
    paths: Vec<String>,
    popularity: impl Fn(&str) -> Result<u64>,
) -> Result<Option<(u64, String)>> {
    let counted = paths
        .into_iter()
        .rev()
        .map(|path| Ok((popularity(&path)?, path)));
    Ok(counted
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .max_by_key(|(count, _)| *count))
}

/// The headers that include this one and are named like it, as `slab.h` is like `slab_def.h`.
fn wrappers_of(context: &Context, path: &str) -> Result<Vec<String>> {
    let stem = |path: &str| {
        let name = crate::driver::file_name(path);
        name.split(['.', '_', '-'])
            .next()
            .unwrap_or(name)
            .to_owned()
    };
    let includers =
        context.declared(context.target, &Subject::Name(included_as(path).to_owned()))?;
    let paths = includers.into_iter().map(|(includer, _)| includer);
    let is_wrapper = |includer: &String| {
        includer != path
            && stem(includer) == stem(path)
            && context.driver.viewpoint().visibility(includer) <= Visibility::OwnArchitecture
    };
    Ok(paths.filter(is_wrapper).collect())
}

/// Whether the issue's file includes `header` at the target, whatever the configuration.
pub fn is_reachable(context: &Context, issue: &Issue, header: &str) -> Result<bool> {
    let Some(place) = issue.locations.first() else {
        return Ok(false);
    };
    let graph = IncludeGraph::at(context, context.target, &place.file)?;
    Ok(graph
        .reached(|edge| !edge.line.conditional)
        .contains(header))
}
