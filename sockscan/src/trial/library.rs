//! What the calls of the connection's library do to a run, as its description has it.

use std::rc::Rc;

use super::Trial;
use super::calls::Call as Written;
use super::endings::Way;
use super::handshake::{Hook, Peer, Setting};
use super::plan::{CHECKS, SETTINGS, Scope};
use super::runs::{Operand, Run, Runs};
use super::values::{Atom, Taint, Value};
use crate::flow::{self, Event};
use crate::libraries::{Call, CallbackKind, Effect, State, When};
use crate::tls::{Reach, Use};
use crate::tree::Token;

/// One call on one run.
#[derive(Clone, Copy)]
struct Made<'r, 'a> {
    name: &'r Token<'a>,
    call: &'static Call,
    arguments: &'r [Operand<'a>],
}

impl<'a> Made<'_, 'a> {
    fn at(&self, position: usize) -> Value<'a> {
        self.arguments
            .get(position)
            .map_or(Value::ANY, |it| it.value)
    }

    fn option(&self) -> Option<usize> {
        let is_option = |it: &Operand| {
            matches!(it.value.atom, Atom::Symbol(word) | Atom::Text(word)
            if self.call.option.iter().any(|it| it.trim_start_matches("::") == word))
        };
        self.arguments.iter().position(is_option)
    }

    fn fits(&self) -> bool {
        self.call
            .arguments
            .is_none_or(|it| it == self.arguments.len())
            && (self.call.option.is_empty() || self.option().is_some())
    }

    fn position(&self) -> Option<usize> {
        self.call
            .value
            .or(self.call.given)
            .or_else(|| Some(self.option()? + 1))
    }
}

