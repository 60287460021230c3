//! What the TLS rules need to know: connections, their contexts, and how the peer is verified.

use super::Subject;
use super::comparisons::is_compared;
use crate::flow::{Event, Trace, Value};
use crate::vocabulary::{CONNECTIONS, CONTEXTS, GNUTLS_CLIENT, Names, VERIFY_PEER};

pub const WATCHED: &[Names] = &[
    CONTEXTS,
    CONNECTIONS,
    CURRENT_METHODS,
    CLIENT_HANDSHAKES,
    OTHER_HANDSHAKES,
    MODE_SETTERS,
    RESULTS,
    CERTIFICATES,
    OWN_CHECKS,
    GNUTLS_CHECKS,
    GNUTLS_AUTOMATIC,
    FINGERPRINTS,
    SHARED_KEYS,
    &["SSL_get_error"],
];

/// Those that allow TLS 1.2 or later.
pub const CURRENT_METHODS: Names = &[
    "TLS_method",
    "TLS_client_method",
    "TLS_server_method",
    "SSLv23_method",
    "SSLv23_client_method",
    "SSLv23_server_method",
    "TLSv1_2_method",
    "TLSv1_2_client_method",
    "DTLS_method",
    "DTLS_client_method",
];
const CLIENT_HANDSHAKES: Names = &["SSL_connect", "SSL_set_connect_state"];
const OTHER_HANDSHAKES: Names = &[
    "SSL_accept",
    "SSL_do_handshake",
    "SSL_set_accept_state",
    "BIO_do_handshake",
    "BIO_do_connect",
    "gnutls_handshake",
];
pub const MODE_SETTERS: Names = &["SSL_set_verify", "SSL_CTX_set_verify"];
pub const RESULTS: Names = &["SSL_get_verify_result"];
pub const CERTIFICATES: Names = &[
    "SSL_get_peer_certificate",
    "SSL_get0_peer_certificate",
    "SSL_get1_peer_certificate",
    "SSL_get_peer_cert_chain",
    "SSL_get0_verified_chain",
];
const OWN_CHECKS: Names = &["X509_verify_cert", "X509_verify"];
pub const GNUTLS_CHECKS: Names = &[
    "gnutls_certificate_verify_peers",
    "gnutls_certificate_verify_peers2",
    "gnutls_certificate_verify_peers3",
    "gnutls_x509_crt_list_verify",
    "gnutls_x509_crt_verify",
    "gnutls_x509_trust_list_verify_crt",
    "gnutls_x509_trust_list_verify_crt2",
];
pub const GNUTLS_AUTOMATIC: Names = &[
    "gnutls_session_set_verify_cert",
    "gnutls_session_set_verify_cert2",
];
const FINGERPRINTS: Names = &[
    "X509_digest",
    "X509_pubkey_digest",
    "X509_cmp",
    "i2d_X509",
    "gnutls_x509_crt_export",
    "gnutls_x509_crt_get_fingerprint",
    "gnutls_verify_stored_pubkey",
];
const SHARED_KEYS: Names = &[
    "SSL_CTX_set_psk_client_callback",
    "SSL_CTX_set_srp_client_pwd_callback",
    "SSL_CTX_set_srp_password",
    "SSL_set_psk_client_callback",
    "SSL_CTX_set_psk_use_session_callback",
    "SSL_set_psk_use_session_callback",
    "gnutls_credentials_set",
];

pub struct Connection<'p, 'a> {
    subject: &'p Subject<'p, 'a>,
    /// The call that made it.
    pub made: &'p Event<'a>,
    /// The context that it was made from. Each that it may come from gives one connection.
    pub context: Option<&'p Event<'a>>,
    pub handshake: &'p Event<'a>,
    pub is_client: bool,
}

/// Every connection that gets as far as a handshake.
pub fn connections<'p, 'a>(subject: &'p Subject<'p, 'a>) -> Vec<Connection<'p, 'a>> {
    let trace = subject.trace;
    let mut found = Vec::new();
    for made in trace.calls(CONNECTIONS) {
        let as_client = trace.calls_on(CLIENT_HANDSHAKES, made).next();
        let traced = as_client.or_else(|| trace.calls_on(OTHER_HANDSHAKES, made).next());
        let as_client = if traced.is_some() {
            as_client
        } else {
            only_candidate(trace, made)
        };
        let Some(handshake) = traced.or(as_client) else {
            continue;
        };
        let contexts = trace.origins(&made.argument(0), CONTEXTS);
        let unknown = contexts.is_empty().then_some(None);
        for context in contexts.into_iter().map(Some).chain(unknown) {
            let methods = context
                .iter()
                .flat_map(|it| &it.arguments)
                .flat_map(|it| it.values.events());
            let methods: Vec<_> = methods.map(|id| trace.event(id).name).collect();
            let only = |side| !methods.is_empty() && methods.iter().all(|it| it.contains(side));
            let is_client = match made.name {
                "gnutls_init" => made
                    .argument(1)
                    .numbers()
                    .any(|flags| flags & GNUTLS_CLIENT != 0),
                "BIO_new_ssl" => made.argument(1).truth() == Some(true),
                "SSL_new" => (as_client.is_some() && !only("server")) || only("client"),
                _ => true,
            };
            found.push(Connection {
                subject,
                made,
                context,
                handshake,
                is_client,
            });
        }
    }
    found
}

