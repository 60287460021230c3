//! Infers semantic patches from examples, applies them and checks the result.
//!
//! [`infer`] makes the fix for one issue from [`Evidence`] alone. [`Patcher`] gathers that evidence
//! from history for each issue of a report, and assembles the patch.

mod callback;
mod cleanup;
mod code;
mod definitions;
mod edit;
mod error;
mod evidence;
mod gather;
mod includes;
mod infer;
mod model;
mod owner;
mod pair;
mod parameters;
mod patch;
mod reflow;
mod rewrite;
mod sequence;
mod smpl;

pub use code::KernelVersion;
pub use error::{Error, Result};
pub use evidence::{Driver, DriverFile, Evidence, Example, Revision};
pub use infer::infer;
pub use model::{Alternative, CommitRef, Fix, Proposal, Refusal, Status, Support};
pub use patch::{Compat, Files, Outcome, Patcher};
