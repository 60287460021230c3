//! The history of a name: when it came, each change, when it went and what replaced it.

mod breaking;
mod events;
mod fate;
mod generated;
mod meaning;
mod subject;
mod successor;
mod symbol;
mod usage;

pub(crate) use breaking::{Story, could_be_meant, parameter_count, typedefs_in};
pub use events::{Change, Event, EventKind};
pub(crate) use events::{Space, event, events};
pub(crate) use subject::Subject;
pub(crate) use successor::{issue_for, renamed_to, successor};
pub use symbol::{Timeline, symbol};
