//! The calls that change how the library verifies.

use super::{Made, traced};
use crate::flow::{self};
use crate::libraries::{CallbackKind, Effect, State};
use crate::trial::Trial;
use crate::trial::handshake::{Hook, Setting};
use crate::trial::plan::SETTINGS;
use crate::trial::runs::{Run, Runs};
use crate::trial::values::{Atom, Value};
use std::rc::Rc;

impl<'a> Trial<'_, 'a> {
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

    pub(super) fn set(
        &mut self,
        made: Made<'_, 'a>,
        subject: Value<'a>,
        mut run: Run<'a>,
    ) -> Runs<'a> {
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
        // The description has a number for each of the library's own flags that forgives.
        if call.has(Effect::Forgives)
            && let Some(Atom::Symbol(flag)) = made.position().map(|it| made.at(it).atom)
            && !self.link.library.trial.owns_constant(flag)
        {
            self.record.obscured_at = Some(site);
        }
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
}
