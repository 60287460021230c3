//! `tls-verify-callback-accepts-all`: a verify callback accepts every certificate.

use super::{Fault, Rule, Subject};
use crate::flow::Callback;
use crate::libraries::{CallbackKind, Effect, Peer, State};
use crate::report::{Level, Page, Protection, Side};
use crate::tls::{Connection, Link, Use, Why};

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "tls-verify-callback-accepts-all",
        title: "A verify callback accepts every certificate",
        severity: Level::High,
        cwe: Some(295),
        what: "A verify callback that returns success on every path, or for a fault such as a \
            self-signed certificate. It is not reported if the connection is refused later on.",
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
    let mut faults = Vec::from_iter(subject.connections.iter().filter_map(overruled));
    for setter in subject.calls.with(Effect::VerifyCallback) {
        let callbacks = &setter.event.callbacks;
        for callback in callbacks {
            if setter.accepts_all(callback)
                && let Some(severity) = weight_of(subject, setter, callback)
            {
                // Then an option most likely chooses it.
                let is_one_of_several =
                    callbacks.len() > 1 || setter.event.argument(2).numbers().next().is_some();
                let confidence = if is_one_of_several {
                    Level::Medium
                } else {
                    Level::High
                };
                let fault = RULE.fault(
                    callback.site,
                    confidence.min(severity),
                    message(callback.name, Peer::Good),
                );
                faults.push(
                    Fault { severity, ..fault }.citing([setter.event], "it is installed here"),
                );
            }
        }
    }
    faults
}

fn message(callback: &str, peer: Peer) -> String {
    match peer {
        Peer::Good => {
            format!("The verify callback {callback} returns success whatever the certificate.")
        }
        _ => format!(
            "The verify callback {callback} accepts {}.",
            super::described(peer)
        ),
    }
}

/// A callback that a trial has seen to let a bad certificate through.
fn overruled(
    Connection {
        link,
        chain,
        record,
        ..
    }: &Connection,
) -> Option<Fault> {
    let (peer, installer) = chain
        .taken
        .filter(|_| chain.why == Why::CallbackAccepts && !takes_fingerprint(link))?;
    let &(site, name) = record.callbacks.get(&installer?)?;
    let mut fault = RULE.fault(site, Level::High, message(name, peer));
    if peer == Peer::Expired {
        fault.severity = Level::Medium;
    }
    fault.evidence.push((installer?, "it is installed here"));
    fault
        .evidence
        .push((link.start.event.site, "this handshake relies on it"));
    Some(fault)
}

/// A server may know its clients by fingerprints that it compares much later.
fn takes_fingerprint(link: &Link) -> bool {
    link.side != Side::Client && link.uses(Effect::Fingerprint).next().is_some()
}

/// How much it matters that a callback always succeeds. None if every connection makes up for it.
fn weight_of(subject: &Subject, setter: &Use, callback: &Callback) -> Option<Level> {
    let calls = subject.calls;
    // The library keeps its verdict for a later check, unless the callback wipes or replaces it.
    let function = subject.program.function_at(callback.site);
    let wiper = setter.library.trial.sets_error.as_deref();
    let wipes = function.is_some_and(|it| it.words().any(|word| Some(word) == wiper));
    let keeps_verdict = !wipes && setter.call.callback != Some(CallbackKind::Instead);
    let mut users = subject
        .connections
        .iter()
        .filter(|it| it.link.reach(setter).is_some())
        .peekable();
    if users.peek().is_none() {
        let mut checks = calls.of(setter.library, Effect::ChecksChain);
        return (!keeps_verdict || !checks.any(|it| calls.is_heeded(it))).then_some(Level::High);
    }
    let weight = |Connection {
                      link,
                      chain,
                      record,
                      ..
                  }: &Connection| {
        let is_run = record
            .callbacks
            .values()
            .any(|(it, _)| *it == callback.site);
        let knows_peer =
            link.may_decide_itself(&[Effect::SharedKey, Effect::ChecksPin, Effect::Fingerprint]);
        let checks_chain = keeps_verdict
            && link.may_decide_itself(&[Effect::ChecksChain, Effect::ChecksCertificate]);
        match chain.verdict {
            _ if takes_fingerprint(link) || chain.why == Why::PlainUrl => None,
            Protection::Off if is_run => Some(Level::High),
            _ if knows_peer || checks_chain || chain.verdict == Protection::Checked => None,
            Protection::Optional if chain.why == Why::OnByDefault => None,
            Protection::Optional
                if is_run
                    && chain.why != Why::OffByDefault
                    && record.settings.iter().any(|it| {
                        it.hooks
                            .iter()
                            .flatten()
                            .all(|it| it.site != setter.event.site)
                            && it.chain.state == State::On
                    }) =>
            {
                Some(Level::Low)
            }
            _ if chain.why == Why::NotAsked => None,
            _ => Some(Level::High),
        }
    };
    users.filter_map(weight).max()
}
