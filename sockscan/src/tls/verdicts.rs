//! Words what a trial has found, as verdicts on a connection's chain and host name.

use super::Link;
use crate::libraries::{Effect, State};
use crate::report::{Protection, Side};
use crate::source::Site;
use crate::trial::{Acceptance, Outcome, Peer, Record};
use crate::vocabulary::is_named_as_option;

const MAX_EVIDENCE: usize = 6;
const BAD_CHAINS: [Peer; 4] = [
    Peer::Expired,
    Peer::UntrustedRoot,
    Peer::Untrusted,
    Peer::SelfSigned,
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Why {
    LibraryDefault,
    TurnedOn,
    OwnCheck,
    KnownPeer,
    OnByDefault,
    Depends,
    OffByDefault,
    RootsUnused,
    /// The chain is never verified, and a pin is optional.
    OnlyPinned,
    NeverOn,
    NotAsked,
    NotNeeded,
    TurnedOff,
    /// The verdict is asked for, and a bad one stops nothing.
    Unheeded,
    /// Some faults are refused, and others are not.
    Forgives,
    CallbackAccepts,
    ChainFirst,
    Outdated,
    CallbackDecides,
    Unfollowed,
    Outside,
    PlainUrl,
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
    /// Where the option that decides it gets its default.
    pub default: Option<Site>,
    /// The most dangerous peer that is taken, and the installer of the callback that lets it pass.
    pub taken: Option<(Peer, Option<Site>)>,
}

impl Judgement {
    pub fn new(verdict: Protection, why: Why) -> Self {
        Self {
            verdict,
            why,
            evidence: Vec::new(),
            culprits: Vec::new(),
            verified_at: None,
            default: None,
            taken: None,
        }
    }

    pub fn reason(&self) -> &'static str {
        match self.why {
            Why::LibraryDefault => "The library does this by default, and nothing turns it off.",
            Why::TurnedOn => "It is turned on before the handshake.",
            Why::OwnCheck => "The program checks it, and no path goes on after a bad result.",
            Why::KnownPeer => "The peer is known by a pinned certificate.",
            Why::OnByDefault => "It is on by default, and the user can turn it off.",
            Why::Depends => "It is on for some runs and off for others. The default does not show.",
            Why::OffByDefault => "It is off by default, and the user can turn it on.",
            Why::RootsUnused => "One path loads trusted roots, and never turns verification on.",
            Why::OnlyPinned => "It is never verified. Only some runs compare the peer with a pin.",
            Why::NeverOn => "It is off by default. Nothing turns it on, or checks it afterwards.",
            Why::NotAsked => "The server does not verify its clients, as most do not.",
            Why::NotNeeded => "A bad certificate is refused, but a client with none can get in.",
            Why::TurnedOff => "It is turned off, and nothing checks it afterwards.",
            Why::Unheeded => "The program checks it, and goes on after a bad result.",
            Why::Forgives => "Some bad certificates are refused, and others are taken.",
            Why::CallbackAccepts => "The verify callback lets a bad certificate pass.",
            Why::ChainFirst => "The name is matched only as far as the chain is verified.",
            Why::Outdated => {
                "It is on in some versions or builds of the library, and off in others."
            }
            Why::CallbackDecides => "A callback has the last word, and could not be followed.",
            Why::Unfollowed => "It depends on a call or a value that could not be followed.",
            Why::Outside => "The connection is set up outside the package.",
            Why::PlainUrl => "The URL is plain http://, so only a redirect would be checked.",
            Why::OldMethod => "The method speaks only a version below TLS 1.2.",
            Why::NoFloor => "No minimum is set, so the library's version and the system decide.",
            Why::SomeMasked => {
                "Only some of the old versions are ruled out, and no minimum is set."
            }
            Why::LeftToLibrary => "It is left to the library's version and the system's policy.",
        }
    }

    pub(super) fn cite(&mut self, site: Site, note: &'static str) {
        if self.evidence.len() < MAX_EVIDENCE && self.evidence.iter().all(|(it, _)| *it != site) {
            self.evidence.push((site, note));
        }
    }

    /// A check that is turned off stays so, since a redirect may lead to TLS.
    pub(super) fn goes_unused(&mut self, url: Site) {
        if self.verdict == Protection::Checked {
            *self = Self::new(Protection::Off, Why::PlainUrl);
            self.cite(url, "this URL has no TLS");
        }
    }

    pub(super) fn becomes(&mut self, verdict: Protection, why: Why) {
        (self.verdict, self.why) = (verdict, why);
    }
}

