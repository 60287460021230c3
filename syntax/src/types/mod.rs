//! C types, and the type of an expression.

mod model;

pub use model::Type;
