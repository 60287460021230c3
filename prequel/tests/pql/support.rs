//! Short ways to ask what a query matches.

use prequel_pql::{Query, Side, Site, match_change};
use prequel_syntax::types::NoDefinitions;

/// Declared in every rule that [`rule`] makes.
const METAVARIABLES: &str =
    "expression e, e1, e2; identifier i, f; type T; parameter p; statement S;
    constant C; expression list es; parameter list ps;";

pub fn parse(query: &str) -> Query {
    Query::parse(query).unwrap_or_else(|error| panic!("{error}"))
}

pub fn rule(pattern: &str) -> String {
    format!("@@\n{METAVARIABLES}\n@@\n{pattern}")
}

pub fn function(body: &str) -> String {
    format!("static int probe(struct device *dev)\n{{\n{body}\n}}\n")
}

pub fn sites(query: &str, before: &str, after: &str) -> Vec<Site> {
    match_change(
        &parse(query),
        before.as_bytes(),
        after.as_bytes(),
        &NoDefinitions,
    )
    .unwrap()
}

/// Each site as its marked code: `-old +new`.
pub fn changes(query: &str, before: &str, after: &str) -> Vec<String> {
    let describe = |site: &Site| {
        let sides = [(Side::Before, '-', before), (Side::After, '+', after)];
        let runs = sides.into_iter().flat_map(|(side, sign, src)| {
            let marked = site.place(side).into_iter().flat_map(|place| &place.marked);
            marked.map(move |run| format!("{sign}{}", src[run.clone()].trim()))
        });
        runs.collect::<Vec<_>>().join(" ")
    };
    sites(query, before, after).iter().map(describe).collect()
}

/// What a pattern finds changed between two bodies of a function.
pub fn changes_in_body(pattern: &str, before: &str, after: &str) -> Vec<String> {
    changes(&rule(pattern), &function(before), &function(after))
}

/// The code that an unmarked query matches in a file.
pub fn matched(query: &str, src: &str) -> Vec<String> {
    let places = sites(query, "", src)
        .into_iter()
        .filter_map(|site| site.after);
    places
        .map(|place| src[place.bytes].trim().to_owned())
        .collect()
}

pub fn found(pattern: &str, src: &str) -> Vec<String> {
    matched(&rule(pattern), src)
}

pub fn found_in_body(pattern: &str, body: &str) -> Vec<String> {
    found(pattern, &function(body))
}

pub const NONE: [&str; 0] = [];