impl<'p, 'a> Link<'p, 'a> {
    pub(super) fn judge_chain(&self, record: &Record) -> Judgement {
        let outcomes = BAD_CHAINS.map(|it| (it, record.outcome(it)));
        let worst = outcomes.iter().max_by_key(|(_, it)| it.acceptance);
        let (peer, outcome) = worst.unwrap_or(&outcomes[0]);
        let mut judgement = self.judged(record, *peer, outcome);
        let is_verified = outcomes[1..].iter().any(|(_, it)| it.may_be_refused);
        let enabler = record
            .settings
            .iter()
            .map(|it| it.chain)
            .find(|it| matches!(it.state, State::On | State::Outdated));
        let checker = record
            .checks
            .iter()
            .find(|(_, is_of_chain)| *is_of_chain)
            .map(|it| it.0);
        // A default does not count where something that was not run may undo it.
        let enabler = enabler.filter(|it| it.site.is_some() || record.may_weaken[0].is_none());
        let by_library = enabler.map(|it| it.site.unwrap_or(self.start.event.site));
        let may_verify =
            is_verified || outcome.acceptance == Acceptance::Unclear || outcome.is_outdated;
        let unseen = record.may_protect[0].filter(|&it| self.may_verify_chain_at(it));
        judgement.verified_at = by_library.or(checker).or(unseen).filter(|_| may_verify);
        let is_partial = outcomes
            .iter()
            .any(|(_, it)| it.acceptance < Acceptance::Unclear);
        if judgement.verdict == Protection::Off
            && is_partial
            && judgement.why != Why::CallbackAccepts
        {
            judgement.why = Why::Forgives;
        }
        if !is_partial {
            judgement.taken = judgement.taken.map(|(_, site)| (Peer::Good, site));
        }
        if matches!(
            outcome.acceptance,
            Acceptance::Sometimes | Acceptance::Usually
        ) && checker.is_none()
            && let Some(roots) = self.unused_roots()
        {
            judgement.becomes(Protection::Optional, Why::RootsUnused);
            (judgement.evidence).insert(0, (roots.event.site, "these roots are never used"));
        }
        if judgement.why == Why::Depends
            && record.is_pinned
            && by_library.or(checker).is_none()
            && record
                .settings
                .iter()
                .all(|it| it.chain.state == State::Off && it.known_peer.state == State::Off)
            && self
                .mentions_of(&[Effect::ChecksChain, Effect::ChecksCertificate])
                .next()
                .is_none()
        {
            judgement.why = Why::OnlyPinned;
        }
        if judgement.why == Why::CallbackAccepts && self.may_decide_unseen(&[Effect::ChecksChain]) {
            judgement.becomes(Protection::CannotTell, Why::Unfollowed);
        }
        if self.side == Side::Server {
            let is_open = record.lets_anyone_in
                || record.outcome(Peer::Absent).acceptance != Acceptance::Never;
            if record.settings.iter().all(|it| it.asks.state == State::Off)
                && record.may_protect[0].is_none()
            {
                judgement = Judgement::new(Protection::Off, Why::NotAsked);
                self.cite_origin(&mut judgement);
            } else if is_open && judgement.verdict == Protection::Checked {
                judgement.becomes(Protection::Optional, Why::NotNeeded);
            }
        }
        judgement
    }

