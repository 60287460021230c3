//! What no compiler reports: silent breaks, and names that are on their way out.

mod early;
mod options;
mod semantics;

use std::collections::BTreeMap;

use prequel_reduce::Location;
use prequel_syntax::words;
use serde::Serialize;

pub use early::early_warnings;

use crate::flips::Flip;
use crate::forecast::Pair;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CautionKind {
    /// The driver tests a `CONFIG_` symbol that the kernel lost.
    LostOption,
    /// The driver tests a macro that the kernel lost.
    LostMacro,
    /// A function changed between NULL and an error pointer for failure.
    FailureValue,
    /// Two parameters of one type changed places.
    SwappedArguments,
    Deprecated,
    /// The kernel's own users are leaving the name.
    Declining,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Caution {
    pub kind: CautionKind,
    pub symbol: String,
    pub summary: String,
    pub locations: Vec<Location>,
    pub replacement: Option<String>,
    /// The oldest kernel that is known to have the replacement.
    pub since: Option<String>,
}

/// A file of the driver, and an offset in it.
type Use<'a> = (&'a str, usize);

impl Caution {
    fn new(
        pair: &Pair<'_>,
        kind: CautionKind,
        symbol: &str,
        uses: &[Use<'_>],
        summary: String,
    ) -> Self {
        let mut locations: Vec<_> = uses
            .iter()
            .map(|(path, at)| pair.new.location(path, *at))
            .collect();
        locations.sort();
        locations.dedup_by(|left, right| (&left.file, left.line) == (&right.file, right.line));
        Self {
            kind,
            symbol: symbol.to_owned(),
            summary,
            locations,
            replacement: None,
            since: None,
        }
    }
}

/// Each name that the live code calls and does not define as a macro, with its places.
fn calls<'p>(pair: &'p Pair<'_>) -> BTreeMap<String, Vec<Use<'p>>> {
    let mut calls = BTreeMap::<_, Vec<_>>::new();
    for (path, file) in &pair.new.files {
        for around in words::read(&file.live, 0..file.live.len()).windows(3) {
            let [before, name, after] = [around[0], around[1], around[2]];
            if name.is_name() && after.is("(") && !before.is(".") && !before.is("->") {
                calls
                    .entry(name.string())
                    .or_default()
                    .push((path.as_str(), name.start));
            }
        }
    }
    calls.retain(|name, _| !pair.new.own_macros.contains(name));
    calls
}

/// Changes of behaviour that compile without a word.
pub fn silent_breaks(pair: &Pair<'_>, flips: &[Flip]) -> Vec<Caution> {
    let mut tests = BTreeMap::<&str, Vec<Use<'_>>>::new();
    for flip in flips {
        tests
            .entry(&flip.cause.symbol)
            .or_default()
            .push((&flip.file, flip.cause.offset));
    }
    let mut found = options::lost(pair);
    found.extend(tests.into_iter().map(|(name, uses)| {
        let summary =
            format!("The kernel no longer defines {name}, so this test now picks other code.");
        Caution::new(pair, CautionKind::LostMacro, name, &uses, summary)
    }));
    for (name, uses) in calls(pair) {
        // Code that only the new kernel compiles was written for the new behaviour.
        let uses: Vec<_> = uses
            .into_iter()
            .filter(|(path, at)| pair.old().is_live(path, *at))
            .collect();
        found.extend(semantics::changed(pair, &name, &uses));
    }
    found
}
