//! Audits how a package uses the Sockets and TLS APIs, from its C and C++ source alone.
//!
//! Every file is cut into tokens and outlined (`source`). Only the functions that touch the APIs,
//! and their callers, become trees (`program`, `tree`). Walking those gives a trace of API calls
//! with the values that reach them (`flow`). The descriptions of TLS libraries (`libraries`) turn
//! that into connections (`tls`), each of which is run against bad certificates (`trial`). Each rule
//! is a question about the trace and the connections (`rules`).

mod changes;
mod findings;
mod flow;
mod frameworks;
mod indicators;
mod libraries;
mod profile;
mod program;
mod report;
mod rules;
mod source;
mod tls;
mod tree;
mod trial;
mod vocabulary;

use rayon::prelude::*;

pub use report::{
    Check, Connection, Evidence, Finding, Level, Page, Protection, Report, Requirement, Side,
    Verdict,
};
pub use rules::pages;

use program::Program;
use source::{Build, File, Text};

/// A file's path within its package, and its bytes.
pub type Input<'a> = (&'a str, &'a [u8]);

pub struct Options<'a> {
    /// The names to count.
    pub indicators: &'a [String],
    /// The OpenSSL to judge for, as `OPENSSL_VERSION_NUMBER` has it.
    pub openssl: i64,
    /// Whether to judge the package as a networking library too.
    pub profile: bool,
}

/// Scans one package. `code` is its C and C++; `other` is only searched for frameworks.
pub fn scan(code: &[Input], other: &[Input], options: &Options) -> Report {
    let texts: Vec<Text> = code.par_iter().map(Text::decode).collect();
    let counter = indicators::Counter::new(options.indicators);
    let build = Build::new(options.openssl);
    let files: Vec<File> = texts
        .par_iter()
        .enumerate()
        .map(|(number, text)| File::read(number as u32, text, &counter, &build))
        .collect();
    let program = Program::new(&files, rules::watched());
    let trace = flow::follow(&program);
    let calls = tls::Calls::new(&program, &trace);
    let connections = tls::connections(&calls);
    let subject = rules::Subject {
        program: &program,
        trace: &trace,
        calls: &calls,
        connections: &connections,
        openssl: options.openssl,
    };
    let faults = rules::check(&subject);
    Report {
        lines: texts.iter().map(|it| it.line_count).sum(),
        indicators: counter.totals(&files),
        connections: tls::listed(&program, &connections),
        unmodelled: (libraries::unmodelled(&files).into_iter())
            .chain(tls::unfollowed(&calls, &connections))
            .collect(),
        frameworks: frameworks::detect(&files, other),
        profile: options.profile.then(|| profile::judge(&subject, &faults)),
        findings: findings::present(&program, faults),
        problems: (texts.iter().filter_map(Text::problem))
            .chain(program.problems())
            .collect(),
    }
}
