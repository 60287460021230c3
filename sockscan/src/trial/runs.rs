//! A run is a bundle of paths that agree on all that concerns TLS. Runs split and merge again.
//!
//! Each run has a weight. An unknown condition gives half of it to each side, and an option gives
//! nearly all of it to its default. So a bad certificate that arrives with the same weight as a good
//! one is always taken, and one that arrives with nearly the same is taken by default.

use std::rc::Rc;

use super::handshake::{Peer, Settings};
use super::memory::CellId;
use super::values::{Atom, Taint, Value};
use crate::source::Site;

/// The share of the runs on which the user departs from one default.
pub const RARE: f64 = 1.0 / (1u64 << 40) as f64;
/// Shares below this come from options.
pub const BY_OPTION: f64 = 1.0 / (1u64 << 20) as f64;
const MAX_ALTERNATIVES: usize = 5;

pub type Runs<'a> = Vec<Run<'a>>;

/// What a variable may hold.
#[derive(Clone, PartialEq)]
pub enum Held<'a> {
    One(Value<'a>),
    /// Each with its share of the run's weight.
    Several(Rc<[(Value<'a>, f64)]>),
}

#[derive(Clone)]
pub struct Slot<'a> {
    pub cell: CellId,
    /// How many calls had been passed over when it was written.
    pub age: u32,
    pub held: Held<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Operand<'a> {
    pub value: Value<'a>,
    /// The variable that it was read from, so that a test can teach something of it.
    pub origin: Option<CellId>,
    /// Unless 0, the operand is these bits of that variable.
    pub mask: u32,
}

/// A branch that no known value decided.
pub struct Turn {
    pub site: Site,
    pub taken: bool,
    earlier: Option<Rc<Turn>>,
    depth: u32,
}

/// How far the connection has come, and what the program has done about its peer.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Progress {
    pub has_context: bool,
    pub is_made: bool,
    /// Whether it has been set going, and shakes hands later.
    pub is_started: bool,
    pub peer: Option<Peer>,
    /// The library's own verdict on the peer.
    pub verdict: i64,
    /// What the library objects to in the certificate that a callback is asked about.
    pub objection: i64,
    /// The installer of the callback that has overruled the library.
    pub overruled_at: Option<Site>,
    /// Whether a callback has failed the handshake, whatever the mode.
    pub is_fatal: bool,
    /// Whether only some versions or builds of the library let it come this far.
    pub is_outdated: bool,
    /// Whether its handshake has been counted, and it goes on only to see if there is another.
    pub is_settled: bool,
    pub is_reconfigured: bool,
    pub has_sent: bool,
    pub may_have_talked: bool,
    pub is_closed: bool,
    /// Whether it has met something that may have refused the peer, and could not be followed.
    pub is_in_doubt: bool,
    /// Whether it has stored a sign of the bad certificate, which other code may heed.
    pub has_noted: bool,
    /// Whether it has left a function by a way that a good certificate does not take.
    pub has_left: bool,
    /// The depth of the call in which it has gone the way of a failed handshake.
    pub failed_at: Option<u8>,
}

#[derive(Clone)]
pub struct Run<'a> {
    pub weight: f64,
    pub settings: Rc<Settings<'a>>,
    pub progress: Progress,
    /// How many calls of the library it has made. The furthest run is the one that succeeded.
    pub calls: u32,
    pub stack: Vec<Operand<'a>>,
    /// Sorted by cell.
    pub slots: Rc<Vec<Slot<'a>>>,
    turns: Option<Rc<Turn>>,
    pub doubt_at: Option<Site>,
    /// The option whose default it has departed from.
    pub departure: Option<CellId>,
}

impl<'a> From<Value<'a>> for Operand<'a> {
    fn from(value: Value<'a>) -> Self {
        Self {
            value,
            origin: None,
            mask: 0,
        }
    }
}

impl Progress {
    /// What keeps two runs apart. The rest is joined when they merge.
    fn essence(self) -> Self {
        let has_noted = self.has_noted && !self.is_in_doubt;
        Self {
            has_noted,
            has_left: false,
            may_have_talked: false,
            overruled_at: None,
            ..self
        }
    }
}

impl<'a> Held<'a> {
    /// An option: its default, and rarely anything else.
    pub fn usually(default: i64) -> Self {
        let other = super::values::Open::ANY
            .given("!=", default)
            .unwrap_or(Atom::ANY);
        Self::Several(Rc::new([
            (Atom::Int(default).into(), 1.0),
            (other.into(), RARE),
        ]))
    }

