//! Judges a networking library by the twelve requirements of Komu et al. (2012).
//!
//! A requirement is met, or not met, only where some line shows it. Absence shows nothing, since
//! the work may be done by another library or left to the caller on purpose.

mod sockets;
mod tls;

use crate::flow::Event;
use crate::report::{Requirement, Verdict};
use crate::rules::{Fault, Subject};
use crate::source::Site;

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
}
