//! `short-sockaddr`: an IPv6 address gets the room of an IPv4 one.

use super::{Fault, Rule, Subject};
use crate::program::WrittenCall;
use crate::report::{Level, Page};
use crate::vocabulary::Names;

/// Each takes a socket first. The positions are those of the address.
const TAKERS: [(&str, usize); 3] = [("bind", 1), ("connect", 1), ("sendto", 4)];
const FILLERS: [(&str, usize); 4] = [
    ("accept", 1),
    ("getpeername", 1),
    ("getsockname", 1),
    ("recvfrom", 4),
];
const SHORT: Names = &["sockaddr", "sockaddr_in"];

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "short-sockaddr",
        title: "An IPv6 address gets the room of an IPv4 one",
        severity: Level::Medium,
        cwe: Some(131),
        what: "A sockaddr_in6 that is passed with the size of a sockaddr or a sockaddr_in; one of \
            those two that receives the peer of an IPv6 socket; or one that a result of \
            getaddrinfo is copied into, when any family was asked for.",
        why: "An IPv6 address takes 28 bytes, and those structs have 16. The call fails, the \
            address is cut short, or the copy overruns the stack.",
        fix: "Keep addresses in a struct sockaddr_storage, and pass the length of the address itself.",
        example: "
struct sockaddr_in6 address;
connect(fd, (struct sockaddr *)&address, sizeof(struct sockaddr));
",
        instead: "
struct sockaddr_in6 address;
connect(fd, (struct sockaddr *)&address, sizeof address);
",
    },
    watches: &[],
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let mut names = Vec::from_iter(TAKERS.iter().chain(&FILLERS).map(|it| it.0));
    names.push("memcpy");
    let calls = subject
        .program
        .written_calls_within(&subject.program.relevance.users, &names);
    let fault = |call: &WrittenCall| {
        let position =
            |among: &[(&str, usize)]| among.iter().find(|it| it.0 == call.name).map(|it| it.1);
        let message = match (position(&TAKERS), position(&FILLERS)) {
            (Some(at), _)
                if type_at(call, at) == Some("sockaddr_in6") && is_short_size(call, at + 1) =>
            {
                "An IPv6 address is passed with the size of a shorter struct, so the call fails."
            }
            (_, Some(at))
                if type_at(call, at).is_some_and(|it| SHORT.contains(&it))
                    && is_ipv6(call)
                    && is_read(call, at) =>
            {
                "The address of an IPv6 socket is put in a shorter struct, and so is cut off."
            }
            (None, None)
                if type_at(call, 0).is_some_and(|it| SHORT.contains(&it))
                    && copies_any_family(call) =>
            {
                "An address of any family is copied into a struct that only IPv4 fits."
            }
            _ => return None,
        };
        Some(RULE.fault(call.site(), Level::High, message))
    };
    calls.iter().filter_map(fault).collect()
}

/// The type of the local variable whose address an argument is.
fn type_at<'a>(call: &WrittenCall<'_, 'a>, position: usize) -> Option<&'a str> {
    let ["&", variable] = call.argument(position)[..] else {
        return None;
    };
    call.type_of(variable)?.pop()
}

fn is_short_size(call: &WrittenCall, position: usize) -> bool {
    matches!(call.argument(position)[..], ["sizeof", .., last] if SHORT.contains(&last))
}

/// Whether its function opens sockets, and only IPv6 ones, into the variable that it is given.
fn is_ipv6(call: &WrittenCall) -> bool {
    let opens = call
        .places_of("socket", call.function.outline.body.start)
        .map(|at| WrittenCall { at, ..*call });
    let own = Vec::from_iter(
        opens.filter(|it| it.assigned_to().is_some_and(|it| call.argument(0) == [it])),
    );
    !own.is_empty()
        && own
            .iter()
            .all(|it| matches!(it.argument(0)[..], ["AF_INET6" | "PF_INET6"]))
}

fn is_read(call: &WrittenCall, position: usize) -> bool {
    let variable = call.argument(position).pop().unwrap_or_default();
    call.places_of(variable, call.end()).next().is_some()
}

fn copies_any_family(call: &WrittenCall) -> bool {
    let has = |word| call.function.words().any(|it| it == word);
    let is_whole = call.argument(1).last() == Some(&"ai_addr")
        && call.argument(2).last() == Some(&"ai_addrlen");
    is_whole
        && has("getaddrinfo")
        && !has("AF_INET")
        && !has("PF_INET")
        && (has("AF_UNSPEC") || has("PF_UNSPEC") || !has("ai_family"))
}
