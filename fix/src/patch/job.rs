//! One issue on its way to a fix.

use prequel_port::PortIssue;
use prequel_reduce::Kind;

use super::lines::{Lines, touch};
use super::probe::Probe;
use crate::model::{CommitRef, Refusal, Support};

pub struct Job {
    pub issue: PortIssue,
    /// Where builds have reported it, by the lines of the user's own files.
    pub reported: Vec<(String, Lines)>,
    /// Whether only a rebuild showed it.
    pub is_late: bool,
    pub state: State,
}

pub enum State {
    Untried,
    Applied(Box<Applied>),
    /// Nothing was left to change.
    Idle,
    Refused(Refusal),
    /// A rebuild showed that its fix is no good, so it is never tried again.
    Withdrawn(String),
}

pub struct Applied {
    pub rules: Vec<String>,
    pub support: Option<Support>,
    pub commits: Vec<CommitRef>,
    pub diff: Vec<u8>,
    /// By the lines of the user's own files.
    pub touched: Vec<(String, Lines)>,
    /// Whether the old kernel takes the change too.
    pub suits_both: bool,
    pub probe: Option<Probe>,
    pub coccinelle: Option<bool>,
}

impl Applied {
    pub fn touched_in(&self, path: &str) -> impl Iterator<Item = &Lines> {
        self.touched
            .iter()
            .filter(move |(own, _)| own == path)
            .map(|(_, lines)| lines)
    }

    pub fn touches(&self, places: &[(String, Lines)]) -> bool {
        places
            .iter()
            .any(|(path, lines)| self.touched_in(path).any(|own| touch(own, lines)))
    }
}

impl Job {
    pub fn applied(&self) -> Option<&Applied> {
        match &self.state {
            State::Applied(applied) => Some(applied),
            _ => None,
        }
    }

    pub fn applied_mut(&mut self) -> Option<&mut Applied> {
        match &mut self.state {
            State::Applied(applied) => Some(applied),
            _ => None,
        }
    }

    /// Whether a rebuild's issue is this one again. A lost member has two kinds.
    pub fn is_same(&self, other: &PortIssue) -> bool {
        let sort = |kind| {
            if kind == Kind::UnknownField {
                Kind::UnknownMember
            } else {
                kind
            }
        };
        let (own, other) = (&self.issue.issue, &other.issue);
        sort(own.kind) == sort(other.kind) && own.name() == other.name()
    }

    /// Callbacks come first, since they bring the parameters that calls pass on. Calls come before
    /// names and members, which may only be their arguments.
    pub fn turn(&self) -> (bool, u8) {
        let rank = match self.issue.issue.kind {
            Kind::CallbackType => 0,
            Kind::UnknownFunction | Kind::ArgCount | Kind::MacroArgs => 1,
            _ => 2,
        };
        (self.is_late, rank)
    }
}
