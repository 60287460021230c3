//! Among a name's events, finds the one that broke the driver.

use prequel_indexer::{Declared, DeclaredKind};
use prequel_reduce::{Issue, Kind};
use prequel_syntax::{Type, is_keyword};

use super::{Change, Event, EventKind, Space, Subject, events};
use crate::Result;
use crate::context::Context;
use crate::driver::names_in;

impl Space {
    pub(crate) fn of_issue(issue: &Issue) -> Self {
        match issue.kind {
            Kind::MissingHeader => Self::File,
            Kind::ModpostUndefined | Kind::ModpostGplOnly | Kind::ModpostNamespace => Self::Export,
            Kind::IncompleteType => Self::Tag,
            _ if issue.details.tag.is_some() => Self::Tag,
            _ => Self::Ordinary,
        }
    }
}

/// Whether a declaration of this kind can be what the issue is about. A typedef that outlives a
/// macro of its name does not stand in for it.
pub fn could_be_meant(issue: &Issue, kind: DeclaredKind) -> bool {
    let is_called = issue.kind == Kind::UnknownFunction;
    Space::of(kind) == Space::of_issue(issue) && !(is_called && kind == DeclaredKind::Typedef)
}

/// The subject's declarations in one space at both versions, and its events between them.
pub struct Story {
    pub at_source: Vec<Declared>,
    pub at_target: Vec<Declared>,
    pub events: Vec<Event>,
}

impl Story {
    pub fn of(context: &Context, subject: &Subject, space: Space) -> Result<Self> {
        let at = |revision| -> Result<Vec<(String, Declared)>> {
            let mut found = context.declared(revision, subject)?;
            found.retain(|(_, declared)| Space::of(declared.kind) == space);
            context
                .driver
                .viewpoint()
                .keep_visible(&mut found, |(path, _)| path);
            Ok(found)
        };
        let sides = [at(context.source)?, at(context.target)?];
        // A private namesake in one version is not the public name of the other.
        let is_visible = |(path, _): &(String, Declared)| context.driver.viewpoint().can_see(path);
        let is_public = sides.iter().flatten().any(is_visible);
        let [at_source, at_target] = sides.map(|found| {
            let relevant = found
                .into_iter()
                .filter(|found| !is_public || is_visible(found));
            relevant.map(|(_, declared)| declared).collect()
        });
        let mut events = events(context, subject)?;
        events.retain(|event| event.space() == space);
        Ok(Self {
            at_source,
            at_target,
            events,
        })
    }

    /// Leaves out the namesakes that the issue cannot be about.
    pub fn about(mut self, issue: &Issue) -> Self {
        self.at_source
            .retain(|declared| could_be_meant(issue, declared.kind));
        self.at_target
            .retain(|declared| could_be_meant(issue, declared.kind));
        self.events.retain(|event| match event.kind {
            EventKind::Declaration(kind) => could_be_meant(issue, kind),
            EventKind::Header => true,
        });
        self
    }

    /// Where the name went for good, or for a backport where it last came.
    pub fn loss(&self, context: &Context) -> Option<&Event> {
        self.turn(context, context.is_backport())
    }

    /// Where the name came, or for a backport where it went.
    pub fn gain(&self, context: &Context) -> Option<&Event> {
        self.turn(context, !context.is_backport())
    }

    /// Both versions have a function of this name, but no call fits the two.
    pub fn is_reused(&self) -> bool {
        let counts = |declared: &[Declared]| {
            declared
                .iter()
                .filter_map(parameter_count)
                .collect::<Vec<_>>()
        };
        let (ours, theirs) = (counts(&self.at_source), counts(&self.at_target));
        !ours.is_empty() && !theirs.is_empty() && ours.iter().all(|count| !theirs.contains(count))
    }

    /// The last time that the name came to exist, or ceased to. Counting its declarations passes
    /// over stubs, and the same patch taken on two branches.
    fn turn(&self, context: &Context, appears: bool) -> Option<&Event> {
        let at_start = context.oriented(&self.at_source, &self.at_target).0.len() as i64;
        // Exports and headers are not surveyed, and a name that ceases was there.
        let mut count = at_start.max(i64::from(!appears));
        let turns = self.events.iter().filter(|event| {
            let existed = count > 0;
            count = (count + event.growth).max(0);
            existed != appears && (count > 0) == appears
        });
        let towards = |event: &&Event| event.growth != 0 && (event.growth > 0) == appears;
        turns.last().or_else(|| match appears {
            true => self.events.iter().find(towards),
            false => self.events.iter().rfind(towards),
        })
    }

