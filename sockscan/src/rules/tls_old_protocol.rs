//! `tls-old-protocol`: a protocol older than TLS 1.2 is chosen or allowed.

use super::{Fault, Rule, Subject};
use crate::flow::Value;
use crate::libraries::{Call, Effect, State};
use crate::program::Program;
use crate::report::{Level, Page};
use crate::source::Site;
use crate::tls::{Judgement, Link, Use, Why, added_old_version, pieces};

/// From this version on, the default security level leaves TLS 1.0 and 1.1 no usable signature.
const STRICT_OPENSSL: i64 = 0x3000_0000;

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "tls-old-protocol",
        title: "A protocol older than TLS 1.2 is chosen or allowed",
        severity: Level::Medium,
        cwe: Some(327),
        what: "A method for SSL 2, SSL 3, TLS 1.0, TLS 1.1 or DTLS 1.0; a minimum or maximum \
            version below 1.2; or a GnuTLS priority string that adds such a version. Also a \
            connection with no minimum version, which is of low severity unless --openssl is \
            below 3.0. SSLv23_method is only an old name of TLS_method.",
        why: "These versions have known attacks and were retired by RFC 8996. A version-specific \
            method also rules out every newer version.",
        fix: "Use TLS_method, with SSL_CTX_set_min_proto_version at TLS1_2_VERSION or later.",
        example: "
SSL_CTX *context = SSL_CTX_new(TLSv1_method());
",
        instead: "
SSL_CTX *context = SSL_CTX_new(TLS_method());
SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
",
    },
    watches: &[],
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let calls = subject.calls;
    let bounds = calls.with(Effect::Floor).chain(calls.with(Effect::Ceiling));
    let mut faults = old_methods(subject);
    faults.extend(bounds.filter_map(|it| old_bound(subject, it)));
    faults.extend(calls.with(Effect::Priorities).filter_map(old_priority));
    faults.extend(missing_floors(subject));
    faults
}

fn old_methods(subject: &Subject) -> Vec<Fault> {
    let program = subject.program;
    let is_old = |call: &Call| call.has(Effect::Method) && call.to == Some(State::Off);
    let named = program.references(
        &program
            .api
            .names_with(|it, call| is_old(call) && !it.methods),
    );
    let constants = subject
        .calls
        .with(Effect::Method)
        .filter(|it| it.library.methods && is_old(it.call));
    let mut methods: Vec<_> = (named.iter().map(|it| (it.site, it.text)))
        .chain(constants.map(|it| (it.event.site, it.event.name)))
        .collect();
    methods.retain(|&(site, _)| !is_only_compared(program, site));
    // Beside a current method, an old one is most likely chosen by an option.
    let current = program
        .api
        .names_with(|it, call| call.has(Effect::Method) && !is_old(call) && !it.methods);
    let is_option = !methods.is_empty() && program.first_mention(&current).is_some();
    let confidence = if is_option {
        Level::Medium
    } else {
        Level::High
    };
    let fault = |(site, name): (Site, &str)| {
        let words = (name.trim_start_matches("wolf").split('_'))
            .filter(|it| !matches!(*it, "client" | "server" | "method"));
        let message = format!("{name} speaks only {}.", Vec::from_iter(words).join("."));
        RULE.fault(site, confidence, message)
    };
    methods.into_iter().map(fault).collect()
}

/// `method == TLSv1_method()` chooses nothing.
fn is_only_compared(program: &Program, site: Site) -> bool {
    let file = &program.files[site.file as usize];
    let at = file.code.partition_point(|it| it.start < site.offset);
    let neighbours = [at.wrapping_sub(1), at + 3].map(|at| file.code.get(at));
    neighbours
        .iter()
        .flatten()
        .any(|it| matches!(file.spelling(it), "==" | "!="))
}