    pub fn alternatives(&self) -> impl Iterator<Item = (Value<'a>, f64)> {
        let (one, several) = match self {
            Self::One(value) => (Some((*value, 1.0)), &[][..]),
            Self::Several(all) => (None, &all[..]),
        };
        one.into_iter().chain(several.iter().copied())
    }

    /// One value that covers them all.
    pub fn summary(&self) -> Value<'a> {
        if let Self::One(value) = self {
            return *value;
        }
        let values = || self.alternatives().map(|(it, _)| it);
        let taint = values().map(|it| it.taint).max().unwrap_or(Taint::None);
        let all =
            |operator| values().all(|it| it.atom.compared(operator, Atom::Int(0)) == Some(true));
        let atom = match values().find(|it| it.atom.is_own()) {
            Some(own) => own.atom,
            None if all("<") => Atom::NEGATIVE,
            None if all("!=") => Atom::NON_ZERO,
            None => Atom::ANY,
        };
        Value::new(atom, taint)
    }

    fn joined(&self, share: f64, other: &Self, other_share: f64) -> Self {
        let ours = self.alternatives().map(|(it, part)| (it, part * share));
        let theirs = other
            .alternatives()
            .map(|(it, part)| (it, part * other_share));
        let mut all: Vec<(Value, f64)> = Vec::new();
        for (value, part) in ours.chain(theirs) {
            // What the arms of a branch assumed of an unknown value ends where they meet.
            let is_unknown = |it: Value| it.is_assumed || it == it.unassumed();
            let is_same = |it: Value| it == value || (is_unknown(it) && is_unknown(value));
            match all.iter_mut().find(|(it, _)| is_same(*it)) {
                Some((it, sum)) => {
                    if *it != value {
                        let named = if matches!(it.atom, Atom::Open(_)) {
                            *it
                        } else {
                            value
                        };
                        *it = Value {
                            taint: it.taint.max(value.taint),
                            ..named.unassumed()
                        };
                    }
                    *sum += part;
                }
                None => all.push((value, part)),
            }
        }
        match all[..] {
            [(only, _)] => Self::One(only),
            _ if all.len() > MAX_ALTERNATIVES => Self::One(Self::Several(all.into()).summary()),
            _ => Self::Several(all.into()),
        }
    }
}

impl<'a> Run<'a> {
    pub fn new(settings: Settings<'a>) -> Self {
        Self {
            weight: 1.0,
            settings: Rc::new(settings),
            progress: Progress::default(),
            calls: 0,
            stack: Vec::new(),
            slots: Rc::default(),
            turns: None,
            doubt_at: None,
            departure: None,
        }
    }

    pub fn with(&self, settings: Rc<Settings<'a>>, weight: f64) -> Self {
        Self {
            settings,
            weight,
            ..self.clone()
        }
    }

    pub fn push(&mut self, value: impl Into<Value<'a>>) {
        self.stack.push(value.into().into());
    }

