//! `tls-old-protocol`: a protocol older than TLS 1.2 is chosen or allowed.

use super::tls::CURRENT_METHODS;
use super::{Fault, Rule, Subject};
use crate::flow::{Event, Trace, Value};
use crate::program::Program;
use crate::report::{Level, Page};
use crate::tree::Token;
use crate::vocabulary::{DTLS_1_0, Names, TLS_1_2};

const METHODS: Names = &[
    "SSLv2_method",
    "SSLv2_client_method",
    "SSLv2_server_method",
    "SSLv3_method",
    "SSLv3_client_method",
    "SSLv3_server_method",
    "TLSv1_method",
    "TLSv1_client_method",
    "TLSv1_server_method",
    "TLSv1_1_method",
    "TLSv1_1_client_method",
    "TLSv1_1_server_method",
    "DTLSv1_method",
    "DTLSv1_client_method",
    "DTLSv1_server_method",
];
const BOUNDS: Names = &[
    "SSL_CTX_set_min_proto_version",
    "SSL_set_min_proto_version",
    "SSL_CTX_set_max_proto_version",
    "SSL_set_max_proto_version",
];
const PRIORITIES: Names = &["gnutls_priority_set_direct", "gnutls_priority_init"];
const OLD_PRIORITIES: Names = &[
    "+VERS-SSL3.0",
    "+VERS-TLS1.0",
    "+VERS-TLS1.1",
    "+VERS-DTLS1.0",
];

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "tls-old-protocol",
        title: "A protocol older than TLS 1.2 is chosen or allowed",
        severity: Level::Medium,
        cwe: Some(327),
        what: "A method for SSL 2, SSL 3, TLS 1.0, TLS 1.1 or DTLS 1.0; a minimum or maximum \
            version below 1.2; or a GnuTLS priority string that adds such a version. \
            SSLv23_method is an old name of TLS_method, and is not reported.",
        why: "These versions have known attacks and were retired by RFC 8996. A version-specific \
            method also rules out every newer version.",
        fix: "Use TLS_method, with SSL_CTX_set_min_proto_version at TLS1_2_VERSION or later.",
        example: "
SSL_CTX *context = SSL_CTX_new(TLSv1_method());
",
        instead: "
SSL_CTX *context = SSL_CTX_new(TLS_method());
SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
",
    },
    watches: &[METHODS, BOUNDS, PRIORITIES],
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let (program, trace) = (subject.program, subject.trace);
    let mut old_methods = program.references(METHODS);
    old_methods.retain(|it| !is_only_compared(program, it));
    // Beside a current method, an old one is most likely chosen by an option.
    let is_option = !old_methods.is_empty() && program.first_mention(CURRENT_METHODS).is_some();
    let methods = old_methods.into_iter().map(|name| {
        let words = name
            .text
            .split('_')
            .filter(|it| !matches!(*it, "client" | "server" | "method"));
        let message = format!(
            "{} speaks only {}.",
            name.text,
            Vec::from_iter(words).join(".")
        );
        RULE.fault(
            name.site,
            if is_option {
                Level::Medium
            } else {
                Level::High
            },
            message,
        )
    });
    let bounds = trace.calls(BOUNDS).filter_map(|it| old_bound(trace, it));
    methods
        .chain(bounds)
        .chain(trace.calls(PRIORITIES).filter_map(old_priority))
        .collect()
}

/// `method == TLSv1_method()` chooses nothing.
fn is_only_compared(program: &Program, name: &Token) -> bool {
    let file = &program.files[name.site.file as usize];
    let at = file.code.partition_point(|it| it.start < name.site.offset);
    let neighbours = [at.wrapping_sub(1), at + 3].map(|at| file.code.get(at));
    neighbours
        .iter()
        .flatten()
        .any(|it| matches!(file.spelling(it), "==" | "!="))
}

fn is_old(version: Value) -> bool {
    version
        .number()
        .is_some_and(|it| (2..TLS_1_2).contains(&it) || it == DTLS_1_0)
}

fn old_bound(trace: &Trace, call: &Event) -> Option<Fault> {
    let (versions, is_minimum) = (call.argument(1), call.name.contains("_min_"));
    let along_with =
        |other: &&Event| other.argument(0) == call.argument(0) && trace.implies(call, other);
    let is_traced = call.argument(0).events().count() == 1;
    let replaces =
        |later: &Event| is_traced && later.name == call.name && trace.precedes(call, later);
    // An old minimum and maximum that go together are one fault.
    let says_it_all = |other: &Event| {
        !is_minimum
            && other.id.abs_diff(call.id) == 1
            && other.name.contains("_min_")
            && other.argument(1) == versions
    };
    if trace
        .calls(BOUNDS)
        .filter(along_with)
        .any(|it| replaces(it) || says_it_all(it))
    {
        return None;
    }
    let (confidence, message) = match versions.agree(|it| Some(is_old(it))) {
        Some(true) if is_minimum => (Level::High, "The minimum version is set below TLS 1.2."),
        Some(true) => (Level::High, "The maximum version is set below TLS 1.2."),
        None if is_minimum && !versions.is_empty() => {
            (Level::Low, "The minimum version can be set below TLS 1.2.")
        }
        _ if is_minimum && versions.truth() == Some(false) => (
            Level::Medium,
            "A minimum version of 0 allows every version that the library has.",
        ),
        _ => return None,
    };
    Some(RULE.fault(call.site, confidence, message))
}

fn old_priority(call: &Event) -> Option<Fault> {
    let priorities = call.argument(1);
    let is_added = |old: &&&str| {
        priorities
            .iter()
            .any(|it| matches!(it, Value::Text(text) if text.contains(**old)))
    };
    let added = OLD_PRIORITIES.iter().find(is_added)?;
    Some(RULE.fault(
        call.site,
        Level::High,
        format!("The priority string has {added}."),
    ))
}
