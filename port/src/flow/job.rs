//! One issue on its way to a fix.

use prequel_fix::{Api, Applied, Lines, Migration, Trouble, touch};
use prequel_reduce::{Issue, Kind};

use crate::diagnosis::Cause;
use crate::report::PortIssue;

/// Lines of the user's own files.
pub type Places = Vec<(String, Lines)>;

pub struct Job {
    pub issue: PortIssue,
    /// `None` if no edit can be the answer.
    pub migration: Option<Migration>,
    /// Where builds have reported it.
    pub places: Places,
    /// The ways that builds have shown to be no good, with what showed it.
    pub rejected: Vec<(String, String)>,
    pub state: State,
    /// No compiler reported it, so it is shown only if it has a fix or a recipe knows it to break.
    pub is_silent: bool,
    /// A later build read its files and no longer had it.
    pub is_cured: bool,
    /// A build has shown that its compile test gives the wrong answer.
    pub needs_version_guard: bool,
    /// The edit that brought the issue, which the user's own code does not have.
    pub origin: Option<Origin>,
}

/// The ids of a migration and of one of its ways.
#[derive(Clone)]
pub struct Origin {
    pub migration: String,
    pub way: String,
}

pub enum State {
    Untried,
    Applied(Box<Applied>),
    /// Nothing was left to change.
    Idle,
    Refused(String),
}

pub fn places_of(issue: &Issue) -> Places {
    let places = issue.locations.iter();
    places
        .map(|own| (own.file.clone(), own.line..own.line.saturating_add(1)))
        .collect()
}

pub fn meet(left: &Places, right: &Places) -> bool {
    left.iter().any(|(path, lines)| {
        right
            .iter()
            .any(|(other, own)| path == other && touch(lines, own))
    })
}

impl Job {
    pub fn applied(&self) -> Option<&Applied> {
        match &self.state {
            State::Applied(applied) => Some(applied),
            _ => None,
        }
    }

    pub fn is_unreported(&self) -> bool {
        (self.migration.as_ref()).is_some_and(|own| own.trouble == Trouble::Unreported)
    }

    pub fn is_source_of(&self, origin: &Origin) -> bool {
        (self.migration.as_ref()).is_some_and(|own| own.id() == origin.migration)
    }

    pub fn is_about(&self, cause: &Cause) -> bool {
        self.migration
            .as_ref()
            .is_some_and(|own| own.api == cause.api && own.trouble == cause.trouble)
    }

    /// Whether a running kernel's message comes of this job's change.
    pub fn has_symptom(&self, issue: &Issue) -> bool {
        let mut symptoms = self.migration.iter().flat_map(|own| &own.symptoms);
        symptoms.any(|text| issue.messages.iter().any(|it| it.text.contains(text)))
    }

    /// Whether an issue that has no cause is this one again.
    pub fn is_same(&self, other: &Issue) -> bool {
        let own = &self.issue.issue;
        let is_told_apart = own.kind == Kind::Other
            && !meet(&self.places, &places_of(other))
            && !other.locations.is_empty();
        self.migration.is_none()
            && (own.kind, own.name()) == (other.kind, other.name())
            && !is_told_apart
    }

    /// What decides which code is live comes first. Then come the changes in the order of their
    /// releases, so that guards nest. Within one release, types come before the callbacks that
    /// take them, and callbacks before the calls that pass their new parameters on.
    pub fn turn(&self, is_backport: bool) -> (bool, i64, u8) {
        let Some(migration) = &self.migration else {
            return (true, 0, 0);
        };
        let rank = match (&migration.api, migration.trouble, self.issue.issue.kind) {
            (Api::BuildVariable(_), ..) => return (false, 0, 0),
            _ if self.is_silent => return (false, 0, 1),
            (_, Trouble::Probed, _) => return (false, 0, 1),
            (_, Trouble::Clash, _) => return (false, 0, 2),
            (Api::Warning(_), ..) => return (true, i64::MAX, u8::MAX),
            (Api::Header(_), ..) => 0,
            (Api::Tag(_), Trouble::Changed, _) => 1,
            (.., Kind::CallbackType) => 2,
            _ if (migration.ways.iter()).any(|way| !way.by_choice && way.reaches_far()) => 2,
            (.., Kind::UnknownField | Kind::UnknownFunction | Kind::ArgCount | Kind::MacroArgs) => {
                3
            }
            (_, Trouble::Changed, _) => 4,
            _ => 5,
        };
        let release = migration.since.map_or(i64::MAX, |since| since.code());
        (true, if is_backport { -release } else { release }, rank)
    }
}
