//! The handshake: each run meets each peer, and the library and its callbacks pass judgement.

use std::rc::Rc;

use super::Trial;
use super::endings::Way;
use super::memory::Cell;
use super::runs::{Run, Runs};
use super::values::{Atom, Taint, Value};
use crate::libraries::{Call, CallbackKind, Effect, Parameter, State};
use crate::report::Side;
use crate::source::Site;
use crate::tls::Link;

pub use crate::libraries::Peer;

#[derive(Clone, Copy, PartialEq)]
pub struct Setting {
    pub state: State,
    /// None while it is the library's default.
    pub site: Option<Site>,
}

/// A verify callback.
#[derive(Clone, Copy)]
pub struct Hook<'a> {
    pub target: Atom<'a>,
    pub data: Atom<'a>,
    pub call: &'static Call,
    pub site: Site,
    pub is_of_context: bool,
}

#[derive(Clone, PartialEq)]
pub struct Settings<'a> {
    pub chain: Setting,
    pub name: Setting,
    pub asks: Setting,
    pub needs: Setting,
    /// On for a pinned key. Unsure for a shared key, since a peer may offer a certificate instead.
    pub known_peer: Setting,
    /// The peers whose faults the library has been told to overlook, and where.
    pub forgiven: Vec<(Peer, Site)>,
    /// One that is asked about the library's verdict, and one that replaces it.
    pub hooks: [Option<Hook<'a>>; 2],
}

impl PartialEq for Hook<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.target, self.site) == (other.target, other.site)
    }
}

impl<'a> Settings<'a> {
    pub fn by_default(link: &Link) -> Self {
        let setting = |state| Setting { state, site: None };
        let default = |effect| {
            setting(if link.may_come_from_outside() {
                State::Unsure
            } else {
                link.default_of(effect)
            })
        };
        let is_client = link.side != Side::Server;
        Self {
            chain: default(Effect::Chain),
            name: default(Effect::HostName),
            asks: if is_client {
                setting(State::On)
            } else {
                default(Effect::AsksCertificate)
            },
            needs: default(Effect::NeedsCertificate),
            known_peer: setting(State::Off),
            forgiven: Vec::new(),
            hooks: [None; 2],
        }
    }

    pub fn change(&mut self, call: &Call, setting: Setting, is_of_context: bool) {
        for effect in &call.does {
            match effect {
                Effect::Chain => self.chain = setting,
                Effect::HostName if call.adds && setting.state == State::Off => {}
                Effect::HostName => self.name = setting,
                Effect::AsksCertificate => self.asks = setting,
                Effect::NeedsCertificate => self.needs = setting,
                Effect::Pins => self.known_peer = setting,
                Effect::SharedKey if setting.state == State::On => {
                    self.known_peer = Setting {
                        state: State::Unsure,
                        ..setting
                    }
                }
                Effect::Forgives => {
                    self.forgiven
                        .retain(|(it, _)| !call.forgives.contains(it) || call.adds);
                    let forgives = (setting.state == State::On) != call.unless;
                    let peers = call
                        .forgives
                        .iter()
                        .filter(|&&it| forgives && !self.forgives(it));
                    self.forgiven.extend(Vec::from_iter(
                        peers
                            .zip(setting.site.into_iter().cycle())
                            .map(|(it, site)| (*it, site)),
                    ));
                }
                _ => {}
            }
        }
        // The library's own check takes the place of a callback whose word is final.
        if call.has(Effect::Chain)
            && !is_of_context
            && self.hooks[1].is_some_and(|it| it.call.is_final)
        {
            self.hooks[1] = None;
        }
    }

    pub fn install(&mut self, call: &Call, hook: Option<Hook<'a>>, is_of_context: bool) {
        let place = &mut self.hooks[usize::from(call.callback == Some(CallbackKind::Instead))];
        let has_own = place.is_some_and(|it| !it.is_of_context)
            || (call.is_final && self.chain.site.is_some());
        // A connection that is given no callback keeps its context's.
        if (is_of_context && !has_own) || (!is_of_context && hook.is_some()) {
            *place = hook;
        }
    }

    pub fn forgives(&self, peer: Peer) -> bool {
        self.forgiven.iter().any(|(it, _)| *it == peer)
    }

    pub fn protects(&self) -> bool {
        [self.chain, self.name, self.known_peer]
            .iter()
            .any(|it| it.site.is_some() && it.state == State::On)
    }