/// Where a package makes connections in one place only, any `SSL_connect` is on one of them, even
/// if the way there could not be followed.
fn only_candidate<'p, 'a>(trace: &'p Trace<'a>, made: &Event) -> Option<&'p Event<'a>> {
    let is_alone =
        made.name == "SSL_new" && trace.calls(CONNECTIONS).all(|it| it.site == made.site);
    let is_untraced = |call: &&Event| trace.origins(&call.argument(0), CONNECTIONS).is_empty();
    let has_server = trace
        .calls(&["SSL_accept", "SSL_set_accept_state"])
        .next()
        .is_some();
    trace
        .calls(&["SSL_connect"])
        .find(is_untraced)
        .filter(|_| is_alone && !has_server)
}

impl<'p, 'a> Connection<'p, 'a> {
    pub fn is_gnutls(&self) -> bool {
        self.made.name == "gnutls_init"
    }

    /// The calls of `names` that may be on the connection, its context, or a part of either.
    pub fn calls(&self, names: Names) -> impl Iterator<Item = &'p Event<'a>> {
        let trace = self.subject.trace;
        trace.calls(names).filter(move |call| {
            let subject = call.argument(0);
            let on_a_context = trace.origins(&subject, CONNECTIONS).is_empty()
                && (call.name.starts_with("SSL_CTX_")
                    || !trace.origins(&subject, CONTEXTS).is_empty());
            match self.context {
                _ if call.name.starts_with("gnutls_") != self.is_gnutls() => false,
                Some(context) if on_a_context => trace.may_act_on(call, context, CONTEXTS),
                None if on_a_context => true,
                _ => trace.may_act_on(call, self.made, CONNECTIONS),
            }
        })
    }

    /// The calls that set the verify mode, less those that a later one always overrides.
    pub fn modes(&self) -> Vec<&'p Event<'a>> {
        let trace = self.subject.trace;
        let all: Vec<_> = self.calls(MODE_SETTERS).collect();
        let is_sure = |call: &Event| call.argument(0).events().count() == 1;
        let is_own = |call: &Event| call.name == "SSL_set_verify";
        // A connection copies its context's mode when it is made.
        let too_late = |call: &Event| {
            let after = if is_own(call) {
                self.handshake
            } else {
                self.made
            };
            !call.argument(0).is_uncertain()
                && trace.precedes(after, call)
                && after.name != "SSL_set_connect_state"
        };
        let overrides = |later: &Event, earlier: &Event| {
            let wins = match (is_own(later), is_own(earlier)) {
                (true, false) => true,
                (false, true) => false,
                _ => trace.precedes(earlier, later),
            };
            let always = trace.implies(self.handshake, later) || trace.implies(earlier, later);
            wins && always && is_sure(later) && !too_late(later)
        };
        let stands =
            |call: &&Event| !too_late(call) && !all.iter().any(|later| overrides(later, call));
        all.iter().copied().filter(stands).collect()
    }

    /// The call that makes the handshake fail on a bad chain, at least in some configuration.
    pub fn enforcement(&self) -> Option<&'p Event<'a>> {
        let may_be_on = |mode: Value| mode.number().is_none_or(|it| it & VERIFY_PEER != 0);
        let by_mode = self
            .modes()
            .into_iter()
            .find(|it| it.argument(1).iter().any(may_be_on));
        by_mode.or_else(|| self.calls(GNUTLS_AUTOMATIC).next())
    }

    /// The call by which the program itself learns whether the chain was good.
    pub fn later_check(&self) -> Option<&'p Event<'a>> {
        let mut results = self
            .calls(RESULTS)
            .filter(|it| !explains_a_failure(self.subject, it));
        let has_status = |call: &Event| {
            let looks = call
                .tests
                .iter()
                .any(|it| matches!(it.subject, Value::Output(_)));
            looks || call.escapes || call.lost || !call.name.contains("_peers")
        };
        (results.find(|it| it.is_heeded()))
            .or_else(|| self.calls(OWN_CHECKS).find(|it| it.is_heeded()))
            .or_else(|| self.calls(GNUTLS_CHECKS).find(|it| has_status(it)))
    }

    /// Whether the peer is known by a pinned certificate or a shared key, which need no chain.
    pub fn has_known_peer(&self) -> bool {
        let is_key = |call: &Event| {
            let kind = call.argument(1);
            !self.is_gnutls() || kind.names("GNUTLS_CRD_PSK") || kind.names("GNUTLS_CRD_SRP")
        };
        self.calls(SHARED_KEYS).any(is_key)
            || self
                .calls(FINGERPRINTS)
                .any(|it| it.name.contains("verify") || is_compared(self.subject, it))
    }
}

/// Whether the call is made only after a handshake has failed, to say why.
pub fn explains_a_failure(subject: &Subject, call: &Event) -> bool {
    subject.trace.facts(call).any(|(test, outcome)| {
        let tested = test.subject.event().map(|id| subject.trace.event(id));
        let success = match tested {
            Some(it) if it.name == "SSL_get_error" => 0,
            Some(it) if it.is(CLIENT_HANDSHAKES) || it.is(OTHER_HANDSHAKES) => 1,
            _ => return false,
        };
        test.outcome(success) == Some(!outcome)
    })
}
