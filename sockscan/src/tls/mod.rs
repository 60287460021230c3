//! Finds a package's TLS connections, and judges how each is protected.
//!
//! Nothing here names a library: `libraries/` says what each call does. `calls` applies that to
//! the trace, and `links` joins handshakes to the objects that they are made on. `settings` and
//! `checks` say which calls may concern one connection. Its trial runs them, and `verdicts` words the
//! result. For the protocol floor, `paths` says what the settings come to.

mod calls;
mod checks;
mod comparisons;
mod deciders;
mod doubts;
mod floor;
mod links;
mod paths;
mod priorities;
mod settings;
mod verdicts;

pub use calls::{Calls, Use};
pub use floor::lifts;
pub use links::{Link, Reach};
pub use priorities::{added_old_version, pieces, weak_cipher};
pub use verdicts::{Judgement, Why};

use rustc_hash::FxHashMap;

use crate::libraries::{Call, Effect};
use crate::program::Program;
use crate::report::{self, Check, Evidence, Protection, Side};
use crate::trial::{Court, Record};

/// For how many chains of callers one connection is judged.
const MAX_VARIANTS: usize = 3;

pub struct Connection<'p, 'a> {
    pub link: Link<'p, 'a>,
    pub chain: Judgement,
    /// None for a server.
    pub host_name: Option<Judgement>,
    pub floor: Judgement,
    pub record: Record<'a>,
}

pub fn connections<'p, 'a>(calls: &'p Calls<'p, 'a>) -> Vec<Connection<'p, 'a>> {
    let court = Court::new(calls.program);
    let judged = |link: Link<'p, 'a>| {
        let record = court.hear(&link);
        let mut chain = link.judge_chain(&record);
        let is_client = link.side != Side::Server;
        let mut host_name = is_client.then(|| link.judge_host_name(&record, &chain));
        if let Some(url) = link.plain_url() {
            chain.goes_unused(url);
            host_name.iter_mut().for_each(|it| it.goes_unused(url));
        }
        Connection {
            host_name,
            floor: link.judge_floor(),
            chain,
            link,
            record,
        }
    };
    let (mut links, mut variants) = (links::find(calls), FxHashMap::default());
    links.retain(|link| {
        let places = Vec::from_iter(link.anchors().chain([link.start.event]).map(|it| it.site));
        let count = variants.entry((places, link.side)).or_insert(0);
        *count += 1;
        *count
            <= if calls.program.relevance.is_small {
                8 * MAX_VARIANTS
            } else {
                MAX_VARIANTS
            }
    });
    let mut all = Vec::from_iter(links.into_iter().map(judged));
    // The trace joins a context to a handshake more freely than any run does.
    let place = |it: &Connection| {
        (
            it.link.start.event.site,
            it.link.side,
            std::ptr::from_ref(it.link.library),
        )
    };
    let reached = Vec::from_iter(all.iter().filter(|it| !it.record.is_unreached).map(place));
    all.retain(|it| !it.record.is_unreached || !reached.contains(&place(it)));
    // Where a handshake may be on connections from several places, it need not be on the lax one.
    let made = |it: &Connection| it.link.made.map(|it| it.event.site);
    let guarded = Vec::from_iter(
        all.iter()
            .filter(|it| it.chain.verdict != Protection::Off)
            .map(|it| (place(it), made(it))),
    );
    all.retain(|it| {
        let is_guess = it
            .link
            .made
            .is_some_and(|made| !made.event.shares_entry_with(it.link.start.event))
            || it.link.start.sides().len() > 1;
        !(is_guess
            && it.chain.verdict == Protection::Off
            && guarded
                .iter()
                .any(|other| other.0 == place(it) && other.1 != made(it)))
    });
    // Nor need it be on one that is made for the other side.
    let fitting = Vec::from_iter(
        all.iter()
            .filter(|it| !it.link.is_named_for_other_side())
            .map(place),
    );
    all.retain(|it| !it.link.is_named_for_other_side() || !fitting.contains(&place(it)));
    all
}

