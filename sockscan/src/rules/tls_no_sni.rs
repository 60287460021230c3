//! `tls-no-sni`: a TLS client does not send the server's name.

use super::{Fault, Rule, Subject};
use crate::libraries::Effect;
use crate::report::{Level, Page, Side};
use crate::tls::Link;

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "tls-no-sni",
        title: "A TLS client does not send the server's name",
        severity: Level::Low,
        cwe: None,
        what: "A client that never names the server in its handshake (SNI). One that uses only a \
            shared key is not reported.",
        why: "A server with several names then picks the wrong certificate, or refuses the \
            connection. Giving OpenSSL the name to check does not send it.",
        fix: "Call SSL_set_tlsext_host_name, or gnutls_server_name_set, before the handshake.",
        example: "
SSL *ssl = SSL_new(SSL_CTX_new(TLS_client_method()));
SSL_set1_host(ssl, host);
SSL_connect(ssl);
",
        instead: "
SSL *ssl = SSL_new(SSL_CTX_new(TLS_client_method()));
SSL_set1_host(ssl, host);
SSL_set_tlsext_host_name(ssl, host);
SSL_connect(ssl);
",
    },
    watches: &[],
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let is_nameless = |it: &&Link| {
        it.side == Side::Client
            && !it.is_stray
            && !it.may_have(Effect::ServerName)
            && (it.uses(Effect::SharedKey).next().is_none()
                || it.uses(Effect::LoadsRoots).next().is_some())
    };
    let fault = |link: &Link| {
        let made = link.made.map(|it| it.event);
        let confidence = if made.is_some_and(|it| !it.lost) {
            Level::High
        } else {
            Level::Medium
        };
        let message = "This client does not tell the server which name it wants (SNI).";
        let fault = RULE.fault(link.start.event.site, confidence, message);
        fault
            .of(link)
            .mended(link, false, &["server-name"])
            .citing(made, "the connection is made here")
            .citing(link.context, "its context is made here")
    };
    let links = subject.connections.iter().map(|it| &it.link);
    links.filter(is_nameless).map(fault).collect()
}
