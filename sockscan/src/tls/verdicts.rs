//! Judges a connection's chain and host name, and gives the reason.

use super::paths::{Ending, Outcome, Step, has, is_only};
use super::{Link, Use};
use crate::libraries::{Effect, State};
use crate::report::{Protection, Side};
use crate::source::Site;

const MAX_EVIDENCE: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Why {
    LibraryDefault,
    TurnedOn,
    OwnCheck,
    KnownPeer,
    Depends,
    OffByDefault,
    RootsUnused,
    NeverOn,
    NotAsked,
    TurnedOff,
    CallbackAccepts,
    ChainFirst,
    Outdated,
    CallbackDecides,
    Unfollowed,
    Outside,
    OldMethod,
    NoFloor,
    SomeMasked,
    LeftToLibrary,
}

pub struct Judgement {
    pub verdict: Protection,
    pub why: Why,
    pub evidence: Vec<(Site, &'static str)>,
    /// The calls that turn the protection off.
    pub culprits: Vec<Site>,
    /// For the chain: the call by which some run verifies it against trusted roots.
    pub verified_at: Option<Site>,
}

impl Judgement {
    pub fn reason(&self) -> &'static str {
        match self.why {
            Why::LibraryDefault => "The library does this by default, and nothing turns it off.",
            Why::TurnedOn => "It is turned on before the handshake.",
            Why::OwnCheck => "The program checks it, and acts on the result.",
            Why::KnownPeer => "The peer is known by a pinned certificate or a shared key.",
            Why::Depends => "It is on for some runs and off for others. The default does not show.",
            Why::OffByDefault => "It is off unless the user turns it on.",
            Why::RootsUnused => "One path loads trusted roots, and never turns verification on.",
            Why::NeverOn => "It is off by default. Nothing turns it on, or checks it afterwards.",
            Why::NotAsked => "The server does not verify its clients, as most do not.",
            Why::TurnedOff => "It is turned off, and nothing checks it afterwards.",
            Why::CallbackAccepts => "The verify callback accepts every certificate.",
            Why::ChainFirst => "The name is matched only as far as the chain is verified.",
            Why::Outdated => "The value turns it off in old versions of the library only.",
            Why::CallbackDecides => "A callback has the last word, and could not be followed.",
            Why::Unfollowed => "It depends on a call or a value that could not be followed.",
            Why::Outside => "The connection is set up outside the package.",
            Why::OldMethod => "The method speaks only a version below TLS 1.2.",
            Why::NoFloor => "No minimum is set, so the library's version and the system decide.",
            Why::SomeMasked => {
                "Only some of the old versions are ruled out, and no minimum is set."
            }
            Why::LeftToLibrary => "It is left to the library's version and the system's policy.",
        }
    }

    /// What some endings come to. `on` is the reason if they are all on.
    pub(super) fn of(endings: &[Ending], on: Why) -> Self {
        let is_default = endings.iter().all(|(_, cause)| cause.is_none());
        let (verdict, why) = match [State::On, State::Off].map(|it| has(endings, it)) {
            [true, true] => (Protection::Optional, Why::Depends),
            _ if has(endings, State::Unsure) => (Protection::CannotTell, Why::Unfollowed),
            _ if has(endings, State::Outdated) => (Protection::CannotTell, Why::Outdated),
            [true, _] if is_default => (Protection::Checked, Why::LibraryDefault),
            [true, _] => (Protection::Checked, on),
            _ if is_default => (Protection::Off, Why::NeverOn),
            _ => (Protection::Off, Why::TurnedOff),
        };
        let caused = || {
            endings
                .iter()
                .filter_map(|&(state, cause)| Some((state, cause?)))
        };
        let is_culprit = |(state, _): &(State, _)| matches!(state, State::Off | State::Outdated);
        let mut judgement = Self {
            verdict,
            why,
            evidence: Vec::new(),
            culprits: caused()
                .filter(is_culprit)
                .map(|(_, it)| it.event.site)
                .collect(),
            verified_at: None,
        };
        for (state, cause) in caused() {
            let is_either =
                caused().any(|(other, it)| other != state && it.event.id == cause.event.id);
            judgement.cite(
                cause.event.site,
                match state {
                    _ if is_either => "this depends on a setting",
                    State::On if on == Why::TurnedOn => "this turns it on",
                    State::On => "it is checked here",
                    State::Off => "this leaves it off",
                    State::Unsure | State::Outdated => "this may decide it",
                },
            );
        }
        judgement
    }

    pub(super) fn cite(&mut self, site: Site, note: &'static str) {
        if self.evidence.len() < MAX_EVIDENCE && self.evidence.iter().all(|(it, _)| *it != site) {
            self.evidence.push((site, note));
        }
    }

