//! From a build log to root-cause issues, and from each issue to a query.

mod issue;

pub use issue::{Arity, Details, Issue, Kind, Location, Message, Role, Severity};
