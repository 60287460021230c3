//! `ipv4-only`: the package speaks only IPv4.

use std::collections::BTreeSet;

use super::sockets::{Family, has_family};
use super::{Fault, Rule, Subject};
use crate::flow::{Event, Storage, Value};
use crate::report::{Level, Page};
use crate::vocabulary::{Names, SOCKETS};

const MAX_CITED: usize = 12;
const TRAFFIC: Names = &[
    "bind", "connect", "listen", "sendto", "sendmsg", "recvfrom", "recvmsg",
];
const IPV6: Names = &[
    "AF_INET6",
    "PF_INET6",
    "AF_UNSPEC",
    "PF_UNSPEC",
    "sockaddr_in6",
];
/// Libraries that open sockets of either family for their caller.
const NEUTRAL: Names = &[
    "BIO_new_connect",
    "BIO_new_ssl_connect",
    "bufferevent_socket_connect_hostname",
    "uv_getaddrinfo",
    "g_socket_client_new",
    "apr_sockaddr_info_get",
];

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "ipv4-only",
        title: "The package speaks only IPv4",
        severity: Level::Low,
        cwe: None,
        what: "A package that opens IPv4 sockets, and has no IPv6 socket and none whose family \
            comes from a look-up or from its caller. It is reported once, at the first such \
            socket, and cites the others. Sockets that only serve ioctl do not count.",
        why: "It cannot reach, or be reached by, a host that has only IPv6.",
        fix: "Take the family and the address from getaddrinfo, with AF_UNSPEC in the hints.",
        example: "
int fd = socket(AF_INET, SOCK_STREAM, 0);
",
        instead: "
struct addrinfo hints = {.ai_family = AF_UNSPEC, .ai_socktype = SOCK_STREAM}, *found;
getaddrinfo(host, port, &hints, &found);
int fd = socket(found->ai_family, found->ai_socktype, found->ai_protocol);
",
    },
    watches: &[],
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let (program, trace) = (subject.program, subject.trace);
    let only_controls = |socket: &Event| {
        let holders = socket.stack.iter().rev().take(2);
        let controls = holders
            .flat_map(|&id| program.functions[id].words())
            .any(|it| it.starts_with("SIOC") || it == "ioctl");
        controls && trace.calls_on(TRAFFIC, socket).next().is_none()
    };
    let sockets: Vec<_> = trace
        .calls(SOCKETS)
        .filter(|it| !only_controls(it))
        .collect();
    let ipv4 = sockets
        .iter()
        .filter(|it| has_family(trace, it, Family::V4));
    let places = BTreeSet::from_iter(ipv4.map(|it| it.site));
    let Some(&first) = places.first() else {
        return Vec::new();
    };
    let knows_ipv6 = program.first_mention(IPV6).is_some();
    let is_neutral = |socket: &&Event| {
        let family = socket.argument(0);
        // Nobody gives a family to a wrapper that nothing calls.
        let is_wrapper = trace.calls_on(TRAFFIC, socket).next().is_none()
            && socket
                .arguments
                .first()
                .and_then(|it| it.switch)
                .is_some_and(|it| it.storage == Storage::Parameter);
        let is_unused = is_wrapper
            && socket
                .stack
                .first()
                .is_some_and(|it| program.relevance.uncalled.contains(it))
            && socket.stack.len() == 1;
        let may_be_given = !family.names("AF_INET")
            && (!program.has_main() || program.first_use(&["getaddrinfo"]).is_some());
        // The family of a cleared address may have been set through another member of a union.
        let is_unknown = family.is_uncertain() || family.holds(Value::Cleared);
        let is_open = is_unknown && !is_unused && (knows_ipv6 || may_be_given);
        is_open || has_family(trace, socket, Family::V6)
    };
    if sockets.iter().any(is_neutral) || program.first_mention(NEUTRAL).is_some() {
        return Vec::new();
    }
    let confidence = if knows_ipv6 {
        Level::Medium
    } else {
        Level::High
    };
    let message = "This socket is IPv4, and the package opens none that can be IPv6.";
    let others = places.iter().skip(1).take(MAX_CITED);
    vec![Fault {
        evidence: others.map(|&it| (it, "this one is IPv4 too")).collect(),
        ..RULE.fault(first, confidence, message)
    }]
}