    pub(super) fn becomes(&mut self, verdict: Protection, why: Why) {
        (self.verdict, self.why) = (verdict, why);
    }

    /// Either of two ways to the same protection is enough.
    fn or(self, other: Self) -> Self {
        let (mut better, worse) = if other.verdict > self.verdict {
            (other, self)
        } else {
            (self, other)
        };
        if better.verdict != Protection::Checked {
            worse
                .evidence
                .into_iter()
                .for_each(|(site, note)| better.cite(site, note));
            better.culprits.extend(worse.culprits);
        }
        better
    }
}

/// A protection's judgement, and whether it is off for a user who gives no option.
struct Part {
    judgement: Judgement,
    is_usually_off: bool,
}

impl Part {
    fn new(outcome: &Outcome, on: Why) -> Self {
        Self {
            judgement: Judgement::of(&outcome.all, on),
            is_usually_off: is_only(&outcome.usual, State::Off),
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            judgement: self.judgement.or(other.judgement),
            is_usually_off: self.is_usually_off && other.is_usually_off,
        }
    }
}

impl<'p, 'a> Link<'p, 'a> {
    pub(super) fn set(
        &self,
        effect: Effect,
        first: Vec<Ending<'p, 'a>>,
        more: Vec<Step<'p, 'a>>,
    ) -> Outcome<'p, 'a> {
        let (mut steps, doubt) = self.settings(effect);
        steps.extend(more);
        let mut outcome = self.outcome(first, &steps);
        if let Some(doubt) = doubt.filter(|_| is_only(&outcome.all, State::On)) {
            outcome.all.push((State::Unsure, Some(doubt)));
        }
        outcome
    }

    fn by_settings(&self, effect: Effect) -> Outcome<'p, 'a> {
        self.set(effect, vec![(self.default_of(effect), None)], Vec::new())
    }

    /// Checks only add to each other, so the best one stands.
    fn by_checks(&self, steps: &[Step<'p, 'a>], on: Why) -> Part {
        let part =
            |steps: &[Step<'p, 'a>]| Part::new(&self.outcome(vec![(State::Off, None)], steps), on);
        let sure: Vec<_> = steps
            .iter()
            .filter(|it| it.states == [State::On])
            .cloned()
            .collect();
        let others = steps.iter().filter(|it| it.states != [State::On]);
        let mut best = others
            .map(|it| part(std::slice::from_ref(it)))
            .fold(part(&sure), Part::or);
        best.judgement.culprits.clear();
        best
    }

    pub(super) fn judge_chain(&self) -> Judgement {
        let set = self.by_settings(Effect::Chain);
        let checks = self.checks(&[Effect::ChecksChain, Effect::ChecksCertificate]);
        let mut by_library = Part::new(&set, Why::TurnedOn);
        self.apply_callbacks(&mut by_library);
        let enabler = set.all.iter().find(|(state, _)| *state == State::On);
        let enabler = enabler.filter(|_| by_library.judgement.why != Why::CallbackAccepts);
        let checker = checks.iter().find(|it| it.states.contains(&State::On));
        let verified_at = (enabler.map(|(_, cause)| cause.unwrap_or(self.start)))
            .or(checker.map(|it| it.cause))
            .map(|it| it.event.site);
        let own = (self.by_checks(&checks, Why::OwnCheck))
            .or(self.by_checks(&self.known_peer_checks(), Why::KnownPeer));
        let has_own = own.judgement.verdict != Protection::Off;
        let mut judgement = self.concluded(by_library.or(own), Effect::ChecksChain);
        judgement.verified_at = verified_at;
        if judgement.why == Why::Depends
            && !has_own
            && let Some(roots) = self.unused_roots()
        {
            judgement.why = Why::RootsUnused;
            judgement
                .evidence
                .insert(0, (roots.event.site, "these roots are never used"));
        }
        if self.side == Side::Server
            && judgement.verdict == Protection::Off
            && !self.may_have(Effect::AsksCertificate)
        {
            judgement.why = Why::NotAsked;
        }
        judgement
    }

