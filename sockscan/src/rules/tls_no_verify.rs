//! `tls-no-verify`: a TLS client does not verify the server.

use super::tls::{Connection, GNUTLS_CHECKS, MODE_SETTERS, RESULTS, connections};
use super::{Fault, Rule, Subject};
use crate::report::{Level, Page};
use crate::vocabulary::CONTEXTS;

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "tls-no-verify",
        title: "A TLS client does not verify the server",
        severity: Level::High,
        cwe: Some(295),
        what: "An OpenSSL or GnuTLS client that neither turns verification on nor checks the result \
            after the handshake. A client that can be configured to verify, pins the certificate \
            or uses a shared key is not reported.",
        why: "Both libraries accept any certificate by default, even with trusted roots loaded. \
            Whoever is on the path can pose as the server, and read or change everything.",
        fix: "Call SSL_CTX_set_verify with SSL_VERIFY_PEER and SSL_set1_host; with GnuTLS, \
            gnutls_session_set_verify_cert.",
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
    let makes_contexts = subject.trace.calls(CONTEXTS).next().is_some();
    let is_faulty = |it: &&Connection| {
        // A context that comes from outside the package may well verify.
        let is_visible = it.is_gnutls() || makes_contexts;
        it.is_client
            && is_visible
            && it.enforcement().is_none()
            && it.later_check().is_none()
            && !it.has_known_peer()
    };
    connections(subject)
        .iter()
        .filter(is_faulty)
        .map(fault)
        .collect()
}

fn fault(client: &Connection) -> Fault {
    let is_traced = client.is_gnutls() || client.context.is_some();
    let confidence = if is_traced {
        Level::High
    } else {
        Level::Medium
    };
    let message = "This client accepts any certificate: verification is not turned on, and its result is not checked afterwards.";
    let modes = client.modes();
    let ignored = client
        .calls(MODE_SETTERS)
        .filter(|it| modes.iter().all(|mode| mode.id != it.id));
    RULE.fault(client.handshake.site, confidence, message)
        .citing(client.context, "the context is made here")
        .citing([client.made], "the connection is made here")
        .citing(ignored, "this is overridden, or comes too late")
        .citing(modes.iter().copied(), "this leaves verification off")
        .citing(
            client.calls(RESULTS).chain(client.calls(GNUTLS_CHECKS)),
            "nothing depends on this verdict",
        )
}
