//! Learning and patching on made-up kernels, with no repository.

mod case;
mod cases;
mod damage;
mod facts;
mod files;
mod recipes;
mod spelling;