    /// Each way that a function which runs at an unknown time may leave these settings.
    fn after(&self, change: &Self) -> Vec<Self> {
        let mut changed = self.clone();
        let mut overrides = false;
        let parts = [
            &mut changed.chain,
            &mut changed.name,
            &mut changed.asks,
            &mut changed.needs,
            &mut changed.known_peer,
        ];
        for (part, new) in parts.into_iter().zip([
            change.chain,
            change.name,
            change.asks,
            change.needs,
            change.known_peer,
        ]) {
            if new.site.is_some() {
                overrides |= part.site.is_some() && part.state != new.state;
                *part = new;
            }
        }
        changed.forgiven.extend(&change.forgiven);
        changed.hooks = [0, 1].map(|at| change.hooks[at].or(self.hooks[at]));
        [changed]
            .into_iter()
            .chain(overrides.then(|| self.clone()))
            .collect()
    }
}

impl<'p, 'a> Trial<'p, 'a> {
    /// For a handshake whose outcome the program learns in some other function.
    pub(super) fn shake_hands_unseen(&mut self, runs: Runs<'a>) {
        for run in self.shake_hands(runs) {
            self.end(run, Way::Passed);
        }
    }

    /// The runs on which the handshake succeeds, and one on which it fails, to compare them with.
    pub(super) fn shake_hands(&mut self, runs: Runs<'a>) -> Runs<'a> {
        let (fresh, mut done): (Runs, Runs) = runs.into_iter().partition(|it| {
            it.progress.peer.is_none() || (it.progress.is_reconfigured && !it.is_bad())
        });
        let mut meetings = Vec::new();
        for run in self.with_changes(fresh) {
            self.record.note(&run.settings);
            self.needs_all_faults(!run.settings.forgiven.is_empty());
            if self.link.side != Side::Server || run.settings.asks.state != State::Off {
                meetings.extend(self.meet(run));
            } else {
                self.record.lets_anyone_in = true;
            }
        }
        let (mut broken, mut meetings): (Runs, Runs) = meetings
            .into_iter()
            .partition(|it| it.progress.peer == Some(Peer::Broken));
        let is_ahead =
            |it: &&&crate::tls::Use| !self.record.seen.contains(&it.event.site) || self.loops > 0;
        let may_weaken = self.plan.settings.iter().filter(is_ahead).any(|it| {
            it.event.shares_entry_with(self.link.start.event) && it.states().contains(&State::Off)
        });
        let mut passed = Vec::new();
        while let Some(settings) = meetings.first().map(|it| it.settings.clone()) {
            let alike = Vec::from_iter(meetings.extract_if(.., |it| it.settings == settings));
            let mut survivors = self.judge(&settings, alike);
            if !survivors.iter().any(Run::is_bad) && !may_weaken {
                survivors.drain(..).for_each(|it| self.end(it, Way::Passed));
                broken.retain(|it| it.settings != settings);
            }
            passed.extend(survivors);
        }
        if !self.in_callback && !passed.is_empty() {
            (self.check_depth, self.handshake_hops) = (self.depth_of_checks(), self.hops.clone());
        }
        let has_noted = passed.iter().any(|it| it.progress.has_noted);
        if (self.check_depth == usize::MAX && !has_noted) || !passed.iter().any(Run::is_bad) {
            // Nothing that follows can tell one peer from another.
            for run in &mut passed {
                self.end(run.clone(), Way::Passed);
                run.progress.has_sent = !may_weaken;
                run.progress.is_settled = true;
            }
            passed.retain(|it| may_weaken && !it.is_bad());
            done.extend(broken.into_iter().filter(|_| may_weaken));
        } else {
            done.extend(broken);
        }
        done.extend(passed);
        done
    }

    fn with_changes(&self, mut runs: Runs<'a>) -> Runs<'a> {
        for changes in &self.changes {
            let each = |run: &Run<'a>| {
                let changed = changes.iter().flat_map(|(change, share)| {
                    let ways = run.settings.after(change);
                    let weight = run.weight * share / ways.len() as f64;
                    ways.into_iter().map(move |it| (it, weight))
                });
                Vec::from_iter(
                    changed.map(|(settings, weight)| run.with(Rc::new(settings), weight)),
                )
            };
            runs = super::runs::merged(runs.iter().flat_map(each).collect(), |run, cell| {
                run.slot(cell).cloned().unwrap_or(super::runs::Slot {
                    cell,
                    age: 0,
                    held: super::runs::Held::One(Value::ANY),
                })
            });
        }
        runs
    }

    fn meet(&self, run: Run<'a>) -> impl Iterator<Item = Run<'a>> + use<'a> {
        let unmet = if self.link.side == Side::Server {
            Peer::Misnamed
        } else {
            Peer::Absent
        };
        // Only a bad peer makes a program try again after a failure.
        let is_retry = run.progress.peer == Some(Peer::Broken);
        let meets_all = self.record.meets_all;
        let peers = Peer::ALL.into_iter().filter(move |&it| {
            it != unmet && (it.is_bad() || !is_retry) && (meets_all || it == it.kind())
        });
        peers.map(move |peer| {
            let mut met = run.clone();
            met.progress.peer = Some(peer);
            (
                met.progress.is_reconfigured,
                met.progress.is_settled,
                met.progress.has_sent,
            ) = (false, false, false);
            met.progress.verdict = 0;
            met
        })
    }

    /// The code that the library gives to what it finds wrong with a peer.
    fn fault(&self, run: &Run) -> i64 {
        match run.progress.peer {
            Some(Peer::Misnamed) if run.settings.name.state != State::On => 0,
            Some(peer) if !run.settings.forgives(peer) && run.settings.asks.state != State::Off => {
                self.link.library.trial.fault(peer)
            }
            _ => 0,
        }
    }

    fn judge(&mut self, settings: &Settings<'a>, runs: Runs<'a>) -> Runs<'a> {
        let is_absent = |it: &Run| it.progress.peer == Some(Peer::Absent);
        let is_final = settings.hooks[1].is_some_and(|it| it.call.is_final);
        let (absent, runs): (Runs, Runs) = runs
            .into_iter()
            .partition(|it| is_absent(it) && !(is_final && settings.needs.state != State::On));
        let (mut passed, mut failed) = match settings.hooks[1] {
            Some(hook) => {
                let (mut passed, failed) = self.ask(hook, 0, runs, |_| true);
                for run in passed.iter_mut().filter(|it| {
                    !is_final
                        && it.is_bad()
                        && (it.progress.peer != Some(Peer::Misnamed)
                            || settings.name.state == State::On)
                }) {
                    run.progress.overruled_at.get_or_insert(hook.site);
                }
                (passed, failed)
            }
            None => self.verify(settings, runs),
        };
        for mut run in absent {
            run.progress.verdict = self.fault(&run);
            let is_refused = settings.needs.state == State::On
                || (self.link.library.trial.refuses_absent && settings.chain.state == State::On);
            if is_refused {
                self.end(run, Way::Refused)
            } else {
                passed.push(run)
            }
        }
        for mut run in failed.drain(..) {
            let is_of_name =
                run.progress.peer == Some(Peer::Misnamed) && self.link.library.name_without_chain;
            if settings.chain.state == State::On || is_final || is_of_name || run.progress.is_fatal
            {
                self.end(run, Way::Refused);
            } else {
                run.progress.is_outdated |= settings.chain.state == State::Outdated;
                passed.push(run);
            }
        }
        if settings.known_peer.state == State::On {
            passed
                .extract_if(.., |it| it.is_bad())
                .for_each(|it| self.end(it, Way::Refused));
        }
        for run in passed.iter_mut().filter(|it| it.is_bad()) {
            let is_misnamed = run.progress.peer == Some(Peer::Misnamed);
            let deciding = if is_misnamed && settings.name.state != State::On {
                settings.name
            } else {
                settings.chain
            };
            let is_forgiven = run.progress.peer.is_some_and(|it| settings.forgives(it));
            run.progress.is_in_doubt |= (deciding.state == State::Unsure && !is_forgiven)
                || settings.known_peer.state == State::Unsure;
            run.progress.is_outdated |= deciding.state == State::Outdated;
        }
        passed
    }