fn old_bound(subject: &Subject, bound: &Use) -> Option<Fault> {
    let (trace, call) = (subject.trace, bound.event);
    let is_minimum = bound.call.has(Effect::Floor);
    let versions = bound
        .value()
        .map(|it| it.values.clone())
        .unwrap_or_default();
    let along_with =
        |other: &&Use| other.subject == bound.subject && trace.implies(call, other.event);
    let is_traced = bound.subject.events().count() == 1;
    let replaces = |later: &Use| {
        is_traced && later.event.name == call.name && trace.precedes(call, later.event)
    };
    // An old minimum and maximum that go together are one fault.
    let says_it_all = |other: &Use| {
        !is_minimum
            && other.event.id.abs_diff(call.id) == 1
            && other.value().is_some_and(|it| it.values == versions)
    };
    let mut minimums = subject.calls.with(Effect::Floor).filter(along_with);
    let mut maximums = subject.calls.with(Effect::Ceiling).filter(along_with);
    if minimums.any(|it| replaces(it) || says_it_all(it)) || maximums.any(replaces) {
        return None;
    }
    let mut links = subject.connections.iter().map(|it| it.link).chain(
        subject
            .calls
            .with(Effect::MakesContext)
            .map(|it| Link::of_context(subject.calls, it)),
    );
    if crate::tls::lifts(bound)
        && links.any(|it| it.reach(bound).is_some() && it.masks_old_versions())
    {
        return None;
    }
    let lifts = |it: Value| it == Value::Int(0) && call.name.ends_with("_proto_version");
    let is_old = |it: Value| bound.call.state_for(it) == Some(State::Off) && !lifts(it);
    let (confidence, message) = match versions.agree(|it| Some(is_old(it))) {
        _ if bound.call.to == Some(State::Off) => {
            (Level::High, "A version below TLS 1.2 is chosen or allowed.")
        }
        _ if bound.call.to.is_some() => return None,
        Some(true) if is_minimum => (Level::High, "The minimum version is set below TLS 1.2."),
        Some(true) => (Level::High, "The maximum version is set below TLS 1.2."),
        None if is_minimum && !versions.is_empty() => {
            (Level::Low, "The minimum version can be set below TLS 1.2.")
        }
        _ if is_minimum && versions.agree(|it| Some(lifts(it))) == Some(true) => (
            Level::Medium,
            "A minimum version of 0 allows every version that the library has.",
        ),
        _ => return None,
    };
    let mut fault = RULE.fault(call.site, confidence, message);
    // A version that only the user can ask for is no more than a possibility.
    fault.severity = fault.severity.min(confidence);
    Some(fault)
}

fn old_priority(call: &Use) -> Option<Fault> {
    let added = added_old_version(&pieces(call))?;
    let message = format!("The priority string has {added}.");
    Some(RULE.fault(call.event.site, Level::High, message))
}

/// At the handshake, or at a context that only others make connections from.
fn missing_floors(subject: &Subject) -> Vec<Fault> {
    let fault = |link: &Link, floor: &Judgement| {
        let (confidence, message) = match floor.why {
            Why::SomeMasked => (
                Level::Medium,
                "Only some old versions are ruled out, and no minimum version is set.",
            ),
            Why::NoFloor | Why::OldMethod => (
                Level::Low,
                "No minimum version is set, so an older library or a lax system allows versions below TLS 1.2.",
            ),
            _ => return None,
        };
        let mut fault = RULE
            .fault(link.start.event.site, confidence, message)
            .showing(floor);
        if subject.openssl >= STRICT_OPENSSL {
            fault.severity = Level::Low;
        }
        Some(fault)
    };
    let connections = subject.connections.iter();
    let is_used = |made: &Use| {
        connections
            .clone()
            .any(|it| it.link.context.is_some_and(|it| it.site == made.event.site))
    };
    let contexts = subject
        .calls
        .with(Effect::MakesContext)
        .filter(|it| !is_used(it));
    let unused = contexts.map(|it| Link::of_context(subject.calls, it));
    let mut faults: Vec<_> = unused
        .filter_map(|it| fault(&it, &it.judge_floor()))
        .collect();
    faults.extend(connections.filter_map(|it| fault(&it.link, &it.floor)));
    faults
}
