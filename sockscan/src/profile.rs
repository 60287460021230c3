//! Judges a networking library by the twelve requirements of Komu et al. (2012).
//!
//! A requirement is met, or not met, only where some line shows it. Absence shows nothing, since
//! the work may be done by another library or left to the caller on purpose.

use crate::flow::{Event, Value};
use crate::report::{Requirement, Verdict};
use crate::rules::sockets::{Family, has_family};
use crate::rules::tls::connections;
use crate::rules::{Fault, Subject};
use crate::source::Site;
use crate::vocabulary::{CONTEXTS, Names, SOCKETS};

const RESOLVERS: Names = &[
    "getaddrinfo",
    "gethostbyname",
    "gethostbyname2",
    "gethostbyname_r",
];
const CONCURRENT_RESOLVERS: Names = &["getaddrinfo_a", "ares_getaddrinfo", "evdns_getaddrinfo"];
const TLS_DEFAULT_RULES: Names = &[
    "tls-no-verify",
    "tls-no-hostname-check",
    "tls-verify-callback-accepts-all",
];

type Judgement = (Verdict, &'static str, Option<Site>);

struct Judge<'s, 'p, 'a> {
    subject: &'s Subject<'p, 'a>,
    faults: &'s [Fault],
}

pub fn judge(subject: &Subject, faults: &[Fault]) -> Vec<Requirement> {
    let judge = Judge { subject, faults };
    let judgements = [
        ("R1.1", "Host names in the API", judge.host_names()),
        (
            "R1.2",
            "IPv6 hidden from the application",
            judge.ipv6_hidden(),
        ),
        (
            "R1.3",
            "No mapped addresses on the wire",
            judge.mapped_addresses(),
        ),
        ("R2.1", "Resolves with getaddrinfo", judge.resolver()),
        ("R2.2", "Parallel look-ups", judge.parallel_lookups()),
        (
            "R3.1",
            "Room for source address selection",
            judge.source_selection(),
        ),
        ("R3.2", "UDP multihoming", judge.multihoming()),
        (
            "R3.3",
            "Parallel IPv4 and IPv6 connections",
            judge.parallel_connections(),
        ),
        ("R4.1", "TCP and UDP interchangeable", judge.transports()),
        ("R5.1", "TLS", judge.tls()),
        ("R5.2", "Sane TLS defaults", judge.tls_defaults()),
        (
            "R5.3",
            "TLS initialised automatically",
            judge.tls_initialised(),
        ),
    ];
    let requirement = |(id, title, (verdict, reason, site)): (_, _, Judgement)| Requirement {
        id,
        title,
        verdict,
        reason,
        evidence: Vec::from_iter(site.map(|it| subject.program.evidence(it, "shown here"))),
    };
    judgements.map(requirement).into()
}

/// The first of the possible verdicts that has a line to show for it.
fn first_shown<const N: usize>(possible: [Judgement; N], otherwise: &'static str) -> Judgement {
    let shown = possible.into_iter().find(|(_, _, site)| site.is_some());
    shown.unwrap_or((Verdict::CannotTell, otherwise, None))
}