/// A handshake that several callers reach is listed once for each different outcome.
pub fn listed(program: &Program, connections: &[Connection]) -> Vec<report::Connection> {
    let key = |it: &&Connection| {
        let Link {
            start,
            side,
            library,
            ..
        } = it.link;
        let host_name = it.host_name.as_ref().map(|it| it.verdict);
        let verdicts = (it.chain.verdict, host_name, it.floor.verdict);
        (start.event.site, &library.name, side, verdicts)
    };
    // In a large package, the callers that tell such connections apart are only some of them.
    let places = |it: &Connection| {
        let anchors = it.link.anchors().chain([it.link.start.event]);
        (Vec::from_iter(anchors.map(|it| it.site)), it.link.side)
    };
    let is_checked = |it: &Connection| it.chain.verdict == Protection::Checked;
    let made = |it: &Connection| it.link.made.map(|it| it.event.site);
    let is_belied = |it: &Connection| {
        // One that is only seen to be made may be set up later, as its twins are.
        let is_twin = |other: &Connection| match made(it) == Some(it.link.start.event.site) {
            true if !it.link.start.call.has(Effect::Handshake) => made(other) == made(it),
            _ => !program.relevance.is_small && places(other) == places(it),
        };
        is_checked(it) && (connections.iter()).any(|other| !is_checked(other) && is_twin(other))
    };
    let mut all = Vec::from_iter(connections.iter().filter(|it| !is_belied(it)));
    all.sort_by_key(key);
    all.dedup_by_key(|it| key(&&**it));
    let check = |judgement: &Judgement| Check {
        verdict: judgement.verdict,
        reason: judgement.reason(),
        evidence: (judgement.evidence.iter())
            .map(|&(site, note)| program.evidence(site, note))
            .collect(),
    };
    let entry = |it: &Connection| {
        let site = it.link.start.event.site;
        let Evidence { file, line, .. } = program.evidence(site, "");
        let function = program.function_at(site).map_or("", |it| it.outline.name);
        report::Connection {
            library: &it.link.library.name,
            role: it.link.side,
            file,
            line,
            function: function.to_owned(),
            chain: check(&it.chain),
            host_name: it.host_name.as_ref().map(check),
            protocol_floor: check(&it.floor),
        }
    };
    all.into_iter().map(entry).collect()
}

/// The handshakes that no walk has reached, and the libraries that are set up with none.
pub fn unfollowed(calls: &Calls, connections: &[Connection]) -> Vec<Evidence> {
    let program = calls.program;
    let mut found = Vec::new();
    for &library in &program.api.libraries {
        let names = |wanted: fn(&Call) -> bool| {
            // A C++ library's names are too common to be trusted without their arguments.
            program.api.names_with(|it, call| {
                std::ptr::eq(it, library) && it.qualifiers.is_empty() && wanted(call)
            })
        };
        let handshakes = names(|it| it.has(Effect::Handshake) && !it.only_if_followed);
        let is_reached = |site| {
            calls
                .of(library, Effect::Handshake)
                .any(|it| it.event.site == site)
        };
        let references = program.references(&handshakes);
        let missed = references
            .iter()
            .filter(|it| !library.methods && program.is_called(it) && !is_reached(it.site));
        let note = format!(
            "this {} handshake seems never to run, and was not judged",
            library.name
        );
        let before = found.len();
        found.extend(missed.map(|it| program.evidence(it.site, &note)));
        if found.len() == before
            && !connections
                .iter()
                .any(|it| std::ptr::eq(it.link.library, library))
        {
            let made = calls
                .of(library, Effect::MakesContext)
                .next()
                .map(|it| it.event.site);
            let site =
                made.or_else(|| program.first_use(&[handshakes, names(Call::makes)].concat()));
            let note = format!("sets up {}, but no handshake was found", library.name);
            found.extend(site.map(|it| program.evidence(it, &note)));
        }
    }
    found
}
