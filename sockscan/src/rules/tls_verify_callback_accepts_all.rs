//! `tls-verify-callback-accepts-all`: a verify callback accepts every certificate.

use super::{Fault, Rule, Subject};
use crate::flow::Callback;
use crate::libraries::Effect;
use crate::report::{Level, Page, Side};
use crate::tls::Use;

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
    watches: &[],
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let mut faults = Vec::new();
    for setter in subject.calls.with(Effect::VerifyCallback) {
        let callbacks = &setter.event.callbacks;
        for callback in callbacks {
            if setter.accepts_all(callback) && !is_decided_later(subject, setter, callback) {
                let message = format!(
                    "The verify callback {} returns success whatever the certificate.",
                    callback.name
                );
                // Then an option most likely chooses it.
                let is_one_of_several =
                    callbacks.len() > 1 || setter.event.argument(2).numbers().next().is_some();
                let confidence = if is_one_of_several {
                    Level::Medium
                } else {
                    Level::High
                };
                let fault = RULE.fault(callback.site, confidence, message);
                faults.push(fault.citing([setter.event], "it is installed here"));
            }
        }
    }
    faults
}

/// The library keeps its verdict for a later check, unless the callback wipes or replaces it.
fn is_decided_later(subject: &Subject, setter: &Use, callback: &Callback) -> bool {
    let calls = subject.calls;
    let function = subject.program.function_at(callback.site);
    let wipes =
        function.is_some_and(|it| it.words().any(|word| word == "X509_STORE_CTX_set_error"));
    let links = subject.connections.iter().map(|it| &it.link);
    let users: Vec<_> = links.filter(|it| it.reach(setter).is_some()).collect();
    let keeps_verdict = !wipes && setter.event.name != "SSL_CTX_set_cert_verify_callback";
    if users.is_empty() {
        let mut checks = calls.of(setter.library, Effect::ChecksChain);
        return keeps_verdict && checks.any(|it| calls.is_heeded(it));
    }
    users.iter().any(|it| {
        // A server may know its clients by fingerprints that it compares much later.
        let takes_fingerprint =
            it.side != Side::Client && it.uses(Effect::Fingerprint).next().is_some();
        takes_fingerprint || it.knows_its_peer() || (keeps_verdict && it.checks_chain_itself())
    })
}
