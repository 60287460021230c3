//! The rules, one to a file, and what they share.

mod fd_set_overflow;
mod first_address_only;
mod ipv4_only;
mod mapped_address;
mod obsolete_resolver;
mod short_sockaddr;
pub mod sockets;
mod starttls_buffered_input;
mod tls_io_result_misread;
mod tls_name_embedded_nul;
mod tls_no_hostname_check;
mod tls_no_init;
mod tls_no_shutdown;
mod tls_no_sni;
mod tls_no_verify;
mod tls_old_protocol;
mod tls_verify_callback_accepts_all;
mod tls_verify_result_without_cert;
mod tls_weak_cipher;
mod udp_multihoming;
mod unchecked_resolver;
mod weak_key;
mod x509_result_as_boolean;

use rustc_hash::FxHashSet;

use crate::changes;
use crate::flow::{Event, Trace};
use crate::libraries::Peer;
use crate::program::Program;
use crate::report::{Level, Page};
use crate::source::Site;
use crate::tls::{Calls, Connection, Judgement, Link};
use crate::vocabulary::Names;

static RULES: [&Rule; 22] = [
    &obsolete_resolver::RULE,
    &unchecked_resolver::RULE,
    &first_address_only::RULE,
    &ipv4_only::RULE,
    &udp_multihoming::RULE,
    &mapped_address::RULE,
    &short_sockaddr::RULE,
    &fd_set_overflow::RULE,
    &tls_no_init::RULE,
    &tls_no_verify::RULE,
    &tls_no_hostname_check::RULE,
    &tls_verify_callback_accepts_all::RULE,
    &tls_verify_result_without_cert::RULE,
    &x509_result_as_boolean::RULE,
    &tls_name_embedded_nul::RULE,
    &tls_io_result_misread::RULE,
    &starttls_buffered_input::RULE,
    &tls_old_protocol::RULE,
    &tls_weak_cipher::RULE,
    &weak_key::RULE,
    &tls_no_sni::RULE,
    &tls_no_shutdown::RULE,
];

struct Rule {
    page: Page,
    /// The API functions that it asks about, beyond those of `sockets` and the TLS libraries.
    watches: &'static [Names],
    check: fn(&Subject) -> Vec<Fault>,
}

/// The package under audit.
pub struct Subject<'p, 'a> {
    pub program: &'p Program<'a>,
    pub trace: &'p Trace<'a>,
    pub calls: &'p Calls<'p, 'a>,
    pub connections: &'p [Connection<'p, 'a>],
    pub openssl: i64,
}

pub struct Fault {
    pub page: &'static Page,
    pub site: Site,
    pub message: String,
    /// Tells apart the back ends that one line may stand for.
    pub library: &'static str,
    pub fix: &'static str,
    pub severity: Level,
    pub confidence: Level,
    pub evidence: Vec<(Site, &'static str)>,
    pub change: Option<String>,
}

impl Rule {
    fn fault(&'static self, site: Site, confidence: Level, message: impl Into<String>) -> Fault {
        Fault {
            page: &self.page,
            site,
            message: message.into(),
            library: "",
            fix: self.page.fix,
            severity: self.page.severity,
            confidence,
            evidence: Vec::new(),
            change: None,
        }
    }
}

impl Fault {
    /// For a finding at the call that departs from a library's safe default.
    fn undoing_default(self, undoes: bool) -> Self {
        let fix =
            "Let the library check the peer. For a private CA, give it that CA's certificate.";
        Self {
            fix: if undoes { fix } else { self.fix },
            ..self
        }
    }

    /// Either the call at the fault is taken out, or these protections are added.
    fn mended(self, link: &Link, undoes: bool, protections: &[&str]) -> Self {
        let change = match undoes {
            true => changes::without(link.calls.program, self.site),
            false => changes::adding(link, protections),
        };
        Self { change, ..self }
    }

    fn of(mut self, link: &Link) -> Self {
        self.library = &link.library.name;
        self.message = self
            .message
            .replacen("This ", &format!("This {} ", self.library), 1);
        self
    }

    fn showing(mut self, judgement: &Judgement) -> Self {
        let elsewhere = judgement
            .evidence
            .iter()
            .filter(|(site, _)| *site != self.site);
        self.evidence.extend(elsewhere);
        self
    }

    fn citing<'e, 'a: 'e>(
        mut self,
        calls: impl IntoIterator<Item = &'e Event<'a>>,
        note: &'static str,
    ) -> Self {
        self.evidence
            .extend(calls.into_iter().next().map(|call| (call.site, note)));
        self
    }
}

/// As it follows "accepts".
fn described(peer: Peer) -> &'static str {
    match peer {
        Peer::SelfSigned => "a self-signed certificate, which anyone can make",
        Peer::Untrusted | Peer::UntrustedRoot => "a certificate from any issuer",
        Peer::Expired => "an expired certificate",
        Peer::Misnamed => "a certificate for another name",
        Peer::Good | Peer::Broken | Peer::Absent => "any certificate",
    }
}

pub fn pages() -> Vec<&'static Page> {
    RULES.iter().map(|rule| &rule.page).collect()
}

pub fn watched() -> FxHashSet<&'static str> {
    let lists = RULES
        .iter()
        .map(|rule| rule.watches)
        .chain([sockets::WATCHED]);
    lists
        .flatten()
        .flat_map(|names| names.iter().copied())
        .collect()
}

pub fn check(subject: &Subject) -> Vec<Fault> {
    RULES
        .iter()
        .flat_map(|rule| (rule.check)(subject))
        .collect()
}
