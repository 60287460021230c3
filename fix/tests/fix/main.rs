//! Inference from made-up headers and examples, with no repository.

mod callbacks;
mod calls;
mod headers;
mod layout;
mod members;
mod port;
