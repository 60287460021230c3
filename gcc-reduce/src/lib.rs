//! From a build log to root-cause issues, and from each issue to a query.

mod cause;
mod code;
mod complaint;
mod error;
mod input;
mod issue;
mod log;
mod paths;
pub mod query;
mod reduction;
mod sources;

pub use error::Error;
pub use input::Input;
pub use issue::{Arity, Details, Issue, Kind, Location, Message, Role, Severity, Suspect};
pub use log::{Log, parse_log};
pub use reduction::{Ignored, Reduction, reduce};
pub use sources::{Sources, file_name};
