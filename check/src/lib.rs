//! Foresees what a kernel breaks in a driver, without compiling.
//!
//! `reading` sees the driver as a compiler would for one kernel, and `rules` complain of what does
//! not fit. They are far simpler than a compiler, so `forecast` keeps a complaint only if the old
//! kernel, on which the driver is taken to build, does not draw it too.

mod compatibility;
mod complaint;
mod flips;
mod forecast;
mod grouping;
mod reading;
mod rules;

pub use forecast::{Forecast, detect};
