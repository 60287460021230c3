//! Reads git history and keeps the token-to-change database.

mod monitor;

pub use monitor::{Monitor, Unwatched};
