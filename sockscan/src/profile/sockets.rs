//! Requirements R1 to R4: naming, look-ups, multihoming and transports.

use super::{Judge, Judgement, first_shown};
use crate::flow::{Event, Value};
use crate::report::Verdict;
use crate::rules::sockets::{Family, has_family};
use crate::source::Site;
use crate::vocabulary::{Names, SOCKETS};

const RESOLVERS: Names = &[
    "getaddrinfo",
    "gethostbyname",
    "gethostbyname2",
    "gethostbyname_r",
];
const CONCURRENT_RESOLVERS: Names = &["getaddrinfo_a", "ares_getaddrinfo", "evdns_getaddrinfo"];

impl Judge<'_, '_, '_> {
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

    pub(super) fn host_names(&self) -> Judgement {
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

    pub(super) fn ipv6_hidden(&self) -> Judgement {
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

    pub(super) fn mapped_addresses(&self) -> Judgement {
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

    pub(super) fn resolver(&self) -> Judgement {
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

    pub(super) fn parallel_lookups(&self) -> Judgement {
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

    pub(super) fn source_selection(&self) -> Judgement {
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

    pub(super) fn multihoming(&self) -> Judgement {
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

    pub(super) fn parallel_connections(&self) -> Judgement {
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

    pub(super) fn transports(&self) -> Judgement {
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
}
