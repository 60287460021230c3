//! C code as fixes see it: the live text of a file, and its functions and uses of an API.

pub mod edit;
pub mod fitting;
pub mod function;
pub mod includes;
pub mod respell;
pub mod source;
pub mod suspects;
pub mod tokens;
pub mod uses;

pub use prequel_kernel::{signature, typing};
