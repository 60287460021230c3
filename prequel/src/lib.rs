//! PQL: parses a query for a change, plans it, matches it and ranks commits.

pub mod coccinelle;
