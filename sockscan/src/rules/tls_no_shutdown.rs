//! `tls-no-shutdown`: TLS connections are never shut down.

use super::tls::{Connection, connections};
use super::{Fault, Rule, Subject};
use crate::flow::Event;
use crate::report::{Level, Page};
use crate::vocabulary::Names;

const SHUTDOWNS: Names = &["SSL_shutdown", "SSL_shutdown_ex", "gnutls_bye"];
const RELEASES: Names = &["SSL_free", "gnutls_deinit"];
/// A BIO shuts its connection down when it is freed.
const ADOPTERS: Names = &["BIO_set_ssl", "BIO_ssl_shutdown"];

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "tls-no-shutdown",
        title: "TLS connections are never shut down",
        severity: Level::Low,
        cwe: Some(404),
        what: "A TLS connection for which nothing in the package calls SSL_shutdown or gnutls_bye.",
        why: "Without the closing alert the peer cannot tell the end of the data from a cut made \
            by an attacker. OpenSSL 3 reports it as an error, and the session cannot be resumed.",
        fix: "Call SSL_shutdown, or gnutls_bye, before freeing the connection.",
        example: "
SSL *ssl = SSL_new(context);
SSL_accept(ssl);
SSL_free(ssl);
",
        instead: "
SSL *ssl = SSL_new(context);
SSL_accept(ssl);
SSL_shutdown(ssl);
SSL_free(ssl);
",
    },
    watches: &[SHUTDOWNS, RELEASES, ADOPTERS],
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    if subject.trace.calls(ADOPTERS).next().is_some() {
        return Vec::new();
    }
    let is_left_open = |it: &&Connection| {
        !it.made.name.starts_with("BIO_")
            && it.calls(SHUTDOWNS).next().is_none()
            && !may_be_closed_nearby(subject, it)
    };
    let is_program = subject.program.has_main();
    let all = connections(subject);
    let faults = all.iter().filter(is_left_open).filter_map(|connection| {
        let release = connection.calls(RELEASES).next();
        // A library that hands the connection to its caller leaves the ending to the caller too.
        let ends_here = release.is_some() || is_program || !connection.made.escapes;
        let shutdown = if connection.is_gnutls() {
            "gnutls_bye"
        } else {
            "SSL_shutdown"
        };
        let message = format!("This connection is never closed with {shutdown}.");
        let confidence = if release.is_some() {
            Level::High
        } else {
            Level::Medium
        };
        let fault = RULE.fault(connection.handshake.site, confidence, message);
        ends_here.then(|| {
            fault
                .citing([connection.made], "it is made here")
                .citing(release, "it is freed here")
        })
    });
    faults.collect()
}

/// In a large package not every call is followed, so a connection that is stored away may reach a
/// shutdown in its own file unseen.
fn may_be_closed_nearby(subject: &Subject, connection: &Connection) -> bool {
    let is_nearby = |call: &Event| {
        call.site.file == connection.made.site.file
            && call.name.starts_with("gnutls_") == connection.is_gnutls()
    };
    !subject.program.relevance.is_small
        && connection.made.escapes
        && subject.trace.calls(SHUTDOWNS).any(is_nearby)
}
