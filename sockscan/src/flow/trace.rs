//! The calls that a package makes to the watched API, and questions about them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::branching::{Branch, BranchId, Guard, Switch, Way};
use super::{Handover, Reaction, Value, Values};
use crate::libraries::{Call, Library};
use crate::program::FunctionId;
use crate::source::Site;
use crate::tree::compare;

const MAX_DERIVATIONS: usize = 4;

pub type EventId = usize;

/// One call, as reached by one chain of callers.
#[derive(Default)]
pub struct Event<'a> {
    pub id: EventId,
    pub name: &'a str,
    pub site: Site,
    /// For a call within a macro, its place there.
    pub written: Site,
    /// The functions that lead to it, the one that holds it last.
    pub stack: Vec<FunctionId>,
    /// The same, with the place of each call.
    pub path: Vec<Hop>,
    pub arguments: Vec<Argument<'a>>,
    pub callbacks: Vec<Callback<'a>>,
    /// The call that was given the callback in which this one is made.
    pub installer: Option<EventId>,
    pub tests: Vec<Test<'a>>,
    /// The places of the tests that lead to no more than a message.
    pub idle_tests: Vec<(Site, Reaction)>,
    /// Where a look-up's result is first used with no test before.
    pub blind_use: Option<Site>,
    /// Whether its result is stored or returned to code that may not have been followed.
    pub escapes: bool,
    /// Whether its result is handed to a function of the package that was not walked.
    pub lost: bool,
    /// Whether what it stored through a pointer escapes or is lost.
    pub output_escapes: bool,
    /// Whether a later call in its run, of a function in its file, was not walked for the budget.
    pub is_cut_short: bool,
    pub in_unused_code: bool,
    pub(super) branch: BranchId,
    /// Its place in the last pass, from 1; 0 if that pass did not reach it.
    pub order: usize,
}

#[derive(Clone, Copy)]
pub struct Hop {
    pub site: Site,
    pub function: FunctionId,
    /// Whether the function is only handed over there, for someone else to call.
    pub is_later: bool,
}

#[derive(Default)]
pub struct Argument<'a> {
    pub values: Values<'a>,
    /// What it pointed at, at the time: each member by name, and the whole as "".
    pub contents: Vec<(&'a str, Values<'a>)>,
    /// What must hold for it not to be zero, where it is that simple.
    pub switch: Option<Switch<'a>>,
}

/// A function given to the API, walked with unknown arguments.
#[derive(Clone)]
pub struct Callback<'a> {
    pub name: &'a str,
    pub site: Site,
    pub function: Option<FunctionId>,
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

#[derive(Default)]
pub struct Trace<'a> {
    pub(super) events: Vec<Event<'a>>,
    by_name: FxHashMap<&'a str, Vec<EventId>>,
    branches: Vec<Branch<'a>>,
    pub(super) clock: usize,
    /// The calls that make TLS objects.
    pub(super) makers: FxHashMap<EventId, (&'static Library, &'static Call)>,
    pub handovers: Vec<Handover>,
    /// The TLS objects that the entry being walked has made.
    pub(super) recent: Vec<EventId>,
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

    pub fn reaction_to(&self, test: &Test) -> Reaction {
        let idle = self.idle_tests.iter().find(|(site, _)| *site == test.site);
        idle.map_or(Reaction::Acts, |&(_, reaction)| reaction)
    }

    fn acting_tests(&self) -> impl Iterator<Item = &Test<'a>> {
        (self.tests.iter()).filter(|it| self.reaction_to(it) == Reaction::Acts)
    }

    /// Whether something depends on the result, or may do so out of sight.
    pub fn is_heeded(&self) -> bool {
        self.escapes || self.lost || self.acting_tests().next().is_some()
    }

    /// The same, for what it stored through a pointer.
    pub fn is_output_heeded(&self) -> bool {
        self.output_escapes || (self.acting_tests()).any(|it| it.subject == Value::Output(self.id))
    }

    pub fn shares_entry_with(&self, other: &Event) -> bool {
        self.stack.first() == other.stack.first()
    }
}