impl<'p, 'a> Trial<'p, 'a> {
    /// Takes `count` arguments off each stack, and leaves the result.
    pub(super) fn library_call(
        &mut self,
        name: &Token<'a>,
        count: usize,
        runs: Runs<'a>,
    ) -> Runs<'a> {
        let library = self.link.library;
        let described = self.program.api.described(name.text).iter();
        let own = described.filter(|(it, _)| {
            std::ptr::eq(*it, library) || library.builds_on.as_ref() == Some(&it.name)
        });
        let calls = Vec::from_iter(own.map(|&(_, call)| call));
        let (mut ended, mut shaking, mut verifying, mut others) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for mut run in runs {
            let arguments = run.stack.split_off(run.stack.len().saturating_sub(count));
            let fitting = calls.iter().map(|&call| Made {
                name,
                call,
                arguments: &arguments,
            });
            let fitting = Vec::from_iter(fitting.filter(Made::fits));
            run.calls += 1;
            let (mut result, mut batch, mut shakes) = (None, vec![run], None);
            for made in &fitting {
                batch = batch
                    .into_iter()
                    .flat_map(|run| self.apply(*made, run, &mut result, &mut shakes))
                    .collect();
            }
            for mut run in batch {
                match (shakes, result) {
                    (Some(call), _) if call.has(Effect::Handshake) => shaking.push((call, run)),
                    (Some(_), _) => verifying.push(run),
                    (None, Some(result)) => {
                        run.push(result);
                        ended.push(run);
                    }
                    (None, None) => {
                        run.push(Value::ANY);
                        run.stack.extend(&arguments);
                        others.push(run);
                    }
                }
            }
        }
        if let Some(&(call, _)) = shaking.first() {
            ended
                .extend(self.handshake_call(call, shaking.into_iter().map(|(_, it)| it).collect()));
        }
        ended.extend(self.verify_for_callback(verifying));
        ended.extend(self.pass_over(
            &[],
            Written {
                name: *name,
                arguments: &[],
                count,
                is_wanted: true,
            },
            others,
        ));
        ended
    }

    fn handshake_call(&mut self, call: &Call, runs: Runs<'a>) -> Runs<'a> {
        if call.when == When::Soon {
            self.shake_hands_unseen(runs);
            return Vec::new();
        }
        let mut runs = self.shake_hands(runs);
        for run in &mut runs {
            let failure = call.failure.unwrap_or(-1);
            let result = call.success.map(|it| {
                if run.progress.peer == Some(Peer::Broken) {
                    failure
                } else {
                    it
                }
            });
            run.push(result.map_or(Value::ANY, |it| Atom::Int(it).into()));
        }
        runs
    }

    /// `waits` is set for a call that all the runs must make together.
    fn apply(
        &mut self,
        made: Made<'_, 'a>,
        mut run: Run<'a>,
        result: &mut Option<Value<'a>>,
        waits: &mut Option<&'static Call>,
    ) -> Runs<'a> {
        let call = made.call;
        let mut subject = made
            .arguments
            .get(call.subject)
            .map_or(Value::ANY, |&it| self.meant(&run, it));
        if call.makes() {
            subject = self.make(made, &mut run).into();
            if subject.atom == Atom::Zeroed {
                return Vec::new();
            }
            *result = Some(if call.output.is_some() {
                Atom::Int(0).into()
            } else {
                subject
            });
        } else if self
            .program
            .api
            .described(made.name.text)
            .iter()
            .any(|(_, it)| it.makes() && it.output.is_none())
        {
            subject = result.unwrap_or(subject);
        }
        let is_check = CHECKS.iter().any(|&it| call.has(it));
        if !self.is_own(made, subject, is_check) {
            return vec![run];
        }
        let is_shaken = run.progress.peer.is_some();
        if call.has(Effect::Handshake) || call.has(Effect::TakesSide) {
            let is_ready = (self.link.made.is_none()
                || run.progress.is_made
                || self.plan.scope == Scope::Loose)
                && (self.link.context.is_none()
                    || run.progress.has_context
                    || self.plan.scope == Scope::Loose);
            let is_other_side = self.side_taken(made).is_some_and(|it| {
                it != self.link.side && self.link.side != crate::report::Side::Unknown
            });
            if is_other_side && subject.atom == Atom::Connection {
                return Vec::new();
            }
            if is_ready && !is_other_side && !self.is_apart {
                run.progress.is_started = true;
                if call.has(Effect::Handshake) && call.when != When::Later && !call.makes() {
                    *waits = Some(call);
                }
            }
        }
        run.progress.is_started |= made.name.site == self.link.start.event.site && call.makes();
        run.progress.is_closed |= (call.has(Effect::Frees) || call.has(Effect::ShutsDown))
            && !call.makes()
            && (subject.atom == Atom::Connection || is_shaken);
        if call.has(Effect::ExplainsError) && is_shaken {
            *result = Some(Atom::Int((run.progress.peer == Some(Peer::Broken)).into()).into());
        }
        if call.has(Effect::GetsCertificate) && (is_shaken || self.in_callback) {
            let is_absent = run.progress.peer == Some(Peer::Absent);
            *result = Some(if is_absent {
                Value::verdict(0)
            } else {
                Value::new(Atom::POSITIVE, Taint::Certificate)
            });
            for argument in made.arguments.iter().skip(1) {
                if let Atom::Address(count) = argument.value.atom {
                    self.store(
                        &mut run,
                        count,
                        if is_absent {
                            Atom::Int(0)
                        } else {
                            Atom::POSITIVE
                        }
                        .into(),
                    );
                }
            }
        }
        if is_check && subject.atom == Atom::Store && call.has(Effect::ChecksCertificate) {
            self.record.seen.insert(made.name.site);
            *waits = Some(call);
        } else if is_check {
            *result = self.check(made, &mut run).or(*result);
        }
        if SETTINGS.iter().any(|&it| call.has(it)) && call.side.is_none_or(|it| it == self.side()) {
            if call.has(Effect::HostName) && self.link.library.methods {
                // It stands where a callback would, and is the library's own.
                *result = Some(Atom::Int(0).into());
            }
            return self.set(made, subject, run);
        }
        vec![run]
    }

    fn side(&self) -> crate::report::Side {
        match self.link.side {
            crate::report::Side::Unknown => crate::report::Side::Client,
            side => side,
        }
    }

    fn side_taken(&self, made: Made<'_, 'a>) -> Option<crate::report::Side> {
        let Some(sides) = &made.call.sides else {
            return made.call.side;
        };
        let value = traced(made.at(sides.argument).atom)?;
        let is_among = |words: &[crate::libraries::Word]| words.iter().any(|it| it.is(value));
        [
            (crate::report::Side::Client, &sides.client),
            (crate::report::Side::Server, &sides.server),
        ]
        .into_iter()
        .find(|(_, it)| is_among(it))
        .map(|(it, _)| it)
    }

    /// Gives [`Atom::Zeroed`] if this run makes the connection from another context.
    fn make(&mut self, made: Made<'_, 'a>, run: &mut Run<'a>) -> Atom<'a> {
        let (call, link) = (made.call, self.link);
        let is_connection = call.has(Effect::MakesConnection);
        let anchor = if is_connection {
            link.made.map(|it| it.event)
        } else {
            link.context
        };
        let is_other_side = self.side_taken(made).is_some_and(|it| it != self.side());
        let is_anchor = anchor.is_some_and(|it| {
            it.site == made.name.site && (self.plan.scope != Scope::Whole || self.is_reached_as(it))
        });
        let atom = match (is_anchor && !self.is_apart, is_connection) {
            (true, _) if is_other_side && link.side != crate::report::Side::Unknown => {
                return Atom::Zeroed;
            }
            // The trace has not found out which object is the connection's, so any may be.
            (false, _) if anchor.is_none() || self.is_apart || self.plan.scope == Scope::Loose => {
                Atom::POSITIVE
            }
            (false, _) => Atom::Foreign,
            (true, false) => {
                (run.progress.has_context, run.progress.is_made) = (
                    true,
                    run.progress.is_made && link.made.is_some_and(|it| it.call.context.is_none()),
                );
                run.progress.is_closed = false;
                Atom::Context
            }
            (true, true) => {
                let given = call
                    .context
                    .and_then(|at| made.arguments.get(at))
                    .map(|&it| self.meant(run, it).atom);
                let lacks_context =
                    given.is_some() && link.context.is_some() && !run.progress.has_context;
                if (given == Some(Atom::Foreign) || lacks_context)
                    && self.plan.scope != Scope::Loose
                {
                    return Atom::Zeroed;
                }
                (run.progress.is_made, run.progress.is_closed) = (true, false);
                Atom::Connection
            }
        };
        let output = call.output.and_then(|at| made.arguments.get(at));
        if let Some(cell) = output.and_then(|&it| self.target(it)) {
            self.store(run, cell, atom.into());
        }
        atom
    }

    /// Whether the calls that lead here are those that lead to `event`, as far as both are known.
    fn is_reached_as(&self, event: &Event) -> bool {
        let mut pairs = self
            .hops
            .iter()
            .skip(1)
            .rev()
            .zip(event.path.iter().skip(1).rev());
        pairs.all(|(&(site, function), hop)| {
            hop.function == function && (hop.site == site || hop.is_later)
        })
    }

    fn traced_uses(&self, made: Made<'_, 'a>) -> Vec<&'p Use<'p, 'a>> {
        let mut uses = Vec::from_iter(
            self.link
                .calls
                .at(made.name)
                .filter(|it| std::ptr::eq(it.call, made.call)),
        );
        if uses.iter().any(|it| self.is_reached_as(it.event)) {
            uses.retain(|it| self.is_reached_as(it.event));
        }
        uses
    }

    /// Whether a call is on the connection. Where the run has lost sight of it, the trace decides.
    fn is_own(&mut self, made: Made<'_, 'a>, subject: Value<'a>, is_check: bool) -> bool {
        let link = self.link;
        match subject.atom {
            Atom::Context | Atom::Connection | Atom::Store => true,
            Atom::Foreign => {
                self.record.seen.insert(made.name.site);
                false
            }
            _ if subject.taint >= Taint::Certificate => true,
            _ if made.call.has(Effect::ExplainsError) => true,
            _ => self.traced_uses(made).iter().any(|it| match is_check {
                true => {
                    link.reach_of_check(it) > Some(Reach::Possible)
                        && !(link.reach(it) != Some(Reach::Sure)
                            && made.call.has(Effect::ReadsName)
                            && self.in_callback
                            && self.chain_depth > 0)
                }
                false if SETTINGS.iter().any(|&it| made.call.has(it)) => self.plan.is_certain(it),
                false => {
                    it.event.site == link.start.event.site || link.reach(it) > Some(Reach::Possible)
                }
            }),
        }
    }

    /// The result of one of the program's own checks.
    fn check(&mut self, made: Made<'_, 'a>, run: &mut Run<'a>) -> Option<Value<'a>> {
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
        let is_unsure = call.is_partial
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
            return Some(Value::verdict(-1));
        }
        if let Some(cell) = self.target(*output) {
            run.progress.has_noted |=
                run.is_bad() && fault != 0 && self.cells.owner(cell).is_none();
            self.store(run, cell, verdict);
        }
        Some(Atom::Int(call.success.unwrap_or(0)).into())
    }

    /// Whether a call is given the name to expect.
    fn names(&self, made: Made<'_, 'a>) -> State {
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

    /// Each state that a setting may give, with its share.
    fn states(&self, made: Made<'_, 'a>) -> Vec<Option<State>> {
        let call = made.call;
        if call.passed_on.is_some() {
            return self
                .traced_uses(made)
                .iter()
                .take(1)
                .flat_map(|it| it.states())
                .map(Some)
                .collect();
        }
        let Some(atom) = made
            .position()
            .filter(|_| call.to.is_none())
            .map(|it| made.at(it).atom)
        else {
            return vec![Some(call.to.unwrap_or(State::On))];
        };
        let known = match (atom, call.bits) {
            _ if call.given.is_some() => Some(Some(self.names(made))),
            (Atom::Text(_) | Atom::Address(_), _) => Some(Some(State::On)),
            (Atom::Open(open), Some(bits)) => open
                .has_bits(bits)
                .map(|it| Some(if it { State::On } else { State::Off })),
            (Atom::Open(_), None) => {
                let may_be = |it: &crate::libraries::Word| matches!(it, crate::libraries::Word::Number(number) if atom.compared("==", Atom::Int(*number)) != Some(false));
                (!call.off.iter().any(may_be)).then(|| call.state_for(flow::Value::NonZero))
            }
            (Atom::Symbol(name), _) if crate::vocabulary::constant(name).is_none() => {
                Some(Some(State::Unsure))
            }
            _ => traced(atom).map(|it| call.state_for(it)),
        };
        known.map_or(
            vec![call.state_for(flow::Value::NonZero), Some(State::Off)],
            |it| vec![it],
        )
    }

    fn set(&mut self, made: Made<'_, 'a>, subject: Value<'a>, mut run: Run<'a>) -> Runs<'a> {
        let (call, site) = (made.call, made.name.site);
        self.record.seen.insert(site);
        let is_of_context = match subject.atom {
            Atom::Context => true,
            Atom::Connection | Atom::Store => false,
            _ => {
                self.traced_uses(made)
                    .iter()
                    .any(|it| !it.contexts.is_empty())
                    || made.name.text.contains("_CTX_set")
            }
        };
        let copies = self
            .link
            .made
            .is_some_and(|it| it.call.context.is_some() && !it.call.has(Effect::Attaches));
        let is_read_live = call.callback == Some(CallbackKind::Instead);
        if is_of_context && copies && run.progress.is_made && !is_read_live
            || run.progress.peer.is_some() && !self.in_callback
        {
            self.record
                .late
                .extend((!self.record.late.contains(&site)).then_some(site));
            if is_of_context && copies && run.progress.is_made {
                return vec![run];
            }
        }
        let before = run.settings.clone();
        if call.has(Effect::VerifyCallback) {
            self.install(made, is_of_context, &mut run);
        }
        let is_switch = call
            .does
            .iter()
            .any(|it| SETTINGS.contains(it) && *it != Effect::VerifyCallback);
        let states = if is_switch {
            self.states(made)
        } else {
            vec![None]
        };
        let each = states.iter().map(|&state| {
            let mut run = if states.len() > 1 {
                run.turned(site, state == Some(State::On), 1.0 / states.len() as f64)
            } else {
                run.clone()
            };
            if let Some(state) = state {
                Rc::make_mut(&mut run.settings).change(
                    call,
                    Setting {
                        state,
                        site: Some(site),
                    },
                    is_of_context,
                );
            }
            run.progress.is_reconfigured |=
                run.progress.peer.is_some() && run.settings != before && !self.in_callback;
            run
        });
        each.collect()
    }

    fn install(&mut self, made: Made<'_, 'a>, is_of_context: bool, run: &mut Run<'a>) {
        let at = made.position().unwrap_or(1);
        let mut target = made.at(at).atom;
        if let Atom::Open(_) = target {
            // Such as a method that is bound to its object.
            let uses = self.traced_uses(made);
            let given = uses
                .first()
                .map(|it| it.event.argument(at))
                .unwrap_or_default();
            if let Some(flow::Value::Function(id)) = given.agree(Some) {
                target = Atom::Function(id);
            }
        }
        let hook = (target.truth() != Some(false)).then_some(Hook {
            target,
            data: made.at(at + 1).atom,
            call: made.call,
            site: made.name.site,
            is_of_context,
        });
        let is_librarys =
            matches!(target, Atom::Symbol(name) if !self.program.api.described(name).is_empty());
        Rc::make_mut(&mut run.settings).install(
            made.call,
            hook.filter(|_| !is_librarys),
            is_of_context,
        );
    }

    /// A call that sends or receives. Its subject is on the stack.
    pub(super) fn talk(&mut self, name: Token<'a>, runs: Runs<'a>) -> Runs<'a> {
        let trial = &self.link.library.trial;
        let (mut ended, mut waiting, mut talking) = (Vec::new(), Vec::new(), Vec::new());
        for mut run in runs {
            let subject = run.pop();
            let subject = self.meant(&run, subject).atom;
            // A BIO may be a file, or memory.
            let is_own = subject == Atom::Connection
                || (subject != Atom::Foreign && !name.text.starts_with("BIO_"));
            match run.progress.peer {
                _ if !is_own || run.progress.is_closed => ended.push(run),
                None if run.progress.is_started => waiting.push(run),
                None => ended.push(run),
                Some(_) => talking.push(run),
            }
        }
        talking.extend(self.shake_hands(waiting));
        for mut run in talking {
            if !trial.sends.iter().any(|it| it == name.text) {
                run.progress.may_have_talked = true;
            } else if run.progress.peer == Some(Peer::Good) {
                self.end(run.clone(), Way::Sent);
                run.progress.has_sent = true;
            } else {
                self.end(run, Way::Sent);
                continue;
            }
            ended.push(run);
        }
        self.pushing(Value::ANY, ended)
    }

    /// What a verify callback learns from the library, and tells it.
    pub(super) fn callback_call(
        &mut self,
        run: &mut Run<'a>,
        name: &str,
        arguments: &[Operand<'a>],
    ) -> Option<Value<'a>> {
        let trial = &self.link.library.trial;
        let is = |it: &Option<String>| it.as_deref() == Some(name);
        let subject = arguments.first()?.value;
        if trial.closes.iter().any(|it| it == name) {
            run.progress.is_closed |= matches!(
                self.meant(run, arguments[0]).atom,
                Atom::Connection | Atom::Context
            ) && !run.progress.has_sent
                && (run.progress.peer.is_some() == run.progress.is_made);
            return Some(Value::ANY);
        }
        match subject.atom == Atom::Store || subject.taint == Taint::Certificate {
            true if is(&trial.gets_error) => Some(Value::verdict(run.progress.verdict)),
            true if is(&trial.gets_depth) => {
                Some(Value::new(Atom::Int(self.chain_depth), Taint::Depth))
            }
            true if is(&trial.sets_error) => {
                let error = arguments.get(1)?.value.atom.number();
                run.progress.is_in_doubt |= error.is_none();
                run.progress.verdict = error.unwrap_or(0);
                Some(Value::ANY)
            }
            true if trial.gets_certificate.iter().any(|it| it == name) => {
                Some(Value::new(Atom::POSITIVE, Taint::Certificate))
            }
            _ => None,
        }
    }
}

/// As the descriptions' words are matched.
fn traced(atom: Atom<'_>) -> Option<flow::Value<'_>> {
    match atom {
        Atom::Symbol(name) => Some(
            crate::vocabulary::constant(name)
                .or(crate::libraries::qualified_constant(name))
                .unwrap_or(flow::Value::Name(name)),
        ),
        _ => atom.number().map(flow::Value::Int),
    }
}
