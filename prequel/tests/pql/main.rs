//! PQL, from the text of a query to ranked commits.

mod changes;
mod errors;
mod patterns;
mod rules;
mod support;
mod types;
