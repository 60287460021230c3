//! `tls-no-hostname-check`: a TLS client does not check the server's name.

use super::comparisons::is_compared;
use super::tls::{Connection, GNUTLS_AUTOMATIC, GNUTLS_CHECKS, connections};
use super::{Fault, Rule, Subject};
use crate::flow::Event;
use crate::report::{Level, Page};
use crate::vocabulary::Names;

/// These give the library the name to expect, as their second argument.
const EXPECTATIONS: Names = &[
    "SSL_set1_host",
    "SSL_add1_host",
    "SSL_set1_dnsname",
    "SSL_set1_ipaddr",
    "SSL_dane_enable",
    "X509_VERIFY_PARAM_set1_host",
    "X509_VERIFY_PARAM_add1_host",
    "X509_VERIFY_PARAM_set1_ip",
    "X509_VERIFY_PARAM_set1_ip_asc",
];
const MATCHERS: Names = &[
    "X509_check_host",
    "X509_check_ip",
    "X509_check_ip_asc",
    "gnutls_x509_crt_check_hostname",
    "gnutls_x509_crt_check_hostname2",
    "gnutls_x509_crt_check_ip",
];
/// These fetch a certificate's names, for a check of the program's own.
const READERS: Names = &[
    "X509_get_ext_d2i",
    "X509_get_ext_by_NID",
    "X509_NAME_get_text_by_NID",
    "X509_NAME_get_index_by_NID",
    "X509_NAME_oneline",
    "gnutls_x509_crt_get_subject_alt_name",
    "gnutls_x509_crt_get_dn_by_oid",
];

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "tls-no-hostname-check",
        title: "A TLS client does not check the server's name",
        severity: Level::High,
        cwe: Some(297),
        what: "An OpenSSL or GnuTLS client that verifies the certificate chain, but never that the \
            certificate is for the host that it meant to reach.",
        why: "Anyone can get a valid certificate for a name of their own, and this client takes it \
            for any server. Sending the name by SNI checks nothing.",
        fix: "Call SSL_set1_host before the handshake; with GnuTLS, give the name to \
            gnutls_session_set_verify_cert.",
        example: "
SSL_CTX *context = SSL_CTX_new(TLS_client_method());
SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
SSL *ssl = SSL_new(context);
SSL_set_tlsext_host_name(ssl, host);
SSL_connect(ssl);
",
        instead: "
SSL_CTX *context = SSL_CTX_new(TLS_client_method());
SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
SSL *ssl = SSL_new(context);
SSL_set_tlsext_host_name(ssl, host);
SSL_set1_host(ssl, host);
SSL_connect(ssl);
",
    },
    watches: &[EXPECTATIONS, MATCHERS, READERS],
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let clients = connections(subject).into_iter().filter(|it| it.is_client);
    let unchecked = clients.filter(|it| !checks_name(subject, it) && !it.has_known_peer());
    let faults = unchecked.filter_map(|client| {
        let verification = client.enforcement().or_else(|| client.later_check())?;
        // If it may be another connection's, or accepts everything, the fault is not this one.
        let is_sham = verification.callbacks.iter().any(|it| it.returns.truth() == Some(true) && !it.has_effects);
        let is_traced = verification.argument(0).events().next().is_some();
        if (is_sham && client.later_check().is_none()) || !(is_traced || subject.program.relevance.is_small) {
            return None;
        }
        // A connection that leaves the package may get its name from the caller.
        let is_whole = client.context.is_some() || client.is_gnutls();
        let confidence = if is_whole && !client.made.lost { Level::High } else { Level::Medium };
        let message = "This client verifies the certificate chain, but not that the certificate is for the server's name.";
        let fault = RULE.fault(client.handshake.site, confidence, message);
        Some(fault.citing([verification], "the chain is verified here").citing(client.calls(MATCHERS), "nothing depends on this result"))
    });
    faults.collect()
}

fn checks_name(subject: &Subject, client: &Connection) -> bool {
    let gives_name = |call: &Event| call.argument(1).truth() != Some(false);
    let in_time = |call: &Event| {
        let starts = matches!(client.handshake.name, "SSL_connect" | "gnutls_handshake");
        !(starts
            && call.stack == client.handshake.stack
            && subject.trace.precedes(client.handshake, call))
    };
    let takes_name =
        |call: &&Event| call.name.ends_with("_peers") || call.name.ends_with("_peers3");
    client
        .calls(EXPECTATIONS)
        .chain(client.calls(GNUTLS_AUTOMATIC))
        .any(|it| gives_name(it) && in_time(it))
        || client
            .calls(GNUTLS_CHECKS)
            .filter(takes_name)
            .any(gives_name)
        || client.calls(MATCHERS).any(Event::is_heeded)
        || client.calls(READERS).any(|it| is_compared(subject, it))
}
