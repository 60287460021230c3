//! `tls-verify-callback-accepts-all`: a verify callback accepts every certificate.

use super::tls::{MODE_SETTERS, RESULTS, connections, explains_a_failure};
use super::{Fault, Rule, Subject};
use crate::flow::{Callback, Event};
use crate::report::{Level, Page};
use crate::vocabulary::Names;

const SETTERS: Names = &[
    "SSL_CTX_set_cert_verify_callback",
    "X509_STORE_set_verify_cb",
    "X509_STORE_CTX_set_verify_cb",
    "gnutls_certificate_set_verify_function",
    "gnutls_session_set_verify_function",
];

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "tls-verify-callback-accepts-all",
        title: "A verify callback accepts every certificate",
        severity: Level::High,
        cwe: Some(295),
        what: "A verify callback that returns success on every path. One that records its verdict, \
            or whose connection's result is checked after the handshake, is not reported.",
        why: "The callback has the last word. Its success overrides every error that the library \
            found, so verification looks on and is off.",
        fix: "Return the verdict that the callback was given, or pass NULL for the callback.",
        example: "
static int verify(int ok, X509_STORE_CTX *store) { return 1; }
void configure(SSL_CTX *context) { SSL_CTX_set_verify(context, SSL_VERIFY_PEER, verify); }
",
        instead: "
static int verify(int ok, X509_STORE_CTX *store) { return ok; }
void configure(SSL_CTX *context) { SSL_CTX_set_verify(context, SSL_VERIFY_PEER, verify); }
",
    },
    watches: &[SETTERS],
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let trace = subject.trace;
    let mut faults = Vec::new();
    for setter in trace.calls(MODE_SETTERS).chain(trace.calls(SETTERS)) {
        // GnuTLS takes zero for success.
        let success = !setter.name.starts_with("gnutls_");
        for callback in &setter.callbacks {
            if callback.returns.truth() == Some(success)
                && !callback.has_effects
                && !is_decided_later(subject, setter, callback)
            {
                let message = format!(
                    "The verify callback {} returns success whatever the certificate.",
                    callback.name
                );
                // Then an option most likely chooses it.
                let is_one_of_several =
                    setter.callbacks.len() > 1 || setter.argument(2).numbers().next().is_some();
                let confidence = if is_one_of_several {
                    Level::Medium
                } else {
                    Level::High
                };
                faults.push(
                    RULE.fault(callback.site, confidence, message)
                        .citing([setter], "it is installed here"),
                );
            }
        }
    }
    faults
}

/// The library keeps the error for `SSL_get_verify_result`, unless the callback wipes it.
fn is_decided_later(subject: &Subject, setter: &Event, callback: &Callback) -> bool {
    let function = subject.program.function_at(callback.site);
    let wipes =
        function.is_some_and(|it| it.words().any(|word| word == "X509_STORE_CTX_set_error"));
    if wipes || !setter.is(MODE_SETTERS) {
        return false;
    }
    let all = connections(subject);
    let mut users = all
        .iter()
        .filter(|it| it.calls(MODE_SETTERS).any(|call| call.id == setter.id))
        .peekable();
    if users.peek().is_some() {
        return users.any(|it| it.later_check().is_some());
    }
    subject
        .trace
        .calls(RESULTS)
        .any(|it| it.is_heeded() && !explains_a_failure(subject, it))
}
