//! `tls-no-hostname-check`: a TLS client does not check the server's name.

use super::{Fault, Rule, Subject};
use crate::libraries::{Effect, State};
use crate::report::{Level, Page, Side};
use crate::tls::{Connection, Why};

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "tls-no-hostname-check",
        title: "A TLS client does not check the server's name",
        severity: Level::High,
        cwe: Some(297),
        what: "A client that verifies the certificate chain, but never that the certificate is for \
            the host that it meant to reach; or one that turns the library's name check off.",
        why: "Anyone can get a valid certificate for a name of their own, and this client takes it \
            for any server. Sending the name by SNI checks nothing.",
        fix: "Call SSL_set1_host (in OpenSSL 4, SSL_set1_dnsname) before the handshake; with \
            GnuTLS, give the name to \
            gnutls_session_set_verify_cert; with mbedTLS, to mbedtls_ssl_set_hostname. Where a \
            library checks it by default, remove the call that turns it off.",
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
    watches: &[],
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let clients = subject
        .connections
        .iter()
        .filter(|it| it.link.side == Side::Client);
    clients.flat_map(faults).collect()
}

fn faults(
    Connection {
        link,
        chain,
        host_name,
        record,
        ..
    }: &Connection,
) -> Vec<Fault> {
    let Some(name) = host_name else {
        return Vec::new();
    };
    // A connection that leaves the package may get its name from the caller.
    let is_lost = link.made.is_some_and(|it| it.event.lost);
    let sure = if link.is_whole() && !is_lost {
        Level::High
    } else {
        Level::Medium
    };
    let is_default = link.library.defaults.host_name == State::On;
    let (severity, confidence, message) = match name.why {
        Why::TurnedOff if is_default => (
            Level::High,
            Level::High,
            "This client takes a certificate for any name: the check of the server's name is turned off.",
        ),
        Why::OffByDefault if is_default && !name.culprits.is_empty() => (
            Level::High,
            Level::Low,
            "This client checks the server's name only if the user turns that on.",
        ),
        Why::Outdated
            if name.culprits.is_empty()
                && chain.verified_at.is_some()
                && (link.uses(Effect::HostName)).all(|it| record.late.contains(&it.event.site))
                && link.library.defaults.host_name == State::Outdated =>
        {
            (
                Level::Medium,
                Level::Medium,
                "This client is given no name to check. Older versions of the library then take any name, and newer ones refuse to connect.",
            )
        }
        Why::Outdated if !name.culprits.is_empty() => (
            Level::Low,
            Level::Low,
            "Old versions of the library do not check the server's name with this value.",
        ),
        _ if chain.verified_at.is_none()
            || chain.why == Why::OffByDefault && name.why == Why::OffByDefault =>
        {
            return Vec::new();
        }
        Why::Unheeded | Why::CallbackAccepts => (
            Level::High,
            sure,
            "This client has the server's name compared, and goes on when it does not match.",
        ),
        Why::NeverOn | Why::TurnedOff => (
            Level::High,
            sure,
            "This client verifies the certificate chain, but not that the certificate is for the server's name.",
        ),
        Why::OffByDefault => (
            Level::High,
            Level::Low,
            "This client checks the server's name only if the user turns that on.",
        ),
        _ => return Vec::new(),
    };
    let places = match is_default && !name.culprits.is_empty() {
        true => name.culprits.clone(),
        false => vec![link.start.event.site],
    };
    let fault = |site| {
        let mut fault = Fault {
            severity,
            ..RULE.fault(site, confidence, message)
        };
        let verified = chain.verified_at.filter(|_| !is_default);
        fault
            .evidence
            .extend(verified.map(|it| (it, "the chain is verified here")));
        fault
            .of(link)
            .undoing_default(is_default)
            .mended(
                link,
                is_default && name.why == Why::TurnedOff,
                if name.why == Why::OffByDefault {
                    &[]
                } else {
                    &["host-name"]
                },
            )
            .showing(name)
    };
    places.into_iter().map(fault).collect()
}