    pub fn pop(&mut self) -> Operand<'a> {
        self.stack.pop().unwrap_or(Value::ANY.into())
    }

    pub fn drop_top(&mut self) {
        self.stack.pop();
    }

    /// Notes that something which could not be followed may have refused a bad peer.
    pub fn doubt(&mut self, applies: bool, site: Site) {
        if applies && self.is_bad() && !self.progress.is_in_doubt {
            (self.progress.is_in_doubt, self.doubt_at) = (true, Some(site));
        }
    }

    pub fn slot(&self, cell: CellId) -> Option<&Slot<'a>> {
        let at = self.slots.binary_search_by_key(&cell, |it| it.cell).ok()?;
        Some(&self.slots[at])
    }

    pub fn hold(&mut self, cell: CellId, age: u32, held: Held<'a>) {
        let slot = Slot { cell, age, held };
        match self.slots.binary_search_by_key(&cell, |it| it.cell) {
            Ok(at) if self.slots[at].age == age && self.slots[at].held == slot.held => {}
            Ok(at) => Rc::make_mut(&mut self.slots)[at] = slot,
            Err(at) => Rc::make_mut(&mut self.slots).insert(at, slot),
        }
    }

    pub fn forget(&mut self, is_gone: impl Fn(&Slot<'a>) -> bool) {
        if self.slots.iter().any(&is_gone) {
            Rc::make_mut(&mut self.slots).retain(|it| !is_gone(it));
        }
    }

    /// A copy for one side of a branch.
    pub fn turned(&self, site: Site, taken: bool, share: f64) -> Self {
        let earlier = self.turns.clone();
        let depth = earlier.as_ref().map_or(0, |it| it.depth) + 1;
        Self {
            weight: self.weight * share,
            turns: Some(Rc::new(Turn {
                site,
                taken,
                earlier,
                depth,
            })),
            ..self.clone()
        }
    }

    /// The turns that all its paths have taken, the last one first.
    pub fn turns(&self) -> impl Iterator<Item = &Turn> {
        std::iter::successors(self.turns.as_deref(), |it| it.earlier.as_deref())
    }

    pub fn is_bad(&self) -> bool {
        self.progress.peer.is_some_and(Peer::is_bad)
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.progress.essence() == other.progress.essence()
            && self.stack == other.stack
            && (Rc::ptr_eq(&self.settings, &other.settings) || self.settings == other.settings)
    }

    /// `absent` gives what a run holds in a cell that it has no slot for.
    fn absorb(&mut self, other: Self, absent: &mut impl FnMut(&Self, CellId) -> Slot<'a>) {
        let total = (self.weight + other.weight).max(f64::MIN_POSITIVE);
        let (share, other_share) = (self.weight / total, other.weight / total);
        if !Rc::ptr_eq(&self.slots, &other.slots) {
            let (mut ours, mut theirs) =
                (self.slots.iter().peekable(), other.slots.iter().peekable());
            let mut slots = Vec::with_capacity(self.slots.len() + 2);
            while let Some(cell) = [ours.peek(), theirs.peek()]
                .into_iter()
                .flatten()
                .map(|it| it.cell)
                .min()
            {
                let (a, b) = (
                    ours.next_if(|it| it.cell == cell),
                    theirs.next_if(|it| it.cell == cell),
                );
                if let Some((a, b)) = a.zip(b).filter(|(a, b)| a.held == b.held) {
                    slots.push(Slot {
                        age: a.age.min(b.age),
                        ..a.clone()
                    });
                    continue;
                }
                let a = a.cloned().unwrap_or_else(|| absent(self, cell));
                let b = b.cloned().unwrap_or_else(|| absent(&other, cell));
                let held = a.held.joined(share, &b.held, other_share);
                slots.push(Slot {
                    cell,
                    age: a.age.min(b.age),
                    held,
                });
            }
            self.slots = Rc::new(slots);
        }
        if other.weight > self.weight {
            self.departure = other.departure;
        }
        self.weight = total;
        self.calls = self.calls.max(other.calls);
        self.progress.has_left |= other.progress.has_left;
        self.progress.has_noted |= other.progress.has_noted;
        self.progress.may_have_talked |= other.progress.may_have_talked;
        self.progress.overruled_at = self.progress.overruled_at.or(other.progress.overruled_at);
        self.turns = common(self.turns.take(), other.turns);
    }
}

fn common(mut ours: Option<Rc<Turn>>, mut theirs: Option<Rc<Turn>>) -> Option<Rc<Turn>> {
    while let (Some(a), Some(b)) = (&ours, &theirs) {
        match a.depth >= b.depth {
            _ if Rc::ptr_eq(a, b) => return ours,
            true => ours = a.earlier.clone(),
            false => theirs = b.earlier.clone(),
        }
    }
    None
}

/// Makes one run of those that are alike.
pub fn merged<'a>(
    runs: Runs<'a>,
    mut absent: impl FnMut(&Run<'a>, CellId) -> Slot<'a>,
) -> Runs<'a> {
    if runs.len() < 2 {
        return runs;
    }
    let mut kept: Runs = Vec::with_capacity(runs.len());
    for run in runs {
        match kept.iter_mut().find(|it| it.is_like(&run)) {
            Some(like) => like.absorb(run, &mut absent),
            None => kept.push(run),
        }
    }
    kept
}

/// The bad peers that are here more often than a good one is. What happens here is a reaction.
pub fn singled_out(runs: &[Run]) -> impl Fn(&Run) -> bool + use<> {
    let mut weights = [0.0; Peer::COUNT];
    for run in runs {
        if let Some(peer) = run.progress.peer {
            weights[peer as usize] += run.weight;
        }
    }
    let usual = weights[Peer::Good as usize] * 1.001;
    move |run| (run.progress.peer).is_some_and(|it| it.is_bad() && weights[it as usize] > usual)
}
