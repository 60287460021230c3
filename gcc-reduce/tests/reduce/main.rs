//! Logs written out by hand. `tests/reduce` at the root has those of real compilers.

mod accounting;
mod blame;
mod driver;
mod folders;
mod set_up;
mod shapes;
mod support;
