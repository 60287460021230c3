//! PQL, from the text of a query to ranked commits.

mod changes;
mod coccinelle;
mod errors;
mod patterns;
mod rules;
mod support;
mod types;
