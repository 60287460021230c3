//! Finds a package's TLS connections, and judges how each is protected.
//!
//! Nothing here names a library: `libraries/` says what each call does. `calls` applies that to
//! the trace, and `links` joins handshakes to the objects that they are made on. For one
//! protection, `settings` and `checks` give the steps that turn it on or off, `paths` says what
//! they come to on the ways through the program, and `verdicts` words the result.

mod calls;
mod checks;
mod comparisons;
mod defaults;
mod floor;
mod links;
mod paths;
mod priorities;
mod settings;
mod verdicts;

pub use calls::{Calls, Use};
pub use links::Link;
pub use priorities::{added_old_version, pieces, weak_cipher};
pub use verdicts::{Judgement, Why};

use crate::libraries::{Call, Effect};
use crate::program::Program;
use crate::report::{self, Check, Evidence, Side};

pub struct Connection<'p, 'a> {
    pub link: Link<'p, 'a>,
    pub chain: Judgement,
    /// None for a server.
    pub host_name: Option<Judgement>,
    pub floor: Judgement,
}

pub fn connections<'p, 'a>(calls: &'p Calls<'p, 'a>) -> Vec<Connection<'p, 'a>> {
    let judged = |link: Link<'p, 'a>| {
        let chain = link.judge_chain();
        Connection {
            host_name: (link.side != Side::Server).then(|| link.judge_host_name(&chain)),
            floor: link.judge_floor(),
            chain,
            link,
        }
    };
    links::find(calls).into_iter().map(judged).collect()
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
    let mut all = Vec::from_iter(connections);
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
