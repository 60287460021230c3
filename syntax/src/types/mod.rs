//! C types, and the type of an expression.

mod definitions;
mod expressions;
mod initializers;
mod locals;
mod model;
mod scope;

pub use definitions::{Definitions, NoDefinitions, resolve};
pub use expressions::type_of;
pub use initializers::initialized_struct;
pub use locals::{declared_type, local_declaration};
pub use model::Type;
pub use scope::{Declared, Scope};
