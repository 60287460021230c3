//! Works out what the steps that set a protocol floor come to, over the ways through the program.

use super::{Link, Use};
use crate::flow::{Branch, Event, Switch, Way};
use crate::libraries::State;
use crate::vocabulary::{Names, has_part};

const STATUSES: Names = &[
    "e", "err", "errno", "error", "n", "ok", "r", "rc", "res", "result", "ret", "retval", "rv",
    "state", "status", "success", "code",
];
/// Parts of names that say only whether TLS is used at all, or has got that far.
const STATUS_WORDS: Names = &[
    "ssl",
    "tls",
    "https",
    "connect",
    "handshake",
    "init",
    "curl",
    "secure",
];

/// A call that changes a protection.
#[derive(Clone)]
pub struct Step<'p, 'a> {
    pub cause: &'p Use<'p, 'a>,
    pub states: Vec<State>,
}

/// A state that the protection may end in, and the call that leaves it so.
pub type Ending<'p, 'a> = (State, Option<&'p Use<'p, 'a>>);

#[derive(Clone)]
struct Placed<'p, 'a> {
    step: Step<'p, 'a>,
    /// The real choices on the way to it, outermost first.
    turns: Vec<Way>,
}

impl<'p, 'a> Step<'p, 'a> {
    pub fn new(cause: &'p Use<'p, 'a>, states: Vec<State>) -> Self {
        Self { cause, states }
    }
}

pub fn has(endings: &[Ending], state: State) -> bool {
    endings.iter().any(|(it, _)| *it == state)
}

pub fn is_only(endings: &[Ending], state: State) -> bool {
    endings.iter().all(|(it, _)| *it == state)
}

impl<'p, 'a> Link<'p, 'a> {
    pub(super) fn outcome(
        &self,
        first: Vec<Ending<'p, 'a>>,
        steps: &[Step<'p, 'a>],
    ) -> Vec<Ending<'p, 'a>> {
        let only_off = steps.iter().all(|it| !it.states.contains(&State::On));
        let mut placed: Vec<_> = steps.iter().map(|it| self.place(it, only_off)).collect();
        // A connection's own setting outranks its context's.
        placed.sort_by_key(|it| (it.step.cause.contexts.is_empty(), it.step.cause.event.order));
        self.across_entries(first, &placed)
    }

    /// When a function with unknown callers runs is not known, so it overrides only the default.
    fn across_entries(
        &self,
        first: Vec<Ending<'p, 'a>>,
        steps: &[Placed<'p, 'a>],
    ) -> Vec<Ending<'p, 'a>> {
        let mut endings = first;
        for level in steps
            .chunk_by(|a, b| a.step.cause.contexts.is_empty() == b.step.cause.contexts.is_empty())
        {
            let (own, foreign): (Vec<_>, Vec<_>) = level
                .iter()
                .partition(|it| self.shares_entry(it.step.cause.event));
            endings = run(endings, &own, 0);
            for entry in
                foreign.chunk_by(|a, b| a.step.cause.event.shares_entry_with(b.step.cause.event))
            {
                let mut more = run(vec![(State::Unsure, None)], entry, 0);
                let is_certain = more.iter().all(|(_, cause)| cause.is_some());
                more.retain(|(_, cause)| cause.is_some());
                endings.retain(|(_, cause)| !is_certain || cause.is_some());
                endings.extend(more);
            }
        }
        endings
    }

    fn place(&self, step: &Step<'p, 'a>, only_off: bool) -> Placed<'p, 'a> {
        let (calls, event) = (self.calls, step.cause.event);
        let mut turns = Vec::new();
        for branch in calls.trace.enclosing(event) {
            if let Some(way) = branch.way
                && !self
                    .anchors()
                    .any(|it| self.ways_to(it).any(|it| it.arm == way.arm))
                && self.is_choice(branch, way, step, only_off)
            {
                turns.push(way);
            }
        }
        // A function that only other programs call is for its caller to choose.
        let entry =
            (event.stack.first()).filter(|_| !self.anchors().any(|it| it.shares_entry_with(event)));
        if step.states != [State::Off]
            && entry.is_some_and(|it| calls.program.relevance.uncalled.contains(it))
        {
            let way = Way {
                fork: 0,
                arm: 0,
                ways: 2,
                is_rest: false,
                depth: 0,
            };
            turns.push(way);
        }
        turns.reverse();
        Placed {
            step: step.clone(),
            turns,
        }
    }

    fn ways_to(&self, event: &Event) -> impl Iterator<Item = Way> + use<'p, 'a> {
        self.calls.trace.enclosing(event).filter_map(|it| it.way)
    }

    /// Whether no run makes both calls.
    pub(super) fn excludes(&self, first: &Event, second: &Event) -> bool {
        let parts = |a: Way| {
            self.ways_to(second)
                .any(|b| a.fork == b.fork && a.arm != b.arm)
        };
        self.ways_to(first).any(parts)
    }

    /// False for a test that every working connection passes: of a result, a status or a pointer.
    fn is_choice(&self, branch: &Branch<'a>, way: Way, step: &Step, only_off: bool) -> bool {
        let (calls, guard, event) = (self.calls, &branch.guard, step.cause.event);
        let subject = event
            .arguments
            .get(step.cause.call.subject)
            .and_then(|it| it.switch);
        let is_status = |it: &Switch| {
            subject.is_some_and(|subject| subject.name == it.name)
                || STATUSES.contains(&it.name)
                || has_part(it.name, STATUS_WORDS)
                || calls.program.relevance.names.contains(it.name)
        };
        let is_near = way.depth == event.stack.len();
        match only_off {
            _ if guard.switches.iter().all(is_status) => false,
            true => is_near && !(way.is_rest && guard.checks_a_result),
            false => !way.is_rest,
        }
    }
}

/// Takes the steps in order. Those of one fork are taken arm by arm, and their endings joined.
fn run<'p, 'a>(
    mut endings: Vec<Ending<'p, 'a>>,
    steps: &[&Placed<'p, 'a>],
    depth: usize,
) -> Vec<Ending<'p, 'a>> {
    let way = |it: &Placed| it.turns.get(depth).copied();
    let is_same_fork =
        |a: &&Placed, b: &&Placed| way(a).zip(way(b)).is_some_and(|(a, b)| a.fork == b.fork);
    for fork in steps.chunk_by(is_same_fork) {
        let Some(Way { ways, .. }) = way(fork[0]) else {
            let Step { cause, states, .. } = &fork[0].step;
            endings = states.iter().map(|&it| (it, Some(*cause))).collect();
            continue;
        };
        let arms: Vec<_> = fork
            .chunk_by(|a, b| way(a).map(|it| it.arm) == way(b).map(|it| it.arm))
            .collect();
        let mut joined: Vec<_> = arms
            .iter()
            .flat_map(|it| run(endings.clone(), it, depth + 1))
            .collect();
        if arms.len() < ways {
            joined.extend(endings);
        }
        joined.sort_by_key(|(state, cause)| (*state as u8, cause.map(|it| it.event.id)));
        joined.dedup_by_key(|(state, cause)| (*state, cause.map(|it| it.event.id)));
        endings = joined;
    }
    endings
}
