//! The calls that a package makes to the watched API, and questions about them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Value, Values};
use crate::program::FunctionId;
use crate::source::Site;
use crate::tree::compare;

const MAX_DERIVATIONS: usize = 4;

pub type EventId = usize;
pub type BranchId = usize;

/// One call, as reached by one chain of callers.
#[derive(Default)]
pub struct Event<'a> {
    pub id: EventId,
    pub name: &'a str,
    pub site: Site,
    /// The functions that lead to it, the one that holds it last.
    pub stack: Vec<FunctionId>,
    pub arguments: Vec<Argument<'a>>,
    pub callbacks: Vec<Callback<'a>>,
    pub tests: Vec<Test<'a>>,
    /// Whether its result is stored or returned to code that may not have been followed.
    pub escapes: bool,
    /// Whether its result is handed to a function of the package that was not walked.
    pub lost: bool,
    pub in_unused_code: bool,
    pub(super) branch: BranchId,
    /// Its place in the last pass, from 1; 0 if that pass did not reach it.
    pub(super) order: usize,
}

#[derive(Default)]
pub struct Argument<'a> {
    pub values: Values<'a>,
    /// What it pointed at, at the time: each member by name, and the whole as "".
    pub contents: Vec<(&'a str, Values<'a>)>,
}

/// A function given to the API, walked with unknown arguments.
#[derive(Clone)]
pub struct Callback<'a> {
    pub name: &'a str,
    pub site: Site,
    pub returns: Values<'a>,
    /// Whether it stores anything lasting, or can end the program.
    pub has_effects: bool,
}

/// A comparison of a call's result. Use as a truth value is `!= 0`.
#[derive(Clone, Copy, PartialEq)]
pub struct Test<'a> {
    pub subject: Value<'a>,
    pub operator: &'a str,
    pub operand: Option<i64>,
    pub site: Site,
}

/// A test, and how it came out.
pub type Fact<'a> = (Test<'a>, bool);

struct Branch<'a> {
    parent: BranchId,
    facts: Vec<Fact<'a>>,
    /// False for the code after an error check, which every successful run reaches.
    optional: bool,
}

#[derive(Default)]
pub struct Trace<'a> {
    pub(super) events: Vec<Event<'a>>,
    by_name: FxHashMap<&'a str, Vec<EventId>>,
    branches: Vec<Branch<'a>>,
    pub(super) clock: usize,
    /// The events that only the last pass met, too late for all their users to see them.
    pub(super) unsettled: Range<EventId>,
}

impl Test<'_> {
    pub fn outcome(&self, result: i64) -> Option<bool> {
        compare(self.operator, result, self.operand?)
    }
}

impl<'a> Argument<'a> {
    /// What the members of these names held.
    pub fn member(&self, names: &[&str]) -> Values<'a> {
        let named = self
            .contents
            .iter()
            .filter(|(name, _)| names.contains(name));
        named.flat_map(|(_, values)| values.iter()).collect()
    }

    /// Its own values, and all that it pointed at.
    pub fn everything(&self) -> Values<'a> {
        let contents = self.contents.iter().flat_map(|(_, values)| values.iter());
        self.values.iter().chain(contents).collect()
    }
}

impl<'a> Event<'a> {
    /// Empty where the call has too few arguments.
    pub fn argument(&self, position: usize) -> Values<'a> {
        self.arguments
            .get(position)
            .map(|it| it.values.clone())
            .unwrap_or_default()
    }

    pub fn member(&self, position: usize, names: &[&str]) -> Values<'a> {
        self.arguments
            .get(position)
            .map(|it| it.member(names))
            .unwrap_or_default()
    }

    pub fn is(&self, names: &[&str]) -> bool {
        names.contains(&self.name)
    }

    /// Whether the program looks at the result, or may do so out of sight.
    pub fn is_heeded(&self) -> bool {
        self.escapes || self.lost || !self.tests.is_empty()
    }
}

impl<'a> Trace<'a> {
    pub(super) fn restart(&mut self) {
        self.branches.clear();
        self.open_branch(0, Vec::new(), false);
        self.events.iter_mut().for_each(|event| event.order = 0);
    }

