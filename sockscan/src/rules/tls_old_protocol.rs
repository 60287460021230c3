//! `tls-old-protocol`: a protocol older than TLS 1.2 is chosen or allowed.

use super::{Fault, Rule, Subject};
use crate::flow::{Event, Value};
use crate::report::{Level, Page};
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
    let methods = subject.program.references(METHODS).into_iter().map(|name| {
        let version = name
            .text
            .split("_client")
            .flat_map(|it| it.split("_server"))
            .next();
        let version = version
            .unwrap_or_default()
            .trim_end_matches("_method")
            .replace('_', ".");
        RULE.fault(
            name.site,
            Level::High,
            format!("{} speaks only {version}.", name.text),
        )
    });
    let bounds = subject
        .trace
        .calls(BOUNDS)
        .filter_map(|it| old_bound(subject, it));
    methods
        .chain(bounds)
        .chain(subject.trace.calls(PRIORITIES).filter_map(old_priority))
        .collect()
}

fn old_bound(subject: &Subject, call: &Event) -> Option<Fault> {
    // 0 lifts the bound, and leaves the choice to the library and the system's policy.
    let is_old = |it: Value| {
        it.number()
            .is_some_and(|it| (2..TLS_1_2).contains(&it) || it == DTLS_1_0)
    };
    let versions = call.argument(1);
    let is_only_choice = versions.iter().all(is_old);
    let is_raised = subject.trace.calls(&[call.name]).any(|later| {
        let trace = subject.trace;
        later.argument(0) == call.argument(0)
            && call.argument(0).events().count() == 1
            && trace.precedes(call, later)
            && trace.implies(call, later)
    });
    let is_minimum = call.name.contains("_min_");
    if !versions.iter().any(is_old) || is_raised || !(is_minimum || is_only_choice) {
        return None;
    }
    let (confidence, verb) = if is_only_choice {
        (Level::High, "is")
    } else {
        (Level::Low, "can be")
    };
    let bound = if is_minimum { "minimum" } else { "maximum" };
    Some(RULE.fault(
        call.site,
        confidence,
        format!("The {bound} version {verb} set below TLS 1.2."),
    ))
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