    /// A verify callback overrides what the library found.
    fn apply_callbacks(
        &self,
        Part {
            judgement,
            is_usually_off,
        }: &mut Part,
    ) {
        for setter in self
            .uses(Effect::VerifyCallback)
            .filter(|it| !self.is_too_late(it))
        {
            let callbacks = &setter.event.callbacks;
            let replaces = setter.call.has(Effect::ReplacesVerification);
            let is_opaque = callbacks.is_empty() && setter.event.argument(1).is_uncertain();
            let lax = callbacks.iter().find(|it| setter.always_succeeds(it));
            match lax {
                Some(callback)
                    if setter.accepts_all(callback) && judgement.verdict == Protection::Off =>
                {
                    continue;
                }
                Some(callback) if setter.accepts_all(callback) => {
                    let step = Step::new(setter, vec![State::Off]);
                    let is_certain = is_only(
                        &self.outcome(vec![(State::On, None)], &[step]).all,
                        State::Off,
                    );
                    match callbacks.len() == 1 && is_certain && self.is_set_by(setter) {
                        true => judgement.becomes(Protection::Off, Why::CallbackAccepts),
                        false => judgement.becomes(Protection::Optional, Why::Depends),
                    }
                }
                Some(_) if judgement.verdict == Protection::Off && !replaces => continue,
                None if !replaces || (callbacks.is_empty() && !is_opaque) => continue,
                // A check within it that is seen to protect nothing leaves no doubt.
                _ if self
                    .idle_checks(Effect::ChecksChain)
                    .any(|(it, _)| it.event.installer == Some(setter.event.id)) =>
                {
                    judgement.becomes(Protection::Off, Why::NeverOn);
                }
                _ => {
                    judgement.becomes(Protection::CannotTell, Why::CallbackDecides);
                    *is_usually_off = false;
                }
            }
            judgement.cite(setter.event.site, "the verify callback is installed here");
        }
    }

    /// A call that loads trusted roots on a path where nothing chooses a verify mode.
    fn unused_roots(&self) -> Option<&'p Use<'p, 'a>> {
        let (modes, _) = self.settings(Effect::Chain);
        self.uses(Effect::LoadsRoots).find(|roots| {
            self.is_set_by(roots)
                && !self.anchors().any(|it| self.excludes(roots.event, it))
                && (modes.iter()).all(|it| self.excludes(roots.event, it.cause.event))
        })
    }

    pub(super) fn judge_host_name(&self, chain: &Judgement) -> Judgement {
        let mut by_library = Part::new(&self.by_settings(Effect::HostName), Why::TurnedOn);
        let is_limited = chain.verdict < by_library.judgement.verdict
            && (!self.library.name_without_chain || chain.why == Why::CallbackAccepts);
        if is_limited {
            by_library.judgement.becomes(chain.verdict, Why::ChainFirst);
        }
        let mut whole = by_library.or(self.by_checks(&self.name_checks(), Why::OwnCheck));
        let pinned = self.by_checks(&self.known_peer_checks(), Why::KnownPeer);
        // A pin that is only an option leaves the other runs to a chain with no name.
        if pinned.judgement.verdict != Protection::Optional || chain.verified_at.is_none() {
            whole = whole.or(pinned);
        }
        let mut judgement = self.concluded(whole, Effect::ChecksName);
        if judgement.why == Why::NeverOn
            && chain.why == Why::CallbackDecides
            && chain.verified_at.is_none()
        {
            judgement.becomes(Protection::CannotTell, Why::CallbackDecides);
        }
        judgement
    }

    fn concluded(
        &self,
        Part {
            mut judgement,
            is_usually_off,
        }: Part,
        check: Effect,
    ) -> Judgement {
        if judgement.why == Why::Depends && is_usually_off {
            judgement.why = Why::OffByDefault;
        }
        self.heed_outside(&mut judgement);
        if judgement.verdict == Protection::Off {
            let setting = if check == Effect::ChecksChain {
                Effect::Chain
            } else {
                Effect::HostName
            };
            for late in self.uses(setting).filter(|it| self.is_too_late(it)) {
                judgement.cite(late.event.site, "this comes too late");
            }
            for (idle, note) in self.idle_checks(check) {
                judgement.cite(idle.event.site, note);
            }
        }
        self.cite_origin(&mut judgement);
        judgement
    }

    /// A default says nothing of an object that others have set up.
    pub(super) fn heed_outside(&self, judgement: &mut Judgement) {
        let is_default = matches!(
            judgement.why,
            Why::NeverOn | Why::LibraryDefault | Why::NoFloor
        );
        if is_default && self.may_come_from_outside() {
            judgement.becomes(Protection::CannotTell, Why::Outside);
        }
    }

    pub(super) fn cite_origin(&self, judgement: &mut Judgement) {
        if judgement.verdict == Protection::Off || judgement.evidence.is_empty() {
            if let Some(context) = self.context {
                judgement.cite(context.site, "the context is made here");
            }
            if let Some(made) = self.made {
                judgement.cite(made.event.site, "the connection is made here");
            }
        }
    }
}
