//! `tls-no-shutdown`: TLS connections are never shut down.

use super::{Fault, Rule, Subject};
use crate::libraries::Effect;
use crate::report::{Level, Page};
use crate::tls::{Connection, Use};
use crate::vocabulary::Names;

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
    watches: &[ADOPTERS],
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    if subject.trace.calls(ADOPTERS).next().is_some() {
        return Vec::new();
    }
    let fault = |Connection { link, .. }: &Connection| {
        let made = link.made?;
        let closer =
            (link.library.calls.iter()).find(|it| it.has(Effect::ShutsDown) && !it.makes())?;
        // An event library that is given the connection closes it too.
        let is_adopted = link.start.call.subject > 0;
        if is_adopted
            || link.uses(Effect::ShutsDown).next().is_some()
            || may_be_closed_nearby(subject, made)
        {
            return None;
        }
        let release = link.uses(Effect::Frees).next().map(|it| it.event);
        // A library that hands the connection to its caller leaves the ending to the caller too.
        let ends_here = release.is_some() || subject.program.has_main() || !made.event.escapes;
        let message = format!("This connection is never closed with {}.", closer.names[0]);
        let confidence = if release.is_some() {
            Level::High
        } else {
            Level::Medium
        };
        let fault = RULE.fault(link.start.event.site, confidence, message);
        ends_here.then(|| {
            fault
                .citing([made.event], "it is made here")
                .citing(release, "it is freed here")
        })
    };
    subject.connections.iter().filter_map(fault).collect()
}

/// In a large package not every call is followed, so a connection that is stored away may reach a
/// shutdown in its own file unseen.
fn may_be_closed_nearby(subject: &Subject, made: &Use) -> bool {
    let mut shutdowns = subject.calls.of(made.library, Effect::ShutsDown);
    !subject.program.relevance.is_small
        && made.event.escapes
        && shutdowns.any(|it| it.event.site.file == made.event.site.file)
}
