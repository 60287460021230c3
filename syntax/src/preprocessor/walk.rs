//! The walk itself: one unit, through all that it includes.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Binding, Directives, Liveness, MacroTable, Step};
use crate::condition::{self, Environment, Meaning};
use crate::includes::{Include, SearchPath};

/// The depth at which gcc gives up too.
const MAX_INCLUDE_DEPTH: usize = 200;
/// A large driver's unit takes about 100,000 steps. Only headers that include themselves take more.
const MAX_STEPS: usize = 20_000_000;

/// A file that can be included.
#[derive(Debug)]
pub struct Source {
    pub path: Arc<str>,
    pub directives: Directives,
    /// It is the driver's and not the kernel's.
    pub is_own: bool,
}

pub trait Files {
    fn open(&self, path: &str) -> Option<Arc<Source>>;
}

#[derive(Debug, Clone)]
pub struct Reached {
    /// It is read whatever the unknown conditions come to.
    pub certain: bool,
    pub source: Arc<Source>,
    pub liveness: Liveness,
    /// It has `#pragma once`.
    once: bool,
}

/// An `#include` in one of the driver's files that finds nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Missing {
    pub from: Arc<str>,
    pub line: Range<usize>,
    pub include: Include,
    pub certain: bool,
}

#[derive(Debug, Default)]
pub struct Preprocessed {
    /// As they are at the end of the unit.
    pub macros: MacroTable,
    pub reached: FxHashMap<Arc<str>, Reached>,
    pub missing: Vec<Missing>,
    /// The driver's `#error` lines that are certain to be read.
    pub errors: Vec<(Arc<str>, Range<usize>)>,
}

/// Reads `sources` in order, as one unit, starting with these macros.
pub fn preprocess(
    sources: &[Arc<Source>],
    macros: MacroTable,
    search: &SearchPath,
    files: &dyn Files,
) -> Preprocessed {
    let mut walk = Walk {
        search,
        files,
        result: Preprocessed {
            macros,
            ..Preprocessed::default()
        },
        trail: Vec::new(),
        doubts: 0,
        steps: 0,
    };
    for source in sources {
        walk.file(source, 0);
    }
    walk.result
}

struct Walk<'a> {
    search: &'a SearchPath,
    files: &'a dyn Files,
    result: Preprocessed,
    /// Each binding made under an unknown condition, with the one that it replaced.
    trail: Vec<(Binding, Option<Binding>)>,
    /// How many of the open conditionals are undecided.
    doubts: usize,
    steps: usize,
}

/// A conditional that is being read.
#[derive(Default)]
struct Open {
    /// One of the branches so far is known to hold, so no later one is taken.
    settled: bool,
    doubt: Option<Doubt>,
}

/// The branches of an undecided conditional each start from the same macros.
struct Doubt {
    trail_length: usize,
    in_branch: bool,
    /// What each finished branch bound.
    endings: Vec<MacroTable>,
    /// A name that must be defined if the first branch is not taken, as after `#ifndef`.
    otherwise_defined: Option<Binding>,
}

/// What a condition in one file can ask about.
struct Scope<'a> {
    walk: &'a Walk<'a>,
    source: &'a Source,
}

impl Environment for Scope<'_> {
    fn meaning(&self, name: &str) -> Meaning<'_> {
        let macros = &self.walk.result.macros;
        if self.source.is_own {
            macros.meaning(name)
        } else {
            macros.meaning_in_kernel(name)
        }
    }

    fn has_include(&self, include: &Include) -> Option<bool> {
        Some(self.walk.find(include, self.source, false).is_some())
    }
}

