//! What the calls of the connection's library do to a run, as its description has it.

mod checks;
mod objects;
mod settings;
mod traffic;

use super::Trial;
use super::calls::Call as Written;
use super::handshake::Peer;
use super::plan::{CHECKS, SETTINGS, Scope};
use super::runs::{Operand, Run, Runs};
use super::values::{Atom, Taint, Value};
use crate::flow::{self};
use crate::libraries::{Call, Effect, When};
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