    pub(super) fn judge_host_name(&self, record: &Record, chain: &Judgement) -> Judgement {
        let outcome = record.outcome(Peer::Misnamed);
        let mut judgement = self.judged(record, Peer::Misnamed, &outcome);
        let is_set = record.settings.iter().all(|it| it.name.state == State::On);
        let is_unsure = record.settings.iter().any(|it| it.name.state != State::Off);
        if judgement.verdict != Protection::Checked
            && judgement.verdict != Protection::CannotTell
            && is_set
            && judgement.verdict == chain.verdict
        {
            judgement.why = Why::ChainFirst;
        }
        // A pin that is only an option leaves the other runs to a chain with no name.
        let is_taken = outcome.acceptance > Acceptance::Unclear;
        if is_taken
            && judgement.verdict != Protection::Off
            && !record.name_examined
            && !is_unsure
            && chain.verified_at.is_some()
        {
            judgement.becomes(Protection::Off, Why::NeverOn);
        }
        if judgement.why == Why::NeverOn
            && !record.name_examined
            && self.may_decide_unseen(&[Effect::ReadsName])
        {
            judgement.becomes(Protection::CannotTell, Why::Unfollowed);
        }
        judgement
    }

    /// A large package may act on a check further away than its trial has followed.
    pub fn may_decide_unseen(&self, effects: &[Effect]) -> bool {
        !self.calls.program.relevance.is_small && self.may_decide_itself(effects)
    }

