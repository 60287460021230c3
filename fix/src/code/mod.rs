//! C code as fixes see it: the live text of a file, and its functions and uses of an API.

pub mod edit;
pub mod function;
pub mod includes;
pub mod respell;
pub mod signature;
pub mod source;
pub mod suspects;
pub mod tokens;
pub mod typing;
pub mod uses;
