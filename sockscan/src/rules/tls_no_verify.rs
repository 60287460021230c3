//! `tls-no-verify`: a TLS peer is not verified.

use super::{Fault, Rule, Subject};
use crate::libraries::{Effect, State};
use crate::report::{Level, Page, Side};
use crate::tls::{Connection, Why};

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "tls-no-verify",
        title: "A TLS client does not verify the server",
        severity: Level::High,
        cwe: Some(295),
        what: "A client that turns verification off, or neither turns it on nor checks the result. \
            Also, with less confidence, one that verifies on some paths only or only when the \
            user asks, and a server that asks for a client's certificate and ignores its verdict. \
            A peer that is known by a pin or a shared key is not reported.",
        why: "OpenSSL, GnuTLS and Boost.Asio accept any certificate by default, even with trusted \
            roots loaded. Whoever is on the path can pose as the peer, and read or change \
            everything.",
        fix: "Call SSL_CTX_set_verify with SSL_VERIFY_PEER and SSL_set1_host; with GnuTLS, \
            gnutls_session_set_verify_cert. Where a library verifies by default, remove the call \
            that turns it off.",
        example: "
SSL_CTX *context = SSL_CTX_new(TLS_client_method());
SSL *ssl = SSL_new(context);
SSL_connect(ssl);
",
        instead: "
SSL_CTX *context = SSL_CTX_new(TLS_client_method());
SSL_CTX_set_default_verify_paths(context);
SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
SSL *ssl = SSL_new(context);
SSL_set1_host(ssl, host);
SSL_connect(ssl);
",
    },
    watches: &[],
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    subject.connections.iter().flat_map(faults).collect()
}

fn faults(connection: &Connection) -> Vec<Fault> {
    let Connection { link, chain, .. } = connection;
    let sure = if link.is_whole() {
        Level::High
    } else {
        Level::Medium
    };
    let (confidence, message) = match (link.side, chain.why) {
        (Side::Client, Why::NeverOn) => (
            sure,
            "This client accepts any certificate: verification is not turned on, and its result is not checked afterwards.",
        ),
        (Side::Client, Why::TurnedOff) => (
            sure,
            "This client accepts any certificate: verification is turned off, and its result is not checked afterwards.",
        ),
        (Side::Client, Why::RootsUnused) => (
            Level::Medium,
            "On one path this client loads trusted roots but never turns verification on, and so accepts any certificate.",
        ),
        (Side::Client, Why::OffByDefault) => (
            Level::Low,
            "This client accepts any certificate unless the user turns verification on.",
        ),
        // A server may know its clients by fingerprints that it compares much later.
        (Side::Server, Why::NeverOn | Why::TurnedOff)
            if link.uses(Effect::Fingerprint).next().is_none() =>
        {
            (
                Level::Medium,
                "This server asks for a client's certificate, and accepts it whatever the verdict.",
            )
        }
        _ => return Vec::new(),
    };
    // Where the default is safe, the line to mend is the one that departs from it.
    let undoes = link.library.defaults.chain == State::On && !chain.culprits.is_empty();
    let places = match undoes {
        true => chain.culprits.clone(),
        false => vec![link.start.event.site],
    };
    let fault = |site| {
        RULE.fault(site, confidence, message)
            .of(link)
            .undoing_default(undoes)
            .showing(chain)
    };
    places.into_iter().map(fault).collect()
}
