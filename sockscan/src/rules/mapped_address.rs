//! `mapped-address`: an IPv6 listener leaves IPV6_V6ONLY to the system.

use super::sockets::{
    Family, SENDS, chooses_port, has_family, passive_bind, request_answered, wildcard_bind,
};
use super::{Fault, Rule, Subject};
use crate::flow::{Event, Value};
use crate::report::{Level, Page};
use crate::vocabulary::SOCKETS;

const OPTION: &str = "IPV6_V6ONLY";

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "mapped-address",
        title: "An IPv6 listener leaves IPV6_V6ONLY to the system",
        severity: Level::Low,
        cwe: Some(1188),
        what: "An IPv6 socket that serves on the wildcard address, with IPV6_V6ONLY not set either \
            way before bind.",
        why: "The default is off on Linux, where an administrator can change it, and on for the \
            BSDs and Windows. With it off, IPv4 clients arrive as ::ffff:a.b.c.d, which slips \
            past access lists written for IPv4, and a second bind to 0.0.0.0 fails. With it on, \
            they are not served at all.",
        fix: "Set IPV6_V6ONLY before bind: 1 for IPv6 alone, or 0 to take IPv4 as mapped \
            addresses.",
        example: "
int fd = socket(AF_INET6, SOCK_STREAM, 0);
local.sin6_addr = in6addr_any;
bind(fd, (struct sockaddr *)&local, sizeof local);
listen(fd, SOMAXCONN);
",
        instead: "
int fd = socket(AF_INET6, SOCK_STREAM, 0), on = 1;
setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &on, sizeof on);
local.sin6_addr = in6addr_any;
bind(fd, (struct sockaddr *)&local, sizeof local);
listen(fd, SOMAXCONN);
",
    },
    watches: &[],
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    subject
        .trace
        .calls(SOCKETS)
        .filter_map(|socket| judge(subject, socket))
        .collect()
}

fn judge(subject: &Subject, socket: &Event) -> Option<Fault> {
    let trace = subject.trace;
    let (bind, confidence) = wildcard_bind(subject, socket, Family::V6)
        .or_else(|| Some((passive_bind(trace, socket, Family::V6)?, Level::Low)))?;
    let is_ipv6 = has_family(trace, socket, Family::V6) || socket.argument(0).is_uncertain();
    let called = |name| trace.calls_on(&[name], socket).next().is_some();
    let only_answers = trace
        .calls_on(SENDS, socket)
        .all(|it| request_answered(trace, it, socket).is_some());
    let may_listen = socket.escapes || !socket.argument(1).names("SOCK_STREAM");
    let serves = called("listen")
        || (may_listen && chooses_port(bind) && !called("connect") && only_answers);
    let settings = settings(subject, socket);
    // The kernel refuses the option on a socket that is bound.
    let too_late = |it: &&Event| {
        it.argument(0) == bind.argument(0)
            && it.stack == bind.stack
            && trace.precedes(bind, it)
            && trace.implies(it, bind)
    };
    if !is_ipv6 || !serves || socket.argument(1).names("SOCK_RAW") || !settings.iter().all(too_late)
    {
        return None;
    }
    let message = "An IPv6 socket is bound to the wildcard address without IPV6_V6ONLY set, so the system decides whether it takes IPv4 too.";
    let fault = RULE
        .fault(bind.site, confidence, message)
        .citing([socket], "the socket is made here");
    Some(fault.citing(settings, "this comes after bind, and fails"))
}

/// The calls that may set the option on this socket, by name or from a table of options.
fn settings<'p, 'a>(subject: &Subject<'p, 'a>, socket: &Event) -> Vec<&'p Event<'a>> {
    let trace = subject.trace;
    let is_tabled = || subject.program.first_mention(&[OPTION]).is_some();
    let sets = |call: &&Event| {
        let option = call.argument(2);
        // At the socket's own level, the option's number means something else.
        let is_misplaced = call.argument(1).agree(Some) == Some(Value::Name("SOL_SOCKET"));
        !is_misplaced && (option.names(OPTION) || (option.is_uncertain() && is_tabled()))
    };
    let calls = trace
        .calls(&["setsockopt"])
        .filter(|call| trace.may_act_on(call, socket, SOCKETS));
    calls.filter(sets).collect()
}
