//! Headers: which ones a driver reaches, and which one it lacks.

mod graph;
mod missing;
mod parting;

pub use graph::IncludeCache;
pub use missing::{MissingInclude, diagnose, is_reachable};
pub use parting::inclusion_event;
