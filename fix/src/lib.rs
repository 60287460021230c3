//! Learns how an API changed, and makes that change in a driver.
//!
//! [`learn`] turns a [`Study`] into a [`Migration`], with no driver in view. A [`Draft`] holds a
//! driver's files, and makes one [`Way`] of a migration in them, under a [`Guard`] if asked.

mod actions;
mod code;
mod draft;
pub mod facts;
mod learn;
mod migration;
mod pattern;
mod smpl;
mod work;

pub use actions::{Action, Refusal};
pub use code::suspects::changed_on_line;
pub use code::tokens::{differing_lines, mentions};
pub use draft::{
    Applied, Compat, Draft, Guard, GuardError, LineMap, Lines, Step, Task, touch, unified,
};
pub use learn::{
    Example, Study, breaks_users, brief, is_opaque, learn, likeness, root_of, successor,
    unknown_names,
};
pub use migration::{
    Api, Basis, Brief, Citation, FileError, Migration, MigrationFile, Observed, Safety, Support,
    Trouble, Way, recipes,
};
pub use pattern::wrappers::alias_target;