    pub(super) fn open_branch(
        &mut self,
        parent: BranchId,
        facts: Vec<Fact<'a>>,
        optional: bool,
    ) -> BranchId {
        self.branches.push(Branch {
            parent,
            facts,
            optional,
        });
        self.branches.len() - 1
    }

    pub(super) fn add(&mut self, name: &'a str, site: Site) -> EventId {
        let id = self.events.len();
        self.events.push(Event {
            id,
            name,
            site,
            ..Event::default()
        });
        self.by_name.entry(name).or_default().push(id);
        id
    }

    pub(super) fn escape(&mut self, values: &Values) {
        values
            .events()
            .for_each(|id| self.events[id].escapes = true);
    }

    pub fn event(&self, id: EventId) -> &Event<'a> {
        &self.events[id]
    }

    pub fn calls(&self, names: &[&str]) -> impl Iterator<Item = &Event<'a>> {
        let ids = names
            .iter()
            .filter_map(|name| self.by_name.get(*name))
            .flatten();
        ids.map(|&id| self.event(id)).filter(|it| it.order > 0)
    }

    /// The calls of `makers` that these values came from, directly or through the first argument
    /// of other calls: from a certificate to its connection, and on to its context.
    pub fn origins(&self, values: &Values, makers: &[&str]) -> Vec<&Event<'a>> {
        let (mut found, mut ids) = (Vec::new(), Vec::from_iter(values.events()));
        for _ in 0..MAX_DERIVATIONS {
            let events = std::mem::take(&mut ids)
                .into_iter()
                .map(|id| self.event(id));
            for event in events {
                match event.arguments.first() {
                    _ if event.is(makers) => found.push(event),
                    Some(first) => ids.extend(first.values.events()),
                    None => {}
                }
            }
            ids.sort_unstable();
            ids.dedup();
        }
        found
    }

    /// Whether the first argument of `call` may be what `target` made. A call on something that
    /// could not be followed may be on anything, so that it clears a finding and never causes one.
    pub fn may_act_on(&self, call: &Event, target: &Event, makers: &[&str]) -> bool {
        let subject = call.argument(0);
        let origins = self.origins(&subject, makers);
        // Where a walk was cut short, what was seen for the target's twins holds for it too.
        let is_unsettled =
            target.lost || (self.unsettled.contains(&target.id) && subject.is_uncertain());
        let untraced = origins.is_empty() || (target.lost && subject.is_uncertain());
        origins
            .iter()
            .any(|it| it.id == target.id || (is_unsettled && it.site == target.site))
            || (untraced && (target.in_unused_code || !call.in_unused_code))
    }

    /// The calls of `names` whose first argument is known to be what `target` made.
    pub fn calls_on(&self, names: &[&str], target: &Event) -> impl Iterator<Item = &Event<'a>> {
        let id = target.id;
        self.calls(names).filter(move |call| {
            call.arguments
                .first()
                .is_some_and(|it| it.values.events().any(|it| it == id))
        })
    }

    fn enclosing(&self, event: &Event) -> impl Iterator<Item = BranchId> {
        let innermost = (event.order > 0).then_some(event.branch);
        std::iter::successors(innermost, |&id| (id > 0).then(|| self.branches[id].parent))
    }

    /// What is known to hold where the call is made.
    pub fn facts(&self, event: &Event) -> impl Iterator<Item = &Fact<'a>> {
        self.enclosing(event)
            .flat_map(|id| &self.branches[id].facts)
    }

    /// Whether every successful run that makes the call `given` makes the call `then` too.
    pub fn implies(&self, given: &Event, then: &Event) -> bool {
        let needed = self.enclosing(then).find(|&id| self.branches[id].optional);
        needed.is_some_and(|needed| self.enclosing(given).any(|id| id == needed))
    }

    /// Whether one walk made both calls, in this order.
    pub fn precedes(&self, first: &Event, second: &Event) -> bool {
        first.stack.first() == second.stack.first() && first.order < second.order
    }
}
