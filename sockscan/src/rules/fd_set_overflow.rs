//! `fd-set-overflow`: `FD_SET` may be given a descriptor past its limit.

use super::{Fault, Rule, Subject};
use crate::program::WrittenCall;
use crate::report::{Level, Page};
use crate::vocabulary::{Names, has_part};

/// A package with one of these limits its descriptors, or gives each client a process.
const LIMITS: Names = &[
    "FD_SETSIZE",
    "setrlimit",
    "getrlimit",
    "getdtablesize",
    "_SC_OPEN_MAX",
];

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "fd-set-overflow",
        title: "FD_SET may be given a descriptor past its limit",
        severity: Level::Medium,
        cwe: Some(787),
        what: "A server that adds each connection it accepts to an fd_set, with no limit on their \
            number. Also a guard that lets a descriptor equal to FD_SETSIZE through.",
        why: "An fd_set has room for the descriptors below FD_SETSIZE, which is 1024. Where the \
            process may open more, a client that opens enough connections makes it write past the set.",
        fix: "Use poll, or refuse descriptors of FD_SETSIZE and above.",
        example: "
int client = accept(fd, NULL, NULL);
FD_SET(client, &everyone);
",
        instead: "
int client = accept(fd, NULL, NULL);
if (client >= 0 && client < FD_SETSIZE)
    FD_SET(client, &everyone);
",
    },
    watches: &[],
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let fault = |call: &WrittenCall| {
        let [descriptor] = call.argument(0)[..] else {
            return None;
        };
        let (file, start) = (call.file(), call.function.outline.body.start);
        let guards = Vec::from_iter(
            call.places_of("FD_SETSIZE", start)
                .filter(|&at| at < call.at && file.word(at - 2) == descriptor),
        );
        let is_lax = |&at: &usize| {
            matches!(file.word(at - 1), ">" | "<=")
                && matches!(file.word(at + 1), ")" | "||" | "&&")
        };
        let message = match guards[..] {
            [] if is_unbounded(call, descriptor)
                && subject.program.first_mention(LIMITS).is_none() =>
            {
                "Each accepted connection is added to this set, and nothing keeps its descriptor below FD_SETSIZE."
            }
            [_, ..] if guards.iter().all(is_lax) => {
                "The guard lets a descriptor equal to FD_SETSIZE through, which is one too many."
            }
            _ => return None,
        };
        Some(RULE.fault(call.site(), Level::High, message))
    };
    subject
        .program
        .written_calls(&["FD_SET"])
        .iter()
        .filter_map(fault)
        .collect()
}

/// Whether it comes straight from `accept`, and stays open while others are accepted.
fn is_unbounded<'a>(call: &WrittenCall<'_, 'a>, descriptor: &'a str) -> bool {
    let (file, start) = (call.file(), call.function.outline.body.start);
    let accepts = call
        .places_of("accept", start)
        .map(|at| WrittenCall { at, ..*call });
    let Some(accept) = accepts
        .filter(|it| it.at < call.at && it.assigned_to() == Some(descriptor))
        .last()
    else {
        return false;
    };
    // A set that is cleared after the accept serves one client at a time.
    let is_limit = |word: &str| {
        matches!(word, "fork" | "FD_ZERO")
            || (has_part(word, &["max", "limit"]) && !word.contains(char::is_lowercase))
    };
    let is_counted = call
        .function
        .words()
        .any(|it| has_part(it, &["maxcl", "maxcon", "maxuser", "limit"]));
    // So does a function that accepts only while its one place is free, as in `if (peer == -1)`.
    let is_only = (accept.at..call.at).any(|at| {
        [file.word(at + 1), file.word(at + 2), file.word(at + 3)] == ["==", "-", "1"]
            && matches!(file.word(at - 1), "." | "->")
    });
    !is_counted && !is_only && !(accept.at..call.at).any(|at| is_limit(file.word(at)))
}
