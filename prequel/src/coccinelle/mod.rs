//! Coccinelle's `spatch`, as a second engine and as the tool that applies rules.
//!
//! `smpl` writes one side's pattern as SmPL with a position on each token, `spatch` runs it, and
//! `report` reads the positions back. From there on a match is treated like a native one.

mod engine;
mod error;
mod guard;
mod report;
mod smpl;
mod spatch;

pub use engine::{Engine, Reach};
pub use error::SpatchError;
pub use spatch::Spatch;