impl Judge<'_, '_, '_> {
    fn fault(&self, rules: &[&str]) -> Option<Site> {
        self.faults
            .iter()
            .find(|it| rules.contains(&it.page.id))
            .map(|it| it.site)
    }

    fn call(&self, names: &[&str], wanted: impl Fn(&Event) -> bool) -> Option<Site> {
        self.subject
            .trace
            .calls(names)
            .find(|it| wanted(it))
            .map(|it| it.site)
    }

    fn mention(&self, names: &[&str]) -> Option<Site> {
        self.subject.program.first_mention(names)
    }

    fn is_exported(&self, call: &Event) -> bool {
        call.stack.iter().any(|&id| {
            let outline = self.subject.program.functions[id].outline;
            !outline.is_static && outline.name != "main"
        })
    }

    /// A `connect` to an address that a look-up gave.
    fn connect_by_name(&self, wanted: impl Fn(&Event, &Event) -> bool) -> Option<Site> {
        let trace = self.subject.trace;
        self.call(&["connect"], |connect| {
            let address = connect
                .arguments
                .get(1)
                .map(|it| it.everything())
                .unwrap_or_default();
            trace
                .origins(&address, RESOLVERS)
                .iter()
                .any(|lookup| wanted(connect, lookup))
        })
    }

    fn host_names(&self) -> Judgement {
        let site = self.connect_by_name(|it, lookup| {
            self.is_exported(it) && lookup.argument(0).is_uncertain()
        });
        first_shown(
            [(
                Verdict::Met,
                "An exported function resolves a name that it is given, and connects.",
                site,
            )],
            "No look-up was followed to a connect.",
        )
    }

    fn ipv6_hidden(&self) -> Judgement {
        let trace = self.subject.trace;
        let neutral = self.call(SOCKETS, |it| {
            [Family::V4, Family::V6]
                .iter()
                .all(|&family| has_family(trace, it, family))
        });
        first_shown(
            [
                (
                    Verdict::NotMet,
                    "It opens only IPv4 sockets.",
                    self.fault(&["ipv4-only"]),
                ),
                (
                    Verdict::Met,
                    "One socket call serves both families.",
                    neutral,
                ),
            ],
            "No socket call was seen to serve both families.",
        )
    }

    fn mapped_addresses(&self) -> Judgement {
        let restricts = self.call(&["setsockopt"], |it| {
            it.argument(2).names("IPV6_V6ONLY") && it.member(3, &[""]).truth() == Some(true)
        });
        first_shown(
            [
                (
                    Verdict::NotMet,
                    "A listener leaves IPV6_V6ONLY to the system.",
                    self.fault(&["mapped-address"]),
                ),
                (
                    Verdict::CannotTell,
                    "It asks for mapped addresses; where they go does not show.",
                    self.mention(&["AI_V4MAPPED"]),
                ),
                (
                    Verdict::Met,
                    "It turns IPV6_V6ONLY on, and never asks for mapped addresses.",
                    restricts,
                ),
            ],
            "It was not seen to turn IPV6_V6ONLY on.",
        )
    }

    fn resolver(&self) -> Judgement {
        first_shown(
            [
                (
                    Verdict::Met,
                    "It calls getaddrinfo.",
                    self.call(&["getaddrinfo"], |_| true),
                ),
                (
                    Verdict::NotMet,
                    "It resolves only with obsolete functions.",
                    self.fault(&["obsolete-resolver"]),
                ),
            ],
            "It calls none of the C library's resolvers.",
        )
    }

    fn parallel_lookups(&self) -> Judgement {
        let blocking = self.call(RESOLVERS, |_| true);
        first_shown(
            [
                (
                    Verdict::Met,
                    "It uses a resolver that runs look-ups side by side.",
                    self.mention(CONCURRENT_RESOLVERS),
                ),
                (
                    Verdict::CannotTell,
                    "Its look-up blocks; whether threads run several does not show.",
                    blocking,
                ),
            ],
            "It calls no known resolver.",
        )
    }

    fn source_selection(&self) -> Judgement {
        let trace = self.subject.trace;
        let binds_first = self.call(&["bind"], |bind| {
            let sockets = trace.origins(&bind.argument(0), SOCKETS);
            sockets
                .iter()
                .any(|it| trace.calls_on(&["connect"], it).next().is_some())
        });
        first_shown(
            [
                (
                    Verdict::Met,
                    "A socket that connects can be bound first.",
                    binds_first,
                ),
                (
                    Verdict::Met,
                    "It sets source address preferences.",
                    self.mention(&["IPV6_ADDR_PREFERENCES"]),
                ),
            ],
            "No socket was seen to be both bound and connected.",
        )
    }

    fn multihoming(&self) -> Judgement {
        let told = self.call(&["setsockopt"], |it| {
            ["IP_PKTINFO", "IPV6_RECVPKTINFO"]
                .iter()
                .any(|name| it.argument(2).names(name))
        });
        let sets = self.call(&["sendmsg"], |it| {
            it.member(1, &["msg_control"])
                .iter()
                .any(|it| it.truth() != Some(false))
        });
        first_shown(
            [
                (
                    Verdict::NotMet,
                    "A wildcard socket answers without setting its source.",
                    self.fault(&["udp-multihoming"]),
                ),
                (
                    Verdict::Met,
                    "It asks for packet information, and sends control messages.",
                    told.and(sets),
                ),
            ],
            "It was seen neither to set the source of a datagram nor to answer one.",
        )
    }

    fn parallel_connections(&self) -> Judgement {
        let unblocks = self.mention(&[
            "O_NONBLOCK",
            "SOCK_NONBLOCK",
            "FIONBIO",
            "EINPROGRESS",
            "pthread_create",
            "thread",
            "fork",
        ]);
        let connects = self.connect_by_name(|_, _| true);
        first_shown(
            [
                (
                    Verdict::NotMet,
                    "It connects with blocking sockets and no threads, so one address at a time.",
                    connects.filter(|_| unblocks.is_none()),
                ),
                (
                    Verdict::CannotTell,
                    "It can connect without blocking; whether attempts overlap does not show.",
                    connects,
                ),
            ],
            "No look-up was followed to a connect.",
        )
    }

    fn transports(&self) -> Judgement {
        let trace = self.subject.trace;
        let of_type = |name| {
            trace
                .calls(SOCKETS)
                .filter(move |it| it.argument(1).names(name))
        };
        let shared = of_type("SOCK_STREAM")
            .find(|tcp| of_type("SOCK_DGRAM").any(|udp| udp.site == tcp.site));
        let all_known = trace
            .calls(SOCKETS)
            .all(|it| it.argument(1).iter().any(|it| matches!(it, Value::Name(_))));
        let alone = of_type("SOCK_STREAM")
            .next()
            .xor(of_type("SOCK_DGRAM").next())
            .filter(|_| all_known);
        first_shown(
            [
                (
                    Verdict::Met,
                    "One socket call serves both TCP and UDP.",
                    shared.map(|it| it.site),
                ),
                (
                    Verdict::NotMet,
                    "It opens sockets of only one of the two types.",
                    alone.map(|it| it.site),
                ),
            ],
            "No socket call was seen to serve both TCP and UDP.",
        )
    }

    fn tls_setup(&self) -> Option<Site> {
        self.call(CONTEXTS, |_| true)
            .or(self.call(&["gnutls_init"], |_| true))
    }

    fn tls(&self) -> Judgement {
        let handshake = connections(self.subject)
            .first()
            .map(|it| it.handshake.site);
        first_shown(
            [(
                Verdict::Met,
                "It sets up TLS with OpenSSL or GnuTLS.",
                handshake.or(self.tls_setup()),
            )],
            "It does not set up OpenSSL or GnuTLS; it may use another library.",
        )
    }

    fn tls_defaults(&self) -> Judgement {
        let all = connections(self.subject);
        let always = all.iter().filter(|it| it.is_client).map(|client| {
            let enforcement = client.enforcement()?;
            let is_fixed = client.is_gnutls()
                || (client.modes().len() == 1 && enforcement.argument(1).truth() == Some(true));
            (is_fixed && self.subject.trace.implies(client.handshake, enforcement))
                .then_some(enforcement.site)
        });
        let verified = always
            .collect::<Option<Vec<_>>>()
            .and_then(|sites| sites.first().copied());
        let old = self.fault(&["tls-old-protocol"]);
        first_shown(
            [
                (
                    Verdict::NotMet,
                    "It does not fully verify its peer.",
                    self.fault(TLS_DEFAULT_RULES),
                ),
                (
                    Verdict::CannotTell,
                    "It can allow an old protocol; whether by default does not show.",
                    old,
                ),
                (
                    Verdict::Met,
                    "Its clients always verify the chain, and check the name.",
                    verified,
                ),
            ],
            "It has no TLS client, or verification depends on settings.",
        )
    }

    fn tls_initialised(&self) -> Judgement {
        let missing = self.fault(&["tls-no-init"]);
        first_shown(
            [
                (
                    Verdict::NotMet,
                    "It leaves initialising this old OpenSSL to the application.",
                    missing,
                ),
                (
                    Verdict::Met,
                    "It initialises its TLS library, or that version initialises itself.",
                    self.tls_setup(),
                ),
            ],
            "It does not set up OpenSSL or GnuTLS.",
        )
    }
}