impl<'a> Trace<'a> {
    pub(super) fn restart(&mut self) {
        self.branches.clear();
        self.handovers.clear();
        self.open_branch(0, Guard::default());
        self.events.iter_mut().for_each(|event| event.order = 0);
    }

    pub(super) fn open_branch(&mut self, parent: BranchId, guard: Guard<'a>) -> BranchId {
        let way = None;
        self.branches.push(Branch { parent, guard, way });
        self.branches.len() - 1
    }

    /// The clock, and the number of branches.
    pub(super) fn mark(&self) -> (usize, usize) {
        (self.clock, self.branches.len())
    }

    /// Nothing asks about the branches of a finished walk that made no call of the API.
    pub(super) fn drop_idle_branches(&mut self, (clock, count): (usize, usize)) {
        if self.clock == clock {
            self.branches.truncate(count);
        }
    }

    pub(super) fn place_branch(&mut self, id: BranchId, way: Way) {
        self.branches[id].way = Some(way);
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
        for (value, id) in values.iter().filter_map(|it| Some((it, it.event()?))) {
            self.events[id].escapes = true;
            self.events[id].output_escapes |= value == Value::Output(id);
        }
    }

    pub(super) fn cut_short(&mut self, file: u32) {
        for &id in &self.recent {
            self.events[id].is_cut_short |= self.events[id].site.file == file;
        }
    }

    pub(super) fn lose(&mut self, value: Value) {
        if let Some(id) = value.event() {
            self.events[id].lost = true;
            self.events[id].output_escapes |= value == Value::Output(id);
        }
    }

    /// In the order of their first walk.
    pub fn all_calls(&self) -> impl Iterator<Item = &Event<'a>> {
        self.events.iter().filter(|it| it.order > 0)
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
        self.may_be(call, &subject, &self.origins(&subject, makers), target)
    }

    /// As [`Self::may_act_on`], for a subject whose origins are already known.
    pub fn may_be(
        &self,
        call: &Event,
        subject: &Values,
        origins: &[&Event],
        target: &Event,
    ) -> bool {
        // Where a walk was cut short, what was seen for the target's twins holds for it too.
        let is_unsettled = target.lost
            || target.is_cut_short
            || (self.unsettled.contains(&target.id) && subject.is_uncertain());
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

    pub(super) fn branches_from(
        &self,
        innermost: BranchId,
    ) -> impl Iterator<Item = &Branch<'a>> + use<'_, 'a> {
        let ids = std::iter::successors(Some(innermost), |&id| Some(self.branches[id].parent));
        ids.take_while(|&id| id > 0).map(|id| &self.branches[id])
    }

    /// The branches that the call is made in, innermost first.
    pub fn enclosing(&self, event: &Event) -> impl Iterator<Item = &Branch<'a>> + use<'_, 'a> {
        self.branches_from(if event.order > 0 { event.branch } else { 0 })
    }

    /// What is known to hold where the call is made.
    pub fn facts(&self, event: &Event) -> impl Iterator<Item = (&Test<'a>, bool)> {
        self.enclosing(event).flat_map(Branch::facts)
    }

    /// Whether every successful run that makes the call `given` makes the call `then` too.
    pub fn implies(&self, given: &Event, then: &Event) -> bool {
        let needed = self.enclosing(then).find(|it| it.is_optional());
        needed.is_some_and(|needed| self.enclosing(given).any(|it| std::ptr::eq(it, needed)))
    }

    /// Whether every run that reaches `then` without an error passes `first`.
    pub fn always_before(&self, first: &Event, then: &Event) -> bool {
        let mut arms = (self.enclosing(first).filter(|it| !it.guard.checks_a_result))
            .filter_map(|it| it.way)
            .filter(|it| !it.is_rest);
        arms.all(|way| {
            self.enclosing(then)
                .any(|it| it.way.is_some_and(|it| it.arm == way.arm))
        })
    }

    /// Whether one walk made both calls, in this order.
    pub fn precedes(&self, first: &Event, second: &Event) -> bool {
        first.shares_entry_with(second) && first.order < second.order
    }
}