    fn judged(&self, record: &Record, peer: Peer, outcome: &Outcome) -> Judgement {
        let is_name = peer == Peer::Misnamed;
        let settings = record
            .settings
            .iter()
            .map(|it| if is_name { it.name } else { it.chain });
        let forgivers = record
            .settings
            .iter()
            .flat_map(|it| &it.forgiven)
            .filter(|(it, _)| *it == peer);
        let switches = settings
            .clone()
            .filter(|it| matches!(it.state, State::Off | State::Outdated))
            .filter_map(|it| it.site);
        let culprits = Vec::from_iter(switches.chain(forgivers.map(|it| it.1)));
        let checks = record
            .checks
            .iter()
            .filter(|(_, is_of_chain)| {
                *is_of_chain != is_name || is_name && record.name_examined && *is_of_chain
            })
            .map(|it| it.0);
        let is_on = settings.clone().all(|it| it.state == State::On);
        let is_checked =
            checks.clone().next().is_some() || (is_name && record.name_examined && !is_on);
        let (verdict, why) = match outcome.acceptance {
            _ if outcome.is_outdated => (Protection::CannotTell, Why::Outdated),
            Acceptance::Never if is_on && settings.clone().all(|it| it.site.is_none()) => {
                (Protection::Checked, Why::LibraryDefault)
            }
            Acceptance::Never if is_on => (Protection::Checked, Why::TurnedOn),
            Acceptance::Never
                if record.is_pinned && !is_checked
                    || record
                        .settings
                        .iter()
                        .all(|it| it.known_peer.state == State::On) =>
            {
                (Protection::Checked, Why::KnownPeer)
            }
            Acceptance::Never => (Protection::Checked, Why::OwnCheck),
            Acceptance::Rarely => (Protection::Optional, Why::OnByDefault),
            Acceptance::Unclear if record.unknown_hook.is_some() => {
                (Protection::CannotTell, Why::CallbackDecides)
            }
            Acceptance::Unclear if self.may_come_from_outside() => {
                (Protection::CannotTell, Why::Outside)
            }
            Acceptance::Unclear => (Protection::CannotTell, Why::Unfollowed),
            Acceptance::Sometimes
                if !culprits.is_empty()
                    && settings
                        .clone()
                        .all(|it| it.site.is_none() || it.state == State::Off)
                    && !outcome.deciders.is_empty()
                    && outcome.deciders.iter().all(|&it| self.asks_for_tls(it)) =>
            {
                (Protection::Off, Why::TurnedOff)
            }
            Acceptance::Sometimes => self.by_deciders(&outcome.deciders),
            Acceptance::Usually => (Protection::Optional, Why::OffByDefault),
            Acceptance::Always if outcome.overruled_at.is_some() && (is_on || is_checked) => {
                (Protection::Off, Why::CallbackAccepts)
            }
            Acceptance::Always if is_checked => (Protection::Off, Why::Unheeded),
            Acceptance::Always if culprits.is_empty() => (Protection::Off, Why::NeverOn),
            Acceptance::Always => (Protection::Off, Why::TurnedOff),
        };
        // A call that may turn a check off proves nothing by not being reached.
        let effect = if is_name {
            Effect::HostName
        } else {
            Effect::Chain
        };
        let by_library = matches!(why, Why::LibraryDefault | Why::TurnedOn);
        let anonymous = || self.anonymous_suites().filter(|_| by_library);
        let hidden = (verdict == Protection::Checked)
            .then(|| self.doubt(effect).or_else(anonymous))
            .flatten();
        let is_unrun = hidden.is_some() || self.is_stray && !record.has_run(self.start.event.site);
        let (verdict, why) = match verdict {
            Protection::Checked if is_unrun => (Protection::CannotTell, Why::Unfollowed),
            _ => (verdict, why),
        };
        let mut judgement = Judgement {
            culprits,
            default: outcome.default,
            ..Judgement::new(verdict, why)
        };
        judgement.taken =
            (outcome.acceptance > Acceptance::Unclear).then_some((peer, outcome.overruled_at));
        if let Some(site) = outcome.default.filter(|_| verdict == Protection::Optional) {
            judgement.cite(site, "the default comes from here");
        }
        for site in judgement.culprits.clone() {
            let is_either = settings
                .clone()
                .any(|it| it.site == Some(site) && it.state == State::On);
            judgement.cite(
                site,
                if is_either {
                    "this depends on a setting"
                } else {
                    "this leaves it off"
                },
            );
        }
        for setting in settings {
            let note = if setting.state == State::On {
                "this turns it on"
            } else {
                "this may decide it"
            };
            setting
                .site
                .into_iter()
                .for_each(|it| judgement.cite(it, note));
        }
        for site in outcome.overruled_at.into_iter().chain(record.unknown_hook) {
            judgement.cite(site, "the verify callback is installed here");
        }
        let note = if verdict == Protection::Off {
            "a bad result here stops nothing"
        } else {
            "it is checked here"
        };
        checks.for_each(|it| judgement.cite(it, note));
        let at = usize::from(is_name);
        let unseen = [record.may_protect[at], record.may_weaken[at], hidden]
            .into_iter()
            .flatten();
        unseen
            .filter(|_| verdict == Protection::CannotTell)
            .for_each(|it| judgement.cite(it, "this may decide it"));
        if verdict == Protection::CannotTell {
            outcome
                .doubt
                .into_iter()
                .for_each(|it| judgement.cite(it, "this could not be followed"));
        }
        if verdict == Protection::Optional {
            let deciders = outcome
                .deciders
                .iter()
                .filter(|&&it| self.condition_at(it).any(is_named_as_option));
            deciders.for_each(|&it| judgement.cite(it, "this decides it"));
        }
        if verdict == Protection::Off {
            record
                .late
                .iter()
                .for_each(|&it| judgement.cite(it, "this comes too late"));
            for (idle, note) in self.idle_checks(if is_name {
                Effect::ChecksName
            } else {
                Effect::ChecksChain
            }) {
                judgement.cite(idle.event.site, note);
            }
        }
        self.cite_origin(&mut judgement);
        judgement
    }

    /// A call that loads trusted roots on a path where nothing chooses a verify mode.
    fn unused_roots(&self) -> Option<&'p super::Use<'p, 'a>> {
        let (modes, _) = self.settings(Effect::Chain);
        self.uses(Effect::LoadsRoots).find(|roots| {
            self.is_set_by(roots)
                && !self.anchors().any(|it| self.excludes(roots.event, it))
                && (modes.iter()).all(|it| self.excludes(roots.event, it.cause.event))
        })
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
