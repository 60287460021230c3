//! Finds a pattern with `spatch`, and keeps count of where that was not possible.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use prequel_indexer::Monitor;
use prequel_syntax::LineIndex;

use super::smpl::{self, Inexpressible};
use super::spatch::Workspace;
use super::{Spatch, SpatchError, guard, report};
use crate::change::Wanted;
use crate::language::{Form, Pattern};
use crate::matcher::Piece;

/// For one pattern on one side of one file.
const TIMEOUT: Duration = Duration::from_secs(20);
/// An empty file. A mark on `== NULL` could not be checked against `!x`.
const NO_ISOMORPHISMS: &str = "none.iso";
const OPTIONS: [&str; 4] = [
    "--show-bindings",
    "--verbose-parsing",
    "--iso-file",
    NO_ISOMORPHISMS,
];

/// The patterns that go to Coccinelle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    AllPatterns,
    ControlFlow,
}

pub struct Engine<'m> {
    spatch: Spatch,
    reach: Reach,
    monitor: &'m dyn Monitor,
    /// Why code was left to the native engine, and how often.
    fallbacks: Mutex<BTreeMap<String, usize>>,
}

/// What Coccinelle made of the items that it was given.
pub(crate) struct Findings {
    pub matches: Vec<Vec<Piece>>,
    /// The starts of the items that it could not search.
    pub missed: Vec<usize>,
}

impl<'m> Engine<'m> {
    pub fn new(reach: Reach, monitor: &'m dyn Monitor) -> Result<Self, SpatchError> {
        let spatch = Spatch::find()?.with_timeout(TIMEOUT);
        Ok(Self {
            spatch,
            reach,
            monitor,
            fallbacks: Mutex::default(),
        })
    }

    /// Sets the time for one pattern on one side of one file.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self {
            spatch: self.spatch.with_timeout(timeout),
            ..self
        }
    }

    /// One sentence for each reason why some code was searched natively instead.
    pub fn warnings(&self) -> Vec<String> {
        let fallbacks = self
            .fallbacks
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let describe = |(reason, count): (&String, &usize)| {
            let items = if *count == 1 { "item" } else { "items" };
            format!(
                "the native engine searched {count} top-level {items} in place of Coccinelle: {reason}"
            )
        };
        fallbacks.iter().map(describe).collect()
    }

    /// A bare name or a directive is found among tokens, with no parser of either engine.
    pub(crate) fn takes(&self, pattern: &Pattern) -> bool {
        pattern.form == Form::Code && (self.reach == Reach::AllPatterns || pattern.has_flow)
    }

    /// Searches the given items of `src`.
    pub(crate) fn search(
        &self,
        wanted: Wanted<'_>,
        src: &[u8],
        lines: &LineIndex,
        items: &[Range<usize>],
    ) -> Findings {
        let (findings, reason) = match self.run(wanted, src, lines, items) {
            Ok(findings) => (findings, "spatch cannot parse that C".to_owned()),
            Err(reason) => {
                let missed = items.iter().map(|item| item.start).collect();
                (
                    Findings {
                        matches: Vec::new(),
                        missed,
                    },
                    reason,
                )
            }
        };
        if !findings.missed.is_empty() {
            let mut fallbacks = self
                .fallbacks
                .lock()
                .unwrap_or_else(PoisonError::into_inner);
            *fallbacks.entry(reason).or_default() += findings.missed.len();
        }
        findings
    }

    fn run(
        &self,
        wanted: Wanted<'_>,
        src: &[u8],
        lines: &LineIndex,
        items: &[Range<usize>],
    ) -> Result<Findings, String> {
        let rule = &wanted.query.rules[wanted.rule].name;
        let translation = smpl::translate(wanted).map_err(|Inexpressible(construct)| {
            format!("`{rule}` has {construct}, which SmPL cannot say")
        })?;
        let output =
            self.output(&translation.rules, &only(src, items))
                .map_err(|error| match error {
                    // Its message quotes the translation, which the user has never seen.
                    SpatchError::Failed(message) if message.contains(".cocci") => {
                        format!("spatch cannot parse the pattern of `{rule}`")
                    }
                    error => error.to_string(),
                })?;
        let report = report::read(&output, lines);
        let is_unparsed = |item: &&Range<usize>| {
            report
                .unparsed
                .iter()
                .any(|line| lines.lines(item).contains(line))
        };
        Ok(Findings {
            missed: items
                .iter()
                .filter(is_unparsed)
                .map(|item| item.start)
                .collect(),
            matches: report
                .matches
                .iter()
                .map(|places| translation.pieces(places))
                .collect(),
        })
    }

    fn output(&self, rules: &str, src: &[u8]) -> Result<String, SpatchError> {
        guard::check(rules)?;
        let workspace = Workspace::new(rules, &[src])?;
        workspace.write(NO_ISOMORPHISMS, b"")?;
        self.spatch.run(&workspace, &OPTIONS, self.monitor)
    }
}

/// `src` with all but `items` blanked out, so that lines and columns stay.
fn only(src: &[u8], items: &[Range<usize>]) -> Vec<u8> {
    let mut kept: Vec<u8> = src
        .iter()
        .map(|&byte| if byte == b'\n' { byte } else { b' ' })
        .collect();
    for item in items {
        kept[item.clone()].copy_from_slice(&src[item.clone()]);
    }
    kept.push(b'\n');
    kept
}
