//! Foresees what a kernel breaks in a driver, without compiling.
//!
//! `reading` sees the driver as a compiler would for one kernel, and `rules` complain of what does
//! not fit. They are far simpler than a compiler, so `forecast` keeps a complaint only if the old
//! kernel, on which the driver is taken to build, does not draw it too.

mod cautions;
mod complaint;
mod error;
mod flips;
mod floor;
mod forecast;
mod grouping;
mod reading;
mod report;
mod rules;
mod span;
mod unnamed;

pub use cautions::{Caution, CautionKind};
pub use error::{Error, Result};
pub use floor::{DeadBranch, dead_branches};
pub use forecast::{Forecast, detect};
pub use reading::location_in;
pub use report::{About, Diagnose, Outlook, Queried, Report, Request, check, outlook};
pub use span::{End, Span};
pub use unnamed::unnamed_causes;
