//! C types, and the type of an expression.

mod definitions;
mod expressions;
mod initializers;
mod model;
mod scope;

pub use definitions::{Definitions, FileDefinitions, NoDefinitions, resolve};
pub use expressions::type_of;
pub use initializers::initialized_struct;
pub use model::Type;
pub use scope::{declared_type, local_declaration};
