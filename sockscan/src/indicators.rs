//! Counts the uses of API names in code.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::source::{File, Kind, Lexeme, NameFilter, NameIndex, Preprocessed};

/// Functions whose names are also everyday names of variables and methods.
const EVERYDAY: [&str; 10] = [
    "accept", "bind", "connect", "listen", "poll", "recv", "select", "send", "shutdown", "socket",
];
const BEFORE_EXPRESSIONS: [&str; 6] = ["return", "else", "do", "case", "throw", "co_return"];

pub type Counts = FxHashMap<u32, u64>;

pub struct Counter<'a> {
    names: &'a [String],
    numbers: FxHashMap<&'a str, u32>,
    filter: NameFilter,
}

impl<'a> Counter<'a> {
    pub fn new(names: &'a [String]) -> Self {
        let each = || names.iter().map(String::as_str);
        Self {
            names,
            numbers: each().zip(0..).collect(),
            filter: each().collect(),
        }
    }

    pub fn count(&self, text: &str, read: &Preprocessed, index: &NameIndex) -> Counts {
        let mut counts = Counts::default();
        let mut count = |code: &[Lexeme], at: usize| {
            if let Some(&number) = self.numbers.get(code[at].text(text))
                && names_the_api(text, code, at)
            {
                *counts.entry(number).or_default() += 1;
            }
        };
        (index.places(&self.filter, 0..read.code.len())).for_each(|at| count(&read.code, at));
        (index.in_macros(&self.filter))
            .for_each(|(number, at)| count(&read.macros[number].body, at));
        let others = &read.other_builds;
        let places = (0..others.len()).filter(|&at| self.filter.may_hold(&others[at]));
        places.for_each(|at| count(others, at));
        counts
    }

    pub fn totals(&self, files: &[File]) -> BTreeMap<String, u64> {
        let mut totals = BTreeMap::new();
        for (&number, count) in files.iter().flat_map(|file| &file.counts) {
            *totals
                .entry(self.names[number as usize].clone())
                .or_default() += count;
        }
        totals
    }
}

/// False for `ops->connect`, `std::bind`, `int socket` and the like.
pub fn names_the_api(text: &str, code: &[Lexeme], at: usize) -> bool {
    let before = |distance| at.checked_sub(distance).map(|index| &code[index]);
    let is_word = |lexeme: Option<&Lexeme>| {
        lexeme
            .is_some_and(|it| it.kind == Kind::Name && !BEFORE_EXPRESSIONS.contains(&it.text(text)))
    };
    let previous = before(1).map_or("", |it| it.text(text));
    if matches!(previous, "." | "->") {
        return false;
    }
    if !EVERYDAY.contains(&code[at].text(text)) {
        return true;
    }
    let called = code.get(at + 1).is_some_and(|next| next.text(text) == "(");
    called
        && !is_word(before(if previous == "::" { 2 } else { 1 }))
        && !joins_signals(text, &code[at..])
}

/// Qt's `connect` takes a signal as its second argument, where the Sockets API has an address.
pub fn joins_signals(text: &str, call: &[Lexeme]) -> bool {
    const MAX_SENDER_LENGTH: usize = 24;
    let mut words = call
        .iter()
        .take(MAX_SENDER_LENGTH)
        .take_while(|it| it.symbol != b';');
    call[0].text(text) == "connect"
        && words.position(|it| it.symbol == b',').is_some_and(|comma| {
            let word = |at: usize| call.get(comma + at).map_or("", |it| it.text(text));
            word(1) == "SIGNAL"
                || (word(1) == "&" && word(3) == "::")
                || word(1).contains("Overload")
        })
}
