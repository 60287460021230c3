//! `udp-multihoming`: a UDP server may answer from the wrong address.

use super::sockets::{Family, SENDS, chooses_port, request_answered, wildcard_bind};
use super::{Fault, Rule, Subject};
use crate::flow::{Event, Value};
use crate::report::{Level, Page};
use crate::vocabulary::{Names, RECEIVES, SOCKETS, has_part};

const SOURCE_MESSAGES: Names = &[
    "IP_PKTINFO",
    "IPV6_PKTINFO",
    "IPV6_RECVPKTINFO",
    "IP_SENDSRCADDR",
];

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "udp-multihoming",
        title: "A UDP server may answer from the wrong address",
        severity: Level::Medium,
        cwe: None,
        what: "A UDP socket that is bound to the wildcard address, and answers the sender of a \
            datagram without setting the source address of the answer.",
        why: "The kernel picks the source by its routing table, not by where the request arrived. \
            On a host with several addresses the answer can come from another one, and a \
            connected client, a firewall or a NAT drops it. SO_BINDTODEVICE picks an interface, \
            not an address, and is no cure.",
        fix: "Turn on IP_PKTINFO or IPV6_RECVPKTINFO, and pass the packet information from recvmsg \
            to sendmsg; or bind a socket to each address.",
        example: "
local.sin_addr.s_addr = htonl(INADDR_ANY);
bind(fd, (struct sockaddr *)&local, sizeof local);
n = recvfrom(fd, data, sizeof data, 0, (struct sockaddr *)&peer, &length);
sendto(fd, data, n, 0, (struct sockaddr *)&peer, length);
",
        instead: "
setsockopt(fd, IPPROTO_IP, IP_PKTINFO, &on, sizeof on);
struct msghdr message = {&peer, sizeof peer, &data, 1, control, sizeof control};
data.iov_len = recvmsg(fd, &message, 0);
sendmsg(fd, &message, 0); /* control still holds the address that was asked */
",
    },
    watches: &[],
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let trace = subject.trace;
    let mut faults = Vec::new();
    for socket in trace.calls(SOCKETS) {
        let kind = socket.argument(1);
        let is_udp = kind.names("SOCK_DGRAM") || kind.iter().all(|it| it == Value::Unknown);
        let is_local = |it| matches!(it, Value::Name(name) if !name.starts_with("AF_INET"));
        let is_udp = is_udp && socket.argument(0).agree(|it| Some(is_local(it))) != Some(true);
        let binds = [Family::V4, Family::V6].map(|family| wildcard_bind(subject, socket, family));
        let bound = binds
            .into_iter()
            .flatten()
            .max_by_key(|&(_, confidence)| confidence);
        let Some((bind, confidence)) = bound.filter(|(bind, _)| is_udp && chooses_port(bind))
        else {
            continue;
        };
        if sets_source(subject, socket) {
            continue;
        }
        for answer in trace.calls_on(SENDS, socket) {
            if let Some(request) = request_answered(trace, answer, socket)
                && !is_to_group(subject, answer)
            {
                let message = format!(
                    "{} answers from a socket bound to the wildcard address, and leaves the source address to the kernel.",
                    answer.name
                );
                let fault = RULE
                    .fault(answer.site, confidence, message)
                    .citing([socket], "the socket is made here")
                    .citing([bind], "it is bound to the wildcard address here")
                    .citing([request], "the sender's address is read here");
                faults.push(fault);
            }
        }
    }
    faults
}

/// Whether the function names a multicast group as it sends, and receives nothing itself.
fn is_to_group(subject: &Subject, send: &Event) -> bool {
    let holder = send.stack.last().map(|&id| &subject.program.functions[id]);
    holder.is_some_and(|holder| {
        holder
            .words()
            .any(|it| has_part(it, &["mcast", "multicast"]))
            && !holder.words().any(|it| RECEIVES.contains(&it))
    })
}

/// Where some `sendmsg` sets the source, a `sendto` beside it is taken for a fallback.
fn sets_source(subject: &Subject, socket: &Event) -> bool {
    let trace = subject.trace;
    trace.calls(&["sendmsg"]).any(|send| {
        let control = send.member(1, &["msg_control"]);
        let is_opaque = send.member(1, &["msg_name", "msg_iov"]).is_empty();
        let has_control = is_opaque || control.iter().any(|it| it.truth() != Some(false));
        has_control && trace.may_act_on(send, socket, SOCKETS)
    }) && subject.program.first_mention(SOURCE_MESSAGES).is_some()
}