    /// The library's own verification, which a callback may overrule. Gives those that pass and fail.
    fn verify(&mut self, settings: &Settings<'a>, mut runs: Runs<'a>) -> (Runs<'a>, Runs<'a>) {
        let hook = settings.hooks[0].filter(|_| settings.asks.state != State::Off);
        let Some(hook) = hook else {
            runs.iter_mut()
                .for_each(|run| run.progress.verdict = self.fault(run));
            return runs.into_iter().partition(|it| it.progress.verdict == 0);
        };
        let trial = &self.link.library.trial;
        let (mut failed, kind) = (Vec::new(), hook.call.callback);
        let rounds: &[i64] = match kind {
            Some(CallbackKind::Each) => &[1, 0, 0],
            Some(CallbackKind::Edits) => &[1, 0],
            _ => &[0],
        };
        for (round, &depth) in rounds.iter().enumerate() {
            let faults = Vec::from_iter(runs.iter().map(|run| match (run.progress.peer, round) {
                (Some(Peer::UntrustedRoot), 0) => self.fault(run),
                (Some(Peer::Untrusted), 2) => trial.then_untrusted,
                (Some(Peer::UntrustedRoot), _) | (_, 2) => 0,
                _ if depth == 0 => self.fault(run),
                _ => 0,
            }));
            for (run, fault) in runs.iter_mut().zip(faults) {
                run.progress.objection = fault;
                if fault != 0 && kind != Some(CallbackKind::Edits) {
                    run.progress.verdict = fault;
                }
            }
            let (asked, spared): (Runs, Runs) = runs.into_iter().partition(|it| {
                kind != Some(CallbackKind::OnFailure) || it.progress.objection != 0
            });
            let refused;
            (runs, refused) = self.ask(hook, depth, asked, |it| it.progress.objection == 0);
            runs.extend(spared);
            failed.extend(refused);
        }
        if kind == Some(CallbackKind::Edits) {
            failed.extend(runs.extract_if(.., |it| it.progress.verdict != 0));
        }
        (runs, failed)
    }

