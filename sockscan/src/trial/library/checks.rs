//! What the library answers when the program asks about its peer.

use super::Made;
use crate::libraries::{Effect, State};
use crate::trial::Trial;
use crate::trial::handshake::Peer;
use crate::trial::runs::Run;
use crate::trial::values::{Atom, Taint, Value};

impl<'a> Trial<'_, 'a> {
    /// The result of one of the program's own checks.
    pub(super) fn check(&mut self, made: Made<'_, 'a>, run: &mut Run<'a>) -> Option<Value<'a>> {
        let (call, site) = (made.call, made.name.site);
        let Some(peer) = run.progress.peer else {
            // Before the handshake the library has nothing to object to.
            let is_early = run.progress.is_made
                && !self.plan.is_deferred
                && self.plan.stages.is_empty()
                && self.starts_at_main;
            self.record.seen.extend(is_early.then_some(site));
            return None;
        };
        self.record.seen.insert(site);
        if call.has(Effect::ReadsName) || call.has(Effect::Fingerprint) {
            let is_other_part = made.arguments.iter().any(|it| matches!(it.value.atom, Atom::Symbol(word)
                if word.starts_with("NID_") && !matches!(word, "NID_commonName" | "NID_subject_alt_name")));
            let taint = match call.has(Effect::ReadsName) {
                _ if is_other_part => Taint::None,
                true => Taint::Name,
                false => Taint::Digest,
            };
            for argument in made
                .arguments
                .iter()
                .skip(1)
                .filter(|it| it.value.taint < Taint::Certificate)
            {
                match (argument.value.atom, argument.origin) {
                    (Atom::Address(buffer), _) => self.blur(run, buffer, taint),
                    (Atom::Open(_), Some(pointer)) => self.store(
                        run,
                        pointer,
                        Value {
                            taint,
                            ..argument.value
                        },
                    ),
                    _ => {}
                }
            }
            return Some(Value::new(Atom::ANY, taint));
        }
        let is_named = call.has(Effect::ChecksName) && self.names(made) != State::Off;
        let is_of_chain = call.has(Effect::ChecksChain) || call.has(Effect::ChecksCertificate);
        self.record.name_examined |= is_named;
        self.record.is_pinned |= call.has(Effect::ChecksPin);
        self.record.checks.extend(
            (!self.record.checks.contains(&(site, is_of_chain))).then_some((site, is_of_chain)),
        );
        let trial = &self.link.library.trial;
        let fault = match peer {
            _ if call.has(Effect::ChecksPin) => i64::from(peer != Peer::Good),
            Peer::Misnamed if is_named => trial.fault(peer),
            _ if call.remembers => run.progress.verdict,
            Peer::Broken => 0,
            Peer::Misnamed => 0,
            _ if is_of_chain && !run.settings.forgives(peer) => trial.fault(peer),
            _ => 0,
        };
        let may_overlook =
            call.lenient
                .as_ref()
                .is_some_and(|flags| match made.at(flags.argument).atom {
                    Atom::Symbol(flag) => !trial.owns_constant(flag),
                    atom => atom.combined("&", Atom::Int(flags.bits)) != Atom::Int(0),
                });
        let is_unsure = call.is_partial
            || (may_overlook && fault != 0 && peer != Peer::Misnamed)
            || (peer == Peer::Misnamed
                && call.has(Effect::ChecksName)
                && self.names(made) == State::Unsure);
        let verdict = match (call.success, call.output) {
            _ if is_unsure => Value::new(
                Atom::ANY,
                if peer == Peer::Misnamed && !is_named {
                    Taint::None
                } else {
                    Taint::Test
                },
            ),
            (Some(success), None) => Value::verdict(if fault == 0 {
                success
            } else {
                call.failure.unwrap_or(0)
            }),
            _ => Value::verdict(fault),
        };
        if call.has(Effect::ChecksCertificate) && !call.is_partial && call.output.is_none() {
            run.progress.verdict = fault;
        }
        let Some(output) = call.output.and_then(|at| made.arguments.get(at)) else {
            return Some(verdict);
        };
        if peer == Peer::Absent {
            return Some(Value::verdict(trial.fault(peer).min(-1)));
        }
        if let Some(cell) = self.target(*output) {
            run.progress.has_noted |=
                run.is_bad() && fault != 0 && self.cells.owner(cell).is_none();
            self.store(run, cell, verdict);
        }
        Some(Atom::Int(call.success.unwrap_or(0)).into())
    }

    /// Whether a call is given the name to expect.
    pub(super) fn names(&self, made: Made<'_, 'a>) -> State {
        let Some(given) = made.call.given.map(|at| made.at(at).atom) else {
            return State::On;
        };
        if given.truth() == Some(false) || given == Atom::Text("") {
            return State::Off;
        }
        let Some(kind) = &made.call.needs_word else {
            return State::On;
        };
        // The entries of a list are not told apart, so it must have room for all that are named.
        let words = Vec::from_iter(
            self.program
                .function_at(made.name.site)
                .into_iter()
                .flat_map(|it| it.words()),
        );
        let family = kind.split_inclusive('_').take(2).collect::<String>();
        let entries = words.iter().filter(|it| it.starts_with(&family)).count() as i64;
        let length = made.call.given.and_then(|at| made.at(at + 1).atom.number());
        match words.contains(&kind.as_str()) {
            true if length.is_none_or(|it| it >= entries) && length.is_some() | (entries == 1) => {
                State::On
            }
            false if entries > 0 => State::Off,
            _ => State::Unsure,
        }
    }
}
