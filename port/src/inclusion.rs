//! Finds the commit at which a driver's `#include` lines stop leading to a declaration.
//!
//! The suspects are the commits that change a link of the chain. Each is tried as `git bisect`
//! would: the name must be reached on one side of it, and not on the other.

use prequel_indexer::{DeclarationChange, Oid};
use prequel_kernel::included_as;
use prequel_reduce::{Issue, Kind};
use prequel_syntax::{DeclarationKind, declarations, includes};
use rustc_hash::FxHashSet;

use crate::Result;
use crate::context::Context;
use crate::include_graph::{Edge, IncludeGraph};
use crate::timeline::{self, Event, Subject, could_be_meant};

/// Each trial reads a revision's headers.
const MOST_TRIALS: usize = 16;

/// The commit that parts the version `with`, where the issue's file gets the name from the
/// kernel's headers, from the other version, where it does not.
pub fn inclusion_event(context: &Context, issue: &Issue, with: Oid) -> Result<Option<Event>> {
    let (Some(place), Some(subject)) = (issue.locations.first(), Subject::of(issue)) else {
        return Ok(None);
    };
    // Which chain was cut depends on what the file includes.
    if context.driver.sources.read(&place.file).is_none() {
        return Ok(None);
    }
    let (older, newer) = context.oriented(context.source, context.target);
    let file = context.driver.compiled_with(&place.file);
    let mut parting = Parting {
        context,
        file,
        name: subject.name(),
        homes: homes_at(context, with, issue)?,
        with_is_older: with == older,
        without: if with == older { newer } else { older },
    };
    let graph = graph_at(context, with, file)?;
    let mut suspects = parting.cut_links(&graph)?;
    for home in homes_at(context, parting.without, issue)? {
        if !parting.homes.contains(&home) {
            // The declaration may move first, and its new header be cut off later.
            let changes = context.index.declaration_changes(included_as(&home))?;
            suspects.extend(parting.cuts(changes)?);
            parting.homes.push(home);
        }
    }
    let moves = timeline::events(context, &subject)?
        .into_iter()
        .filter(|event| event.old_path.is_some() || event.growth != 0);
    for event in moves {
        parting.homes.extend(
            [event.path.clone()]
                .into_iter()
                .chain(event.old_path.clone()),
        );
        suspects.push(event);
    }
    // The latest first, since an earlier cut may have been reverted.
    suspects.sort_by_key(|event| std::cmp::Reverse(event.number));
    suspects.dedup_by_key(|event| event.number);
    let decisive = parting.decisive(&graph, &suspects)?;
    // A redefinition may be as old as the driver, but a missing include must have a cause.
    let likeliest = || {
        parting
            .likeliest(&suspects)
            .filter(|_| issue.kind == Kind::MissingInclude)
    };
    Ok(decisive.or_else(likeliest).cloned())
}

fn graph_at(context: &Context, revision: Oid, file: &str) -> Result<IncludeGraph> {
    let own = |path: &str| context.driver.sources.read(path);
    context.ask(revision, |kernel| IncludeGraph::of(kernel, &own, file))
}

fn homes_at(context: &Context, revision: Oid, issue: &Issue) -> Result<Vec<String>> {
    let declared = Subject::of(issue).map(|subject| context.declared(revision, &subject));
    let declared = declared.transpose()?.into_iter().flatten();
    let fitting = declared.filter(|(_, declared)| could_be_meant(issue, declared.kind));
    Ok(fitting.map(|(path, _)| path).collect())
}

struct Parting<'a> {
    context: &'a Context<'a>,
    file: &'a str,
    name: &'a str,
    /// The headers that declare the name at some time.
    homes: Vec<String>,
    with_is_older: bool,
    without: Oid,
}

impl Parting<'_> {
    /// The `#include` lines on the way to the name that the other version lacks.
    fn cut_links(&self, graph: &IncludeGraph) -> Result<Vec<Event>> {
        let index = self.context.index;
        let leading = graph.leading_to(self.homes.iter().map(String::as_str));
        let links: Vec<&Edge> = graph
            .edges
            .iter()
            .filter(|edge| leading.contains(edge.to.as_str()))
            .collect();
        let mut events = Vec::new();
        for links in links.chunk_by(|left, right| left.from == right.from) {
            let file = &links[0].from;
            let kept = includes::lines(&self.context.file(self.without, file)?);
            for link in links.iter().filter(|link| {
                kept.iter()
                    .all(|line| line.include.name != link.line.include.name)
            }) {
                events.extend(
                    self.cuts(index.declaration_changes_at(&link.line.include.name, file)?)?,
                );
            }
        }
        Ok(events)
    }

    /// Those changes that take an `#include` away, going from the version that reaches the name.
    fn cuts(&self, changes: Vec<DeclarationChange>) -> Result<Vec<Event>> {
        let is_cut = |change: &&DeclarationChange| {
            let far_side = if self.with_is_older {
                &change.after
            } else {
                &change.before
            };
            far_side.is_none()
                && self.context.scope.commits.contains(change.commit)
                && self.context.driver.viewpoint().can_see(&change.path)
        };
        changes
            .iter()
            .filter(is_cut)
            .map(|change| timeline::event(self.context, change, change))
            .collect()
    }

    fn decisive<'e>(
        &self,
        graph: &IncludeGraph,
        suspects: &'e [Event],
    ) -> Result<Option<&'e Event>> {
        let repo = self.context.index.repo();
        let homes: FxHashSet<&str> = self.homes.iter().map(String::as_str).collect();
        // A configuration that is not known decides the conditional lines, so they count only if
        // the name cannot be reached without them.
        let strict = self.reached(graph, &homes, true).next().is_some();
        let reaches = |revision| -> Result<bool> {
            let graph = graph_at(self.context, revision, self.file)?;
            for home in self.reached(&graph, &homes, strict) {
                if self.declares(&self.context.file(revision, home)?) {
                    return Ok(true);
                }
            }
            Ok(false)
        };
        for suspect in suspects.iter().take(MOST_TRIALS) {
            let after = suspect.commit.id;
            let Some(&before) = repo.commit(after)?.parents.first() else {
                continue;
            };
            let (near, far) = if self.with_is_older {
                (before, after)
            } else {
                (after, before)
            };
            if reaches(near)? && !reaches(far)? {
                return Ok(Some(suspect));
            }
        }
        Ok(None)
    }

    /// Two branches can each cut one of two chains. The cut nearest the name is then the cause.
    fn likeliest<'e>(&self, suspects: &'e [Event]) -> Option<&'e Event> {
        let is_nearest = |event: &&Event| {
            event.name == self.name
                || self
                    .homes
                    .iter()
                    .any(|home| included_as(home) == event.name)
        };
        suspects.iter().find(is_nearest).or(suspects.first())
    }

    fn reached<'g>(
        &self,
        graph: &'g IncludeGraph,
        homes: &FxHashSet<&str>,
        strict: bool,
    ) -> impl Iterator<Item = &'g str> {
        // The declaring header itself is often one of several that a configuration picks from.
        let usable =
            |edge: &Edge| !strict || !edge.line.conditional || homes.contains(edge.to.as_str());
        graph
            .reached(usable)
            .into_iter()
            .filter(|file| homes.contains(file))
    }

    fn declares(&self, header: &[u8]) -> bool {
        let mut declared = declarations::of_file(header).into_iter();
        declared.any(|found| found.name == self.name && found.kind != DeclarationKind::Member)
    }
}
