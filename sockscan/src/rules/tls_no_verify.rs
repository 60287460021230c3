//! `tls-no-verify`: a TLS peer is not verified.

use rustc_hash::FxHashSet;

use super::{Fault, Rule, Subject};
use crate::libraries::{Effect, Peer, State};
use crate::report::{Level, Page, Side};
use crate::tls::{Connection, Why};

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "tls-no-verify",
        title: "A TLS client does not verify the server",
        severity: Level::High,
        cwe: Some(295),
        what: "A client that turns verification off, or goes on after a bad verdict. \
            Also, with less confidence, one that verifies on some paths only or only when the \
            user asks, and a server that asks for a client's certificate and ignores its verdict. \
            A peer that is always known by a pin or a shared key is not reported.",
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
    // An option that is off by default is one fault, however many handshakes it governs.
    let (mut files, mut defaults) = (FxHashSet::default(), FxHashSet::default());
    let is_new = |Connection { link, chain, .. }: &&Connection| {
        chain.why != Why::OffByDefault
            || (files.insert((link.start.event.site.file, link.side))
                && chain
                    .default
                    .is_none_or(|it| defaults.insert((it, link.side))))
    };
    subject
        .connections
        .iter()
        .filter(is_new)
        .flat_map(faults)
        .collect()
}

fn faults(connection: &Connection) -> Vec<Fault> {
    let Connection { link, chain, .. } = connection;
    let sure = if link.is_whole() {
        Level::High
    } else {
        Level::Medium
    };
    let is_server = link.side == Side::Server;
    // A server may know its clients by fingerprints that it compares much later.
    if link.side == Side::Unknown || (is_server && link.uses(Effect::Fingerprint).next().is_some())
    {
        return Vec::new();
    }
    let accepts = chain.taken.map_or("", |(peer, _)| super::described(peer));
    let mut severity = Level::High;
    let (confidence, message) = match chain.why {
        Why::Forgives => {
            if chain.taken.is_some_and(|(it, _)| it == Peer::Expired) {
                severity = Level::Medium;
            }
            (sure, format!("This {} refuses some bad certificates, but accepts {accepts}.", if is_server { "server" } else { "client" }))
        }
        Why::NeverOn | Why::TurnedOff | Why::Unheeded if is_server => (Level::Medium, "This server asks for a client's certificate, and accepts it whatever the verdict.".into()),
        Why::OffByDefault if is_server => (Level::Low, "This server asks for a client's certificate, and by default accepts it whatever the verdict.".into()),
        _ if is_server => return Vec::new(),
        Why::NeverOn => (sure, "This client accepts any certificate: verification is not turned on, and its result is not checked afterwards.".into()),
        Why::TurnedOff => (sure, "This client accepts any certificate: verification is turned off, and its result is not checked afterwards.".into()),
        Why::Unheeded => (sure, "This client accepts any certificate: it asks for the verdict, and goes on after a bad one.".into()),
        Why::RootsUnused => (Level::Medium, "On one path this client loads trusted roots but never turns verification on, and so accepts any certificate.".into()),
        Why::OnlyPinned => (Level::Low, "This client never verifies the chain, and accepts any certificate unless it has a pin for the peer.".into()),
        Why::OffByDefault => (Level::Low, format!("This client accepts {accepts} unless the user turns verification on.")),
        Why::Outdated if let Some(caveat) = &link.library.caveat => {
            severity = Level::Medium;
            (Level::Medium, format!("This client leaves verification to the library's default. {caveat}"))
        }
        _ => return Vec::new(),
    };
    // Where the default is safe, the line to mend is the one that departs from it.
    let undoes = link.library.defaults.chain != State::Off && !chain.culprits.is_empty();
    let places = match undoes {
        true => chain.culprits.clone(),
        false => vec![link.start.event.site],
    };
    let is_missing =
        !is_server && matches!(chain.why, Why::NeverOn | Why::TurnedOff | Why::Outdated);
    let added: &[&str] = if is_missing {
        &["roots", "chain", "host-name"]
    } else {
        &[]
    };
    let fault = |site| {
        Fault {
            severity,
            ..RULE.fault(site, confidence, &message)
        }
        .of(link)
        .undoing_default(undoes)
        .mended(link, undoes && chain.why == Why::TurnedOff, added)
        .showing(chain)
    };
    places.into_iter().map(fault).collect()
}