impl Walk<'_> {
    fn file(&mut self, source: &Arc<Source>, depth: usize) {
        if depth > MAX_INCLUDE_DEPTH || !self.enter(source) {
            return;
        }
        let lines = &source.directives.lines;
        let mut open: Vec<Open> = Vec::new();
        let mut at = 0;
        while let Some(line) = lines.get(at) {
            self.steps += 1;
            match &line.step {
                Step::Branch {
                    condition,
                    first,
                    next,
                } => {
                    open.extend(first.then(Open::default));
                    if let Some(conditional) = open.last_mut()
                        && !self.branch(source, at, condition.as_deref(), conditional)
                    {
                        at = *next;
                        continue;
                    }
                }
                Step::Endif => self.close(open.pop().unwrap_or_default()),
                Step::Bind(binding) => self.bind(binding.clone()),
                Step::Include {
                    include,
                    skips_self,
                } => match self.find(include, source, *skips_self) {
                    Some(found) => self.file(&found, depth + 1),
                    None => self.miss(include, source, &line.range),
                },
                Step::ComputedInclude(operand) => {
                    let include = condition::computed_include(operand, &self.scope(source));
                    if let Some(found) = include.and_then(|it| self.find(&it, source, false)) {
                        self.file(&found, depth + 1);
                    }
                }
                Step::PragmaOnce => {
                    if let Some(reached) = self.result.reached.get_mut(&source.path) {
                        reached.once = true;
                    }
                }
                Step::Error if source.is_own && self.doubts == 0 => {
                    let error = (source.path.clone(), line.range.clone());
                    self.result.errors.push(error);
                }
                Step::Error => {}
            }
            at += 1;
        }
    }

    /// Notes that the file is reached, and says whether it needs reading.
    fn enter(&mut self, source: &Arc<Source>) -> bool {
        let certain = self.doubts == 0;
        let guard = source.directives.guard.as_deref();
        let bound = guard.and_then(|guard| self.result.macros.get(guard));
        let is_guarded = bound.map_or(Some(false), |bound| bound.meaning().is_defined());
        if let Some(reached) = self.result.reached.get_mut(&source.path) {
            let was_certain = reached.certain;
            reached.certain |= certain;
            // A header that may have been read is read again once it is certain, since its macros
            // are then defined one way or the other.
            if is_guarded.unwrap_or(!certain) || (reached.once && (was_certain || !certain)) {
                return false;
            }
        } else {
            let reached = Reached {
                certain,
                source: Arc::clone(source),
                liveness: Liveness::new(&source.directives),
                once: false,
            };
            self.result.reached.insert(source.path.clone(), reached);
        }
        let may_seem_unknown = is_guarded.is_none() || source.is_own;
        if let Some(guard) = guard.filter(|_| may_seem_unknown && is_guarded != Some(true)) {
            self.bind(Binding::undefined(guard));
        }
        self.steps < MAX_STEPS
    }

    fn scope<'s>(&'s self, source: &'s Source) -> Scope<'s> {
        Scope { walk: self, source }
    }

    fn find(&self, include: &Include, from: &Source, skips_self: bool) -> Option<Arc<Source>> {
        let mut skipping = skips_self;
        let found = self.search.find(include, &from.path, |path| {
            let is_skipped = skipping;
            skipping &= path != &*from.path;
            (!is_skipped).then(|| self.files.open(path))?
        });
        // `#include_next` of another name searches from the start.
        found.or_else(|| skipping.then(|| self.find(include, from, false))?)
    }

    fn miss(&mut self, include: &Include, from: &Source, line: &Range<usize>) {
        if !from.is_own {
            return;
        }
        // The kernel's headers are all in folders, so this one is the driver's, and is generated.
        let is_own = !include.name.contains('/') && include.quoted;
        self.result.macros.lacks_own_definitions |= is_own && self.doubts == 0;
        self.result.missing.push(Missing {
            from: from.path.clone(),
            line: line.clone(),
            include: include.clone(),
            certain: self.doubts == 0,
        });
    }

    fn bind(&mut self, binding: Binding) {
        if self.doubts == 0 {
            self.result.macros.bind(binding);
        } else {
            let replaced = self.result.macros.bind(binding.clone());
            self.trail.push((binding, replaced));
        }
    }

    /// Starts a branch, and says whether it may be taken.
    fn branch(&mut self, source: &Source, at: usize, test: Option<&str>, open: &mut Open) -> bool {
        if let Some(doubt) = &mut open.doubt {
            self.finish_branch(doubt);
        }
        let evaluated = !open.settled;
        let holds = match test {
            _ if open.settled => Some(false),
            Some(test) => condition::evaluate(test, &self.scope(source)),
            None => Some(true),
        };
        open.settled |= holds == Some(true);
        if holds.is_none() && open.doubt.is_none() {
            self.doubts += 1;
            let absent = test.and_then(condition::tested_name).filter(|test| !test.1);
            open.doubt = Some(Doubt {
                trail_length: self.trail.len(),
                in_branch: false,
                endings: Vec::new(),
                otherwise_defined: absent.map(|(name, _)| Binding::opaque(name)),
            });
        }
        let mut taken = holds;
        if let Some(doubt) = open.doubt.as_mut().filter(|_| holds != Some(false)) {
            (doubt.in_branch, taken) = (true, None);
        }
        if let Some(reached) = self.result.reached.get_mut(&source.path) {
            reached.liveness.record(at, evaluated, taken);
        }
        taken != Some(false)
    }

    /// Takes back what the branch bound, and keeps it for [`Self::close`].
    fn finish_branch(&mut self, doubt: &mut Doubt) {
        if !std::mem::take(&mut doubt.in_branch) {
            return;
        }
        let mut ending = MacroTable::default();
        self.steps += self.trail.len() - doubt.trail_length;
        for (binding, replaced) in self.trail.drain(doubt.trail_length..).rev() {
            match replaced {
                Some(replaced) => drop(self.result.macros.bind(replaced)),
                None => self.result.macros.unbind(binding.name()),
            }
            ending.bind_once(binding);
        }
        doubt.endings.push(ending);
    }

    /// Binds each name to what all the branches agree on.
    fn close(&mut self, open: Open) {
        let Some(mut doubt) = open.doubt else { return };
        self.finish_branch(&mut doubt);
        self.doubts -= 1;
        if !open.settled {
            doubt.endings.push(MacroTable::default());
        }
        if let Some(defined) = doubt.otherwise_defined {
            for ending in doubt.endings.iter_mut().skip(1) {
                ending.bind_once(defined.clone());
            }
        }
        let mut bound = MacroTable::default();
        for binding in doubt.endings.iter().flat_map(MacroTable::bindings) {
            bound.bind(binding.clone());
        }
        for binding in bound.bindings() {
            let before = self.result.macros.meaning_in_kernel(binding.name());
            let endings = doubt.endings.iter();
            let meanings =
                endings.map(|it| it.get(binding.name()).map_or(before, Binding::meaning));
            let agreed = meanings.fold(binding.clone(), Binding::or);
            self.bind(agreed);
        }
    }
}
