//! Reduces a log's diagnostics to their root causes.
//!
//! Each diagnostic is first read alone (`cause`). Those that another explains are then set under
//! it (`damage`, `explain`), and the rest are grouped by what they name (`group`).

mod consequences;
mod damage;
mod entry;
mod explain;
mod fallout;
mod group;
mod summary;
mod uses;

use std::collections::BTreeMap;

use prequel_syntax::Version;
use prequel_syntax::types::{Definitions, NoDefinitions, Scope};
use serde::Serialize;

use entry::{Entry, root_of};

use crate::cause::{Context, Finding, last_resort};
use crate::code::{self, Code, Types};
use crate::complaint::without_guess;
use crate::{Issue, Kind, Log, Severity, Sources};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Reduction {
    /// In the order of the log.
    pub issues: Vec<Issue>,
    /// The kernel that was built against, as the log names it.
    pub kernel: Option<String>,
    /// How many errors and warnings the log has.
    pub message_count: usize,
    pub ignored: Vec<Ignored>,
    /// What may make the result incomplete.
    pub warnings: Vec<String>,
}

/// Warnings of one sort that have nothing to do with porting.
#[derive(Clone, Debug, Serialize)]
pub struct Ignored {
    pub option: Option<String>,
    pub example: String,
    pub count: usize,
}

/// `headers` are the target kernel's. They name the struct of a member where the log and the
/// driver cannot.
pub fn reduce(log: &Log, sources: &Sources, headers: Option<&dyn Definitions>) -> Reduction {
    let code = Code::load(log, sources);
    let kernel_headers = headers.unwrap_or(&NoDefinitions);
    let own_headers = || code::declared_in_headers(sources);
    let headers = Scope::new(&own_headers, &[kernel_headers]);
    let kernel = log.kernel.as_deref().and_then(Version::parse);
    let context = Context {
        kernel,
        code: &code,
        sources,
        types: Types::new(&headers, kernel_headers),
    };
    let entries = log
        .diagnostics
        .iter()
        .enumerate()
        .map(|(position, diagnostic)| {
            let finding = Finding::new(diagnostic, &code);
            Entry {
                cause: finding.cause(&context),
                position,
                finding,
                explained_by: None,
            }
        });
    let mut entries: Vec<Entry<'_>> = entries.collect();
    explain::explain(&mut entries);
    settle_the_rest(&mut entries);

    let mut issues = group::issues(&entries, &code, kernel);
    uses::find_unplaced(&mut issues, sources, kernel);
    for issue in &mut issues {
        issue.summarize();
    }
    let mut warnings = code.warnings.clone();
    let is_vague = |issue: &Issue| issue.kind == Kind::Other && !issue.locations.is_empty();
    if sources.root().is_none() && issues.iter().any(is_vague) {
        warnings.push(
            "some messages mean little without the driver's code; give its folder with --source"
                .into(),
        );
    }
    if log.unnamed_symbols > 0 {
        warnings.push(format!(
            "modpost left out {} more of the undefined symbols; fix these issues and build again",
            log.unnamed_symbols
        ));
    }
    if log.unread > 0 {
        warnings.push(format!(
            "the log has too many distinct messages to keep: {} were only counted; fix these issues and build again",
            log.unread
        ));
    }
    Reduction {
        issues,
        kernel: log.kernel.clone(),
        message_count: log.message_count,
        ignored: ignored(&entries),
        warnings,
    }
}

fn settle_the_rest(entries: &mut [Entry<'_>]) {
    let is_error = |entry: &Entry<'_>| entry.finding.diagnostic.severity == Severity::Error;
    let has_errors = entries.iter().any(is_error);
    let mut explains_others = vec![false; entries.len()];
    for (root, _) in entries.iter().filter_map(|entry| entry.explained_by) {
        explains_others[root] = true;
    }
    for (entry, explains_others) in entries.iter_mut().zip(explains_others) {
        if entry.cause.is_none() && entry.explained_by.is_none() {
            entry.cause = last_resort(&entry.finding, has_errors && !explains_others);
        }
    }
}

fn ignored(entries: &[Entry<'_>]) -> Vec<Ignored> {
    let mut by_option = BTreeMap::new();
    for (index, entry) in entries.iter().enumerate() {
        let diagnostic = entry.finding.diagnostic;
        if entries[root_of(entries, index)].cause.is_none() {
            let ignored = by_option
                .entry(&diagnostic.option)
                .or_insert_with(|| Ignored {
                    option: diagnostic.option.clone(),
                    example: without_guess(diagnostic).to_owned(),
                    count: 0,
                });
            ignored.count += diagnostic.count;
        }
    }
    by_option.into_values().collect()
}
