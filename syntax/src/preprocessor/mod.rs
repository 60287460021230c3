//! Follows a file through its includes and conditionals, to learn which code a compiler reads.
//!
//! Only directives are read, and no code is expanded. Where a condition is unknown, every branch
//! that may be taken is followed, and a macro on which the branches disagree becomes unknown.

mod directives;
mod liveness;
mod pool;
mod table;
mod walk;

pub use directives::Directives;
pub(crate) use directives::Step;
pub use liveness::Liveness;
pub use pool::{Pool, Pooled};
pub use table::{Binding, MacroTable};
pub use walk::{Files, Missing, Preprocessed, Reached, Source, preprocess};