    /// A callback that replaces verification asks the library to verify after all.
    pub(super) fn verify_for_callback(&mut self, mut runs: Runs<'a>) -> Runs<'a> {
        let mut ended = Vec::new();
        while let Some(settings) = runs.first().map(|it| it.settings.clone()) {
            let alike = Vec::from_iter(runs.extract_if(.., |it| it.settings == settings));
            let (passed, failed) = if self.depth < 24 {
                self.verify(&settings, alike)
            } else {
                (alike, Vec::new())
            };
            ended.extend(self.pushing(Value::verdict(1), passed));
            ended.extend(self.pushing(Value::verdict(0), failed));
        }
        ended
    }

    /// Calls a verify callback, and gives the runs that it accepts and those that it refuses.
    fn ask(
        &mut self,
        hook: Hook<'a>,
        depth: i64,
        mut runs: Runs<'a>,
        has_passed: fn(&Run) -> bool,
    ) -> (Runs<'a>, Runs<'a>) {
        if !matches!(hook.target, Atom::Function(_) | Atom::Lambda(_)) {
            runs.iter_mut().for_each(|run| run.doubt(true, hook.site));
            self.record.unknown_hook = Some(hook.site);
            return (runs, Vec::new());
        }
        let flags = self.cells.id(Cell::Made(hook.site, hook.site));
        let count = hook.call.parameters.len();
        for run in &mut runs {
            run.push(Value::ANY);
            for parameter in &hook.call.parameters {
                let value = match parameter {
                    Parameter::Passed => Value::verdict(has_passed(run).into()),
                    Parameter::Faults => Value::verdict(run.progress.objection),
                    Parameter::FaultsToEdit => {
                        self.store(run, flags, Value::verdict(run.progress.objection));
                        Atom::Address(flags).into()
                    }
                    Parameter::Depth => Value::new(Atom::Int(depth), Taint::Depth),
                    Parameter::Store => Atom::Store.into(),
                    Parameter::Connection => Atom::Connection.into(),
                    Parameter::Certificate => Value::new(Atom::POSITIVE, Taint::Certificate),
                    Parameter::Data => hook.data.into(),
                    Parameter::Other => Value::ANY,
                };
                run.push(value);
            }
        }
        let outer = (
            std::mem::replace(&mut self.in_callback, true),
            std::mem::replace(&mut self.chain_depth, depth),
        );
        runs = self.invoke(hook.target, hook.site, count, runs);
        (self.in_callback, self.chain_depth) = outer;
        let edits = hook.call.callback == Some(CallbackKind::Edits);
        for run in &mut runs {
            let is_unknown = run
                .stack
                .last()
                .is_some_and(|it| it.value.atom.truth().is_none());
            let had_fault =
                run.progress.objection != 0 || hook.call.callback == Some(CallbackKind::Instead);
            run.doubt(is_unknown && had_fault, hook.site);
            (run.progress.has_left, run.progress.failed_at) = (false, None);
            run.push(Atom::Int(0));
        }
        let operator = match (hook.call.success, hook.call.callback) {
            (Some(0), _) => "==",
            (_, Some(CallbackKind::Instead)) => ">",
            _ => "!=",
        };
        let (mut passed, mut failed) = self.test(operator, hook.site, runs);
        for run in &mut passed {
            let left = edits.then(|| self.held(run, flags).summary().atom.number());
            run.doubt(left == Some(None), hook.site);
            run.progress.verdict |= left.flatten().unwrap_or(0);
            if std::mem::take(&mut run.progress.objection) != 0 && left.flatten().unwrap_or(0) == 0
            {
                run.progress.overruled_at = Some(hook.site);
            }
        }
        for run in &mut failed {
            (run.progress.is_fatal, run.progress.objection) = (edits, 0);
            run.progress.verdict = run.progress.verdict.max(1);
        }
        if let Atom::Function(id) = hook.target {
            let function = &self.program.functions[id];
            self.record
                .callbacks
                .insert(hook.site, (function.site(), function.outline.name));
        } else if let Atom::Lambda(at) = hook.target {
            self.record
                .callbacks
                .insert(hook.site, (self.lambdas[at].site, "this lambda"));
        }
        (self.merged(passed), self.merged(failed))
    }
}
