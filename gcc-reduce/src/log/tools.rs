//! Messages that name no source line: from modpost, the linker, make and the toolchain.

use std::sync::{LazyLock, OnceLock};

use regex::{Captures, Regex, RegexSet};

use super::Diagnostic;
use super::header::split_severity;
use crate::Severity;
use crate::complaint::{Complaint, Sort, table_rows};

const MAX_LINE_BYTES: usize = 4096;
/// Lines that only sum up the errors above them.
const SUMMARIES: [&str; 5] = [
    "ld returned",
    "linker command failed",
    "too many errors emitted",
    "Bad return status",
    "dpkg",
];
const PROGRAMS: [&str; 10] = [
    "cc1",
    "gcc",
    "cc",
    "clang",
    "ld",
    "ld.lld",
    "ld.bfd",
    "objcopy",
    "<command-line>",
    "<built-in>",
];

struct Rule {
    sort: Sort,
    pattern: &'static str,
    symbol: &'static str,
    advice: &'static str,
    regex: OnceLock<Regex>,
}

static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let rows = table_rows(include_str!("../../data/tool-messages.txt"));
    let rules = rows.map(|[sort, pattern, symbol, advice]| Rule {
        sort: Sort::named(sort),
        pattern,
        symbol,
        advice,
        regex: OnceLock::new(),
    });
    rules.collect()
});

static ANY_RULE: LazyLock<RegexSet> =
    LazyLock::new(|| RegexSet::new(RULES.iter().map(|rule| rule.pattern)).expect("valid patterns"));

/// The time with which `dmesg` or the journal begins a line.
static KERNEL_LOG_LINE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\[ *[0-9]+\.[0-9]+\]|^[^ ]+ .{0,60} kernel: ").expect("a valid pattern")
});

pub fn message(line: &str, log_line: u64) -> Option<Diagnostic> {
    let line = &line[..line.floor_char_boundary(MAX_LINE_BYTES)];
    if !ANY_RULE.is_match(line) {
        return unrecognised(line, log_line);
    }
    let rule = &RULES[ANY_RULE.matches(line).iter().next()?];
    let regex = rule
        .regex
        .get_or_init(|| Regex::new(rule.pattern).expect("a valid pattern"));
    let found = regex.captures(line)?;
    let (before, text) = line.split_at(found.get(0)?.start());
    if is_echo(before) {
        return None;
    }
    let severity = match rule.sort {
        Sort::Hint => Severity::Warning,
        _ => Severity::Error,
    };
    Some(Diagnostic {
        complaint: rule.complaint(&found),
        ..Diagnostic::new(severity, None, text, log_line)
    })
}

/// A verbose build shows the commands that would print a message, whether or not they run.
fn is_echo(before_message: &str) -> bool {
    let mut words = before_message.split([' ', '\t', ';', '(', '{', '@']);
    words.any(|word| matches!(word, "echo" | "printf"))
}

impl Rule {
    fn complaint(&self, found: &Captures<'_>) -> Complaint {
        let expand = |template: &str| {
            let mut text = String::new();
            found.expand(template, &mut text);
            Some(text).filter(|text| !text.is_empty())
        };
        Complaint {
            sort: self.sort,
            name: expand(self.symbol),
            namespace: expand("$namespace"),
            advice: expand(self.advice),
            ..Complaint::default()
        }
    }
}

/// A message of a tool that no rule knows.
fn unrecognised(line: &str, log_line: u64) -> Option<Diagnostic> {
    let of_modpost = line.find("ERROR: modpost: ");
    let of_modpost = of_modpost.map(|start| (Severity::Error, &line[start..]));
    let (severity, text) = of_modpost.or_else(|| {
        let mut colons = line.match_indices(": ").take(4).map(|(colon, _)| colon);
        let colon = colons.find(|colon| {
            line[..*colon]
                .rsplit([' ', '/'])
                .next()
                .is_some_and(is_program)
        })?;
        split_severity(&line[colon + 1..])
    })?;
    let is_summary = SUMMARIES.iter().any(|summary| line.contains(summary));
    (severity != Severity::Note && !is_summary && !is_echo(&line[..line.len() - text.len()]))
        .then(|| Diagnostic::new(severity, None, text, log_line))
}

/// Cross compilers and versioned ones count: `arm-linux-gnueabi-gcc-12`.
fn is_program(name: &str) -> bool {
    PROGRAMS.contains(&name) || name.split('-').any(|part| PROGRAMS.contains(&part))
}

pub fn starts_message(line: &str) -> bool {
    let program = line
        .split_once(": ")
        .and_then(|(first, _)| first.rsplit('/').next());
    program.is_some_and(|name| matches!(name, "ERROR" | "WARNING" | "FATAL") || is_program(name))
        || KERNEL_LOG_LINE.is_match(line)
}

/// The count in modpost's "suppressed 3 unresolved symbol warnings because there were too many".
pub fn unnamed_symbols(line: &str) -> Option<usize> {
    let (_, rest) = line.split_once("modpost: suppressed ")?;
    rest.split_once(" unresolved symbol")?.0.parse().ok()
}

/// The path in DKMS's "Consult /var/lib/dkms/NAME/1.0/build/make.log for more information."
pub fn make_log(line: &str) -> Option<&str> {
    let path = line.split_once("Consult ")?.1.split(" for more").next()?;
    path.ends_with("make.log").then_some(path)
}
