//! What the socket rules need to know: a socket's family and type, and where it is bound.

use super::Subject;
use crate::flow::{Event, Trace, Value, Values};
use crate::report::Level;
use crate::vocabulary::{Names, RECEIVES, SOCKETS};

pub const WATCHED: &[Names] = &[
    SOCKETS,
    RECEIVES,
    SENDS,
    &["bind", "connect", "listen", "setsockopt", "getaddrinfo"],
];

pub const SENDS: Names = &["sendto", "sendmsg"];
const IPV4_ADDRESS: Names = &["sin_addr", "s_addr"];
const IPV6_ADDRESS: Names = &["sin6_addr", "s6_addr"];
const FAMILY: Names = &["sin_family", "sin6_family", "ss_family", "sa_family"];

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    V4,
    V6,
}

impl Family {
    fn name(self) -> &'static str {
        match self {
            Self::V4 => "AF_INET",
            Self::V6 => "AF_INET6",
        }
    }

    fn is_wildcard(self, address: Value) -> bool {
        match address {
            Value::Text(text) if self == Self::V4 => text == "0.0.0.0",
            Value::Text(text) => matches!(text, "::" | "::0" | "0::0"),
            _ => address == Value::Int(0),
        }
    }
}

/// Whether these hints may leave the family open, or ask for `family`.
fn resolves_to(lookup: &Event, family: Family) -> bool {
    let hinted = lookup.member(2, &["ai_family"]);
    hinted.is_empty()
        || hinted.names(family.name())
        || hinted.iter().any(|it| !matches!(it, Value::Name(_)))
}

fn lookups<'t, 'a>(trace: &'t Trace<'a>, values: &Values) -> Vec<&'t Event<'a>> {
    let events = values.events().map(|id| trace.event(id));
    events.filter(|it| it.name == "getaddrinfo").collect()
}

/// Whether the source shows that the socket can be of this family.
pub fn has_family(trace: &Trace, socket: &Event, family: Family) -> bool {
    let given = socket.argument(0);
    given.names(family.name())
        || lookups(trace, &given)
            .iter()
            .any(|it| resolves_to(it, family))
}

/// The `bind` that puts the socket on the wildcard address and a port of its own choosing, and
/// how sure that is.
pub fn wildcard_bind<'t, 'a>(
    subject: &Subject<'t, 'a>,
    socket: &Event,
    family: Family,
) -> Option<(&'t Event<'a>, Level)> {
    let trace = subject.trace;
    let binds = trace
        .calls_on(&["bind"], socket)
        .filter(|it| !is_for_local_sockets(subject, it));
    let judged = binds.filter_map(|bind| {
        let address = bind.arguments.get(1)?;
        let resolved = lookups(trace, &address.everything());
        let by_lookup = resolved.iter().filter_map(|it| passive(it, family)).max();
        Some((bind, by_lookup.or_else(|| written_wildcard(bind, family))?))
    });
    judged.max_by_key(|&(_, confidence)| confidence)
}

/// A `bind` to a host that is not known. Its look-up's `AI_PASSIVE` shows that there may be none.
pub fn passive_bind<'t, 'a>(
    trace: &'t Trace<'a>,
    socket: &Event,
    family: Family,
) -> Option<&'t Event<'a>> {
    let is_passive = |lookup: &&Event| {
        lookup.member(2, &["ai_flags"]).names("AI_PASSIVE")
            && lookup.argument(0).is_uncertain()
            && resolves_to(lookup, family)
    };
    trace.calls_on(&["bind"], socket).find(|bind| {
        let address = bind.arguments.get(1);
        address.is_some_and(|it| lookups(trace, &it.everything()).iter().any(is_passive))
    })
}

/// One struct often holds a socket and an address of any family, with a function to bind each.
fn is_for_local_sockets(subject: &Subject, bind: &Event) -> bool {
    let words = || {
        bind.stack
            .last()
            .into_iter()
            .flat_map(|&id| subject.program.functions[id].words())
    };
    words().any(|it| it.starts_with("sun_"))
        && !words().any(|it| it.starts_with("sin") || it.starts_with("ai_"))
}

fn passive(lookup: &Event, family: Family) -> Option<Level> {
    let is_passive = lookup.member(2, &["ai_flags"]).names("AI_PASSIVE");
    let wildcard = |host: Value| family.is_wildcard(host) && (is_passive || host != Value::Int(0));
    let has_port = lookup.argument(1).iter().any(|it| it != Value::Text("0"));
    sureness(&lookup.argument(0), wildcard).filter(|_| has_port && resolves_to(lookup, family))
}

fn written_wildcard(bind: &Event, family: Family) -> Option<Level> {
    let members = if family == Family::V4 {
        IPV4_ADDRESS
    } else {
        IPV6_ADDRESS
    };
    let address = bind.member(1, members);
    let is_cleared = |values: &Values| values.agree(Some) == Some(Value::Cleared);
    let is_named = bind.member(1, FAMILY).names(family.name());
    if address.is_empty() || is_cleared(&address) {
        let cleared = is_cleared(&address) || is_cleared(&bind.member(1, &[""]));
        return (cleared && is_named).then_some(Level::High);
    }
    sureness(&address, |it| family.is_wildcard(it))
}

/// High if it is the only possibility, medium if it is one of several.
fn sureness(values: &Values, wanted: impl Fn(Value) -> bool) -> Option<Level> {
    let level = if values.iter().all(&wanted) {
        Level::High
    } else {
        Level::Medium
    };
    values.iter().any(wanted).then_some(level)
}

/// False where the port is left to the system, as a client leaves it.
pub fn chooses_port(bind: &Event) -> bool {
    let port = bind.member(1, &["sin_port", "sin6_port"]);
    let unset = port.is_empty() && bind.member(1, &[""]).agree(Some) == Some(Value::Cleared);
    !unset && port.truth() != Some(false)
}

/// The call that read the address to which `answer` sends.
pub fn request_answered<'t, 'a>(
    trace: &'t Trace<'a>,
    answer: &Event,
    socket: &Event,
) -> Option<&'t Event<'a>> {
    let destination = answer
        .arguments
        .get(if answer.name == "sendto" { 4 } else { 1 })?
        .everything();
    trace
        .calls_on(RECEIVES, socket)
        .find(|it| destination.holds(Value::Output(it.id)))
}
