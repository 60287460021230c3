//! `tls-io-result-misread`: a failed read or write passes for a success.

use super::{Fault, Rule, Subject};
use crate::program::WrittenCall;
use crate::report::{Level, Page};
use crate::vocabulary::Names;

/// These give a count, or 0 or less for a failure.
const COUNTING: Names = &[
    "SSL_read",
    "SSL_write",
    "gnutls_record_recv",
    "gnutls_record_send",
];
/// These give 1 or 0.
const BOOLEAN: Names = &["SSL_read_ex", "SSL_write_ex"];
const UNSIGNED: Names = &[
    "size_t", "unsigned", "uint32_t", "uint64_t", "guint", "gsize",
];

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "tls-io-result-misread",
        title: "A failed TLS read or write passes for a success",
        severity: Level::Medium,
        cwe: Some(253),
        what: "The result of SSL_read, SSL_write or their GnuTLS kin that is used as a truth value, \
            kept in an unsigned variable and tested for its sign, or used as an index untested. \
            Also a test of SSL_read_ex or SSL_write_ex for a negative result.",
        why: "An error is negative, which is true, and huge when it is unsigned. The peer can cause \
            one at will, and the program then uses it as a length. The _ex forms fail with 0.",
        fix: "Keep the result in an int, and treat 0 and below as a failure.",
        example: "
size_t length = SSL_read(ssl, buffer, sizeof buffer);
if (length <= 0)
    return -1;
",
        instead: "
int length = SSL_read(ssl, buffer, sizeof buffer);
if (length <= 0)
    return -1;
",
    },
    watches: &[],
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let calls = subject.program.written_calls(&[COUNTING, BOOLEAN].concat());
    let fault = |call: &WrittenCall| {
        let message = format!("The result of {} {}.", call.name, misreading(call)?);
        Some(RULE.fault(call.site(), Level::High, message))
    };
    calls.iter().filter_map(fault).collect()
}

fn misreading(call: &WrittenCall) -> Option<&'static str> {
    let (file, end) = (call.file(), call.end());
    let word = |at: usize| file.word(at);
    if BOOLEAN.contains(&call.name) {
        return ([word(end), word(end + 1)] == ["<", "0"])
            .then_some("is tested for a negative number, but a failure gives 0");
    }
    let Some(variable) = call.assigned_to() else {
        let opening = call.at - 1 - usize::from(word(call.at - 1) == "!");
        let is_condition =
            word(opening) == "(" && matches!(word(opening - 1), "if" | "while") && word(end) == ")";
        return is_condition.then_some("is used as a truth value, so an error counts as a success");
    };
    let is_cast = |at: usize| word(at - 1) == ")";
    // Each later mention, up to the next assignment. In `(n = f()) < 0` the call stands for one.
    let later = call
        .places_of(variable, end)
        .filter(|&at| !matches!(word(at - 1), "." | "->"))
        .take_while(|&at| word(at + 1) != "=" || word(at - 1) != ";");
    let mentions = Vec::from_iter((word(end) == ")").then_some(end).into_iter().chain(later));
    let is_tested = |at: usize| matches!(word(at + 1), "<" | "<=" | ">" | ">=" | "==" | "!=");
    let tests_sign = |at: usize| {
        matches!(
            [word(at + 1), word(at + 2)],
            ["<" | "<=" | ">" | ">=", "0"] | ["<", "1"]
        )
    };
    let is_unsigned = call
        .type_of(variable)
        .is_some_and(|it| it.iter().any(|it| UNSIGNED.contains(it)));
    let &first = mentions.first()?;
    if is_unsigned
        && mentions
            .iter()
            .all(|&at| (at == end || !is_cast(at)) && (!is_tested(at) || tests_sign(at)))
        && tests_sign(first)
    {
        return Some("is kept in an unsigned variable, so the test never sees an error");
    }
    let is_index = [word(first - 1), word(first + 1), word(first + 2)] == ["[", "]", "="];
    is_index
        .then_some("is used as an index before it is tested, so an error writes before the buffer")
}
