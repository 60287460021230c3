//! Coccinelle's `spatch`, as a second engine and as the tool that applies rules.

mod error;
mod guard;
mod spatch;

pub use error::SpatchError;
pub use spatch::Spatch;
