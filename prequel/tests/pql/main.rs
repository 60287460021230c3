//! PQL, from the text of a query to ranked commits.

mod changes;
mod coccinelle;
mod errors;
mod generated;
mod outline;
mod patterns;
mod rules;
mod soundness;
mod support;
mod types;
