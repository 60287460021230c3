//! Tells a missing include from a name that is gone, and finds the commit that cut the chain.

use prequel_indexer::{Oid, Posting};
use prequel_reduce::{Issue, Kind};
use rustc_hash::FxHashSet;

use super::graph::{Edge, IncludeGraph};
use super::included_as;
use crate::Result;
use crate::context::Context;
use crate::driver::Visibility;
use crate::timeline::{self, Event, Space, Subject};

/// A header is internal if one that includes it is this many times as popular with its users.
const INTERNAL_RATIO: u64 = 20;
/// As from `asm-generic/io.h` to `asm/io.h` to `linux/io.h`.
const WRAPPER_LEVELS: usize = 2;

pub struct MissingInclude {
    /// As it is included.
    pub header: String,
    /// The file that declares the name, which `header` is or includes.
    pub declared_in: String,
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
    let visibility = |path: &String| context.driver.visibility(path);
    let worst = match former.iter().map(visibility).min() {
        Some(Visibility::OtherArchitecture) if former.iter().all(|path| homes.contains(path)) => {
            Visibility::OtherArchitecture
        }
        _ => Visibility::OwnArchitecture,
    };
    homes.retain(|path| visibility(path) <= worst);
    let users = context.index.may_hold(name, &context.scope.changes)?;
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

fn homes_at(context: &Context, revision: Oid, issue: &Issue) -> Result<Vec<String>> {
    let Some(subject) = Subject::of(issue) else {
        return Ok(Vec::new());
    };
    let declared = context.declared(revision, &subject)?.into_iter();
    let fitting =
        declared.filter(|(_, declared)| Space::of(declared.kind) == Space::of_issue(issue));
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
            && context.driver.visibility(includer) <= Visibility::OwnArchitecture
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

/// The commit that parts the revision `with`, where the issue's file gets the name from the
/// kernel's headers, from the other version, where it does not.
pub fn inclusion_event(context: &Context, issue: &Issue, with: Oid) -> Result<Option<Event>> {
    let (Some(place), Some(subject)) = (issue.locations.first(), Subject::of(issue)) else {
        return Ok(None);
    };
    let graph = IncludeGraph::at(context, with, &place.file)?;
    let homes = homes_at(context, with, issue)?;
    let leading = graph.leading_to(homes.iter().map(String::as_str));
    let edges: Vec<&Edge> = graph
        .edges
        .iter()
        .filter(|edge| leading.contains(edge.to.as_str()))
        .collect();
    let with_is_older = context.oriented(context.source, context.target).0 == with;
    let other = if with == context.source {
        context.target
    } else {
        context.source
    };

    let mut cuts = cut_edges(context, &edges, other, with_is_older)?;
    let remaining = homes_at(context, other, issue)?;
    let lost = |path: &String| homes.contains(path) && !remaining.contains(path);
    for event in timeline::events(context, &subject)? {
        let (older, newer) = (event.old_path.as_ref().unwrap_or(&event.path), &event.path);
        let (path, there, gone) = match with_is_older {
            true => (older, event.before.is_some(), event.after.is_none()),
            false => (newer, event.after.is_some(), event.before.is_none()),
        };
        if lost(path) && there && (gone || event.old_path.is_some()) {
            cuts.push((Cut::Home(path.clone()), event));
        }
    }
    cuts.sort_by_key(|(_, event)| i64::from(event.number) * if with_is_older { 1 } else { -1 });
    let decisive = [false, true]
        .into_iter()
        .find_map(|conditional| first_to_part(&graph, &homes, &cuts, conditional));
    Ok(decisive
        .or(cuts.len().checked_sub(1))
        .map(|position| cuts.swap_remove(position).1))
}

#[derive(PartialEq, Eq)]
enum Cut {
    /// A header loses an `#include` of this name.
    Line { file: String, name: String },
    /// A header loses the declaration.
    Home(String),
}

/// The `#include` lines among `edges` that the revision `other` lacks, each with its commit.
fn cut_edges(
    context: &Context,
    edges: &[&Edge],
    other: Oid,
    removed: bool,
) -> Result<Vec<(Cut, Event)>> {
    let repo = context.index.repo();
    let mut cuts = Vec::new();
    let files: FxHashSet<&str> = edges.iter().map(|edge| edge.from.as_str()).collect();
    for file in files {
        let Some(text) = repo.file_at(other, file)? else {
            continue;
        };
        let kept = super::include_lines(&text);
        let is_lost = |edge: &&&Edge| {
            edge.from == file && kept.iter().all(|line| line.name != edge.line.name)
        };
        for edge in edges.iter().filter(is_lost) {
            let mut changes = context
                .index
                .declaration_changes_at(&edge.line.name, file)?;
            changes.retain(|change| {
                let missing = if removed {
                    &change.after
                } else {
                    &change.before
                };
                missing.is_none() && context.scope.commits.contains(change.commit)
            });
            if let Some(change) = changes.last() {
                let cut = Cut::Line {
                    file: file.to_owned(),
                    name: edge.line.name.clone(),
                };
                cuts.push((cut, timeline::event(context, change, change)?));
            }
        }
    }
    Ok(cuts)
}

/// The position of the cut after which no home is reached, if one was at the start.
fn first_to_part(
    graph: &IncludeGraph,
    homes: &[String],
    cuts: &[(Cut, Event)],
    conditional: bool,
) -> Option<usize> {
    let reaches = |made: &[(Cut, Event)]| {
        let reached = graph.reached(|edge| {
            let is_cut = made.iter().any(|(cut, _)| match cut {
                Cut::Line { file, name } => *file == edge.from && *name == edge.line.name,
                Cut::Home(_) => false,
            });
            // The declaring header itself is often one of several that a configuration picks from.
            !is_cut && (conditional || !edge.line.conditional || homes.contains(&edge.to))
        });
        let is_emptied = |home: &String| {
            made.iter()
                .any(|(cut, _)| matches!(cut, Cut::Home(path) if path == home))
        };
        homes
            .iter()
            .any(|home| reached.contains(home.as_str()) && !is_emptied(home))
    };
    (0..=cuts.len())
        .find(|&made| !reaches(&cuts[..made]))?
        .checked_sub(1)
}
