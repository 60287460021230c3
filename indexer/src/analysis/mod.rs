//! What one change to one file means: the tokens that it touches and the declarations it alters.

mod declared;
mod kconfig;
mod pairing;
mod tokens;
mod windows;

pub use declared::{Declared, DeclaredKind, declared_in};
pub(crate) use declared::{declarations_in, differing_declarations, macros_and_rest};
pub(crate) use pairing::pair_versions;
pub(crate) use tokens::{TokenUse, touched_tokens};