    /// The event after which the declaration no longer fits what the compiler complained of.
    pub fn misfit(&self, context: &Context, issue: &Issue) -> Result<Option<&Event>> {
        let mut changing = Vec::new();
        for event in self
            .events
            .iter()
            .filter(|event| event.change == Change::Changed)
        {
            if !only_renames_a_type(context, event)? {
                changing.push(event);
            }
        }
        let aspect = |declared: Option<&Declared>| aspect(issue, declared?);
        let sides = |event: &Event| {
            context.oriented(aspect(event.before.as_ref()), aspect(event.after.as_ref()))
        };
        let expected = aspect(self.at_source.first());
        let touching: Vec<&Event> = changing
            .iter()
            .copied()
            .filter(|event| event.touches(issue))
            .collect();
        let leaving = touching.iter().rfind(|event| sides(event).0 == expected);
        let nearest = |events: &'_ [&'_ Event]| {
            context
                .oriented(events.first(), events.last())
                .0
                .map(|event| event.number)
        };
        let number = leaving
            .map(|event| event.number)
            .or(nearest(&touching))
            .or(nearest(&changing));
        let found = changing
            .into_iter()
            .find(|event| Some(event.number) == number);
        // The name went, and came back with another meaning.
        Ok(found.or_else(|| self.loss(context).filter(|_| self.gain(context).is_some())))
    }
}

impl Event {
    /// Whether it changes the part of the declaration that the compiler complained of.
    pub(crate) fn touches(&self, issue: &Issue) -> bool {
        let part = |side: &Option<Declared>| aspect(issue, side.as_ref()?);
        part(&self.before) != part(&self.after)
    }
}

/// The part of a declaration that an issue of this kind is about.
fn aspect(issue: &Issue, declared: &Declared) -> Option<String> {
    if declared.kind == DeclaredKind::Macro
        || matches!(issue.kind, Kind::ArgCount | Kind::MacroArgs)
    {
        return parameter_count(declared).map(|count| count.to_string());
    }
    let ty = declared
        .declaration()
        .and_then(|declaration| declaration.ty());
    let callable = ty.as_ref().and_then(Type::callable);
    Some(match (issue.kind, callable, issue.details.argument) {
        (Kind::ArgType, Some((_, parameters)), Some(position)) => parameters
            .get((position as usize).checked_sub(1)?)?
            .to_string(),
        (Kind::ReturnType, Some((result, _)), _) => result.to_string(),
        _ => declared.signature.clone(),
    })
}

/// `None` for what cannot be called, and for what takes any number of arguments.
pub fn parameter_count(declared: &Declared) -> Option<usize> {
    prequel_kernel::signature::parameter_count_of(&declared.declaration()?)
}

/// A struct's new name breaks no driver while a macro keeps the old one alive.
fn only_renames_a_type(context: &Context, event: &Event) -> Result<bool> {
    let (Some(before), Some(after)) = (&event.before, &event.after) else {
        return Ok(false);
    };
    let words = |declared: &Declared| -> Vec<String> {
        declared
            .signature
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .map(str::to_owned)
            .collect()
    };
    let (old, new) = (words(before), words(after));
    if old.len() != new.len() || old == new {
        return Ok(false);
    }
    let newer = context.oriented(context.source, context.target).1;
    for (old, _) in old.into_iter().zip(new).filter(|(old, new)| old != new) {
        let declared = context.declared(newer, &Subject::Name(old))?;
        if !declared
            .iter()
            .any(|(_, declared)| declared.kind == DeclaredKind::Macro)
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The typedefs in a declaration, any of which may be what really changed.
pub fn typedefs_in(context: &Context, declared: &Declared) -> Result<Vec<Subject>> {
    let mut names: Vec<_> = names_in(declared.signature.as_bytes())
        .into_iter()
        .collect();
    names.retain(|name| *name != declared.name && !is_keyword(name.as_bytes()));
    names.sort();
    let mut typedefs = Vec::new();
    for subject in names.into_iter().map(Subject::Name) {
        let found = context.declared(context.source, &subject)?;
        // Integer types are respelt often, to no effect on their users.
        let is_callback = |declared: &Declared| {
            declared.kind == DeclaredKind::Typedef && declared.text.contains('(')
        };
        if found.iter().any(|(_, declared)| is_callback(declared)) {
            typedefs.push(subject);
        }
    }
    Ok(typedefs)
}
