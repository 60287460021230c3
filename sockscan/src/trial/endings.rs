//! How the runs end, and what that says of each peer.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Trial;
use super::handshake::{Peer, Settings};
use super::plan::{Plan, Scope};
use super::runs::{BY_OPTION, Progress, Run};
use super::values::Atom;
use crate::libraries::{Effect, State};
use crate::source::Site;
use crate::tls::{Link, Reach, Use};

/// Shares below this come from rounding.
const ROUNDING: f64 = 1.0 / (1u64 << 46) as f64;

#[derive(Clone, Copy, PartialEq)]
pub enum Way<'a> {
    /// The library has failed the handshake.
    Refused,
    /// The library has had the last word.
    Passed,
    /// The program has gone on as it does with a good peer.
    Settled,
    Sent,
    Returned(Atom<'a>),
    Exited(Atom<'a>),
    Threw,
}

#[derive(Clone)]
struct Ending<'a> {
    way: Way<'a>,
    progress: Progress,
    weight: f64,
    turns: Vec<(Site, bool)>,
    doubt_at: Option<Site>,
    /// The default that it has departed from.
    departure: Option<Site>,
    /// Whether it is from another way to the handshake than the connection's own.
    is_secondary: bool,
    fate: Fate,
}

/// From the least exposed to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Acceptance {
    Never,
    /// Only if the user departs from a default.
    Rarely,
    Unclear,
    Sometimes,
    /// Unless the user departs from a default.
    Usually,
    Always,
}

/// What becomes of one peer.
pub struct Outcome {
    pub acceptance: Acceptance,
    /// Whether some run refuses it for its fault, or may do so.
    pub may_be_refused: bool,
    /// Where the option that decides it gets its default.
    pub default: Option<Site>,
    /// Whether it is taken only by some versions or builds of the library.
    pub is_outdated: bool,
    /// The installer of the callback that lets it pass.
    pub overruled_at: Option<Site>,
    /// The conditions that taking it depends on.
    pub deciders: Vec<Site>,
    /// What could not be followed.
    pub doubt: Option<Site>,
}

/// What a trial has found.
#[derive(Clone, Default)]
pub struct Record<'a> {
    endings: Vec<Ending<'a>>,
    /// The settings with which some run shakes hands.
    pub settings: Vec<Rc<Settings<'a>>>,
    /// The calls whose effect on the connection is known.
    pub(super) seen: FxHashSet<Site>,
    /// The program's own checks that were run, and whether each is of the chain.
    pub checks: Vec<(Site, bool)>,
    pub late: Vec<Site>,
    /// The calls that turn a check off in a build that was not run.
    pub(super) of_other_builds: Vec<Site>,
    /// For each installer of a callback that was run, the callback's place and name.
    pub callbacks: FxHashMap<Site, (Site, &'a str)>,
    pub unknown_hook: Option<Site>,
    pub name_examined: bool,
    pub is_pinned: bool,
    /// Whether a server asks for no certificate on some run.
    pub lets_anyone_in: bool,
    pub(super) relies_on_order: bool,
    pub(super) is_secondary: bool,
    /// Whether all that was done to the connection before its handshake was seen.
    pub(super) is_sealed: bool,
    pub(super) is_whole_program: bool,
    /// An unknown call that was given one of its objects, or a known one with an unknown flag.
    pub(super) obscured_at: Option<Site>,
    /// The peers, a bit for each, for which something lasting is not stored that is for a good one.
    pub(super) goes_without: u8,
    /// For the chain and for the name: a call that was not run, and may protect or weaken it.
    pub may_protect: [Option<Site>; 2],
    pub may_weaken: [Option<Site>; 2],
    pub is_unreached: bool,
    /// Whether each fault of a chain was tried, and not one for all.
    pub(super) meets_all: bool,
}

impl<'a> Trial<'_, 'a> {
    pub(super) fn end(&mut self, run: Run<'a>, way: Way<'a>) {
        if run.progress.peer.is_none() {
            return self.stopped.push(run);
        }
        let ending = Ending {
            way,
            progress: run.progress,
            // A run that has sent was counted then. Its later ending only shows what success is.
            weight: if run.progress.has_sent || run.progress.is_settled {
                0.0
            } else {
                run.weight
            },
            turns: run.turns().map(|it| (it.site, it.taken)).collect(),
            doubt_at: run.doubt_at,
            departure: run.departure.and_then(|it| self.default_site(it)),
            is_secondary: self.record.is_secondary,
            fate: Fate::Unclear,
        };
        let is_like = |it: &&mut Ending| {
            (it.progress, it.is_secondary, it.weight > 0.0)
                == (ending.progress, ending.is_secondary, ending.weight > 0.0)
                && it.way == ending.way
        };
        match self.record.endings.iter_mut().find(is_like) {
            Some(like) => {
                if ending.weight > like.weight {
                    like.departure = ending.departure;
                }
                like.weight += ending.weight;
                like.turns.retain(|it| ending.turns.contains(it));
            }
            None => self.record.endings.push(ending),
        }
    }
}

impl<'a> Ending<'a> {
    fn result(&self) -> Option<Atom<'a>> {
        match self.way {
            Way::Returned(atom) | Way::Exited(atom) => Some(atom).filter(|it| it.truth().is_some()),
            _ => None,
        }
    }

    fn is_over(&self) -> bool {
        self.progress.is_closed || matches!(self.way, Way::Exited(_) | Way::Threw)
    }

    /// Whether both tell their caller the same: a failure, nothing, or a success.
    fn says_as(&self, other: &Self) -> bool {
        let sign = |it: &Self| {
            it.result()
                .map(|it| (it.truth(), it.compared("<", Atom::Int(0)) == Some(true)))
        };
        sign(self) == sign(other) && (self.way == Way::Threw) == (other.way == Way::Threw)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Taken,
    Refused,
    Unclear,
}

impl<'a> Record<'a> {
    /// For a connection on which nothing is set, and nothing checked.
    pub(super) fn by_default(link: &Link) -> Self {
        let settings = Settings::by_default(link);
        let mut record = Self {
            lets_anyone_in: settings.asks.state == State::Off,
            ..Self::default()
        };
        for peer in Peer::ALL
            .into_iter()
            .filter(|&it| it != Peer::Absent && it != Peer::Broken)
        {
            let state = match peer {
                Peer::Good => State::Off,
                Peer::Misnamed
                    if settings.name.state != State::On || link.library.name_without_chain =>
                {
                    settings.name.state
                }
                _ => settings.chain.state,
            };
            let progress = Progress {
                peer: Some(peer),
                is_in_doubt: state == State::Unsure,
                is_outdated: state == State::Outdated,
                ..Progress::default()
            };
            let way = if state == State::On {
                Way::Refused
            } else {
                Way::Passed
            };
            record.endings.push(Ending {
                way,
                progress,
                weight: 1.0,
                turns: Vec::new(),
                doubt_at: None,
                departure: None,
                is_secondary: false,
                fate: Fate::Unclear,
            });
        }
        record.note(&Rc::new(settings));
        record.settle();
        record
    }

    /// Where no run gets to the handshake, only what the package lacks altogether is known.
    pub(super) fn unreached(plan: &Plan<'_, 'a>) -> Self {
        let mut record = Self::by_default(plan.link);
        record.is_unreached = true;
        record.account(plan, true, false);
        // The trace does not reach all that a callback does.
        let name_check = plan.link.name_check_nearby();
        record.may_protect[1] = record.may_protect[1].or(name_check);
        record
    }

    /// Whether some peer's fate hangs on a value that the callers may know.
    pub(super) fn depends_on_callers(&self) -> bool {
        let is_open = |peer| {
            matches!(
                self.outcome(peer).acceptance,
                Acceptance::Sometimes | Acceptance::Usually
            )
        };
        is_open(Peer::SelfSigned) || is_open(Peer::Misnamed)
    }

    /// The numbers by which bad peers are refused, where nothing else refuses them.
    pub(super) fn refusals(&self) -> Vec<i64> {
        let is_proved =
            |peer: Peer| peer.is_bad() && self.outcome(peer).acceptance == Acceptance::Never;
        let numbers = self.endings.iter().filter_map(|it| match it.way {
            Way::Returned(Atom::Int(number)) if is_proved(it.progress.peer?) => Some(number),
            _ => None,
        });
        numbers.collect()
    }

    pub(super) fn note(&mut self, settings: &Rc<Settings<'a>>) {
        self.name_examined |= settings.name.state == State::On;
        if !self.settings.contains(settings) {
            self.settings.push(settings.clone());
        }
    }

    pub fn has_run(&self, call: Site) -> bool {
        self.seen.contains(&call)
    }

    pub(super) fn has_handshake(&self) -> bool {
        !self.settings.is_empty()
    }

    /// Notes the calls that the trace has found, and that no run has come to.
    pub(super) fn account(&mut self, plan: &Plan, is_cut_short: bool, is_one_call: bool) {
        let link = plan.link;
        let is_unseen = |it: &&&Use| !self.seen.contains(&it.event.site);
        let is_dead = |it: &Use| {
            !is_cut_short && plan.runs(it.event) && !self.of_other_builds.contains(&it.event.site)
        };
        let (mut protect, mut weaken) = ([None; 2], [self.obscured_at; 2]);
        // Unless a whole program is run, too much is unknown to be sure that a switch is never thrown.
        let may_override = |it: &Use| {
            let holder = link.calls.program.function_at(it.event.site);
            let namesakes = |name| {
                link.calls
                    .program
                    .functions_named(name, it.event.site.file, |it| it.class.is_some())
            };
            holder.is_some_and(|it| namesakes(it.outline.name).len() > 1)
        };
        let is_idle = |it: &Use| {
            is_dead(it) && plan.is_certain(it) && (self.is_whole_program || !it.only_turns_off())
        };
        for setting in plan
            .settings
            .iter()
            .filter(is_unseen)
            .filter(|it| !is_idle(it) && !link.is_stranger(it))
            .filter(|it| {
                !self.is_sealed
                    || may_override(it)
                    || plan.runs(it.event)
                    || link.reach(it) == Some(Reach::Sure)
            })
        {
            let (call, site, states) = (setting.call, Some(setting.event.site), setting.states());
            let is_hook = call.has(Effect::VerifyCallback)
                && setting
                    .value()
                    .is_none_or(|it| it.values.truth() != Some(false));
            let is_known_peer = call.has(Effect::SharedKey) || call.has(Effect::Pins);
            for (at, effect) in [Effect::Chain, Effect::HostName].into_iter().enumerate() {
                let is_set = call.has(effect)
                    || (effect == Effect::Chain && call.has(Effect::AsksCertificate));
                if (is_set || is_known_peer) && states.iter().any(|&it| it != State::Off)
                    || is_hook && call.is_final
                {
                    protect[at] = site;
                }
                if is_set && call.given.is_none() && states.iter().any(|&it| it != State::On)
                    || is_hook
                    || call.has(Effect::Forgives)
                        && states.contains(if call.unless { &State::Off } else { &State::On })
                {
                    weaken[at] = site;
                }
            }
        }
        for check in plan
            .checks
            .iter()
            .filter(is_unseen)
            .filter(|it| link.calls.is_heeded(it))
        {
            let installer = check.event.installer.map(|it| link.calls.trace.event(it));
            let is_never_called = installer
                .is_some_and(|it| !is_cut_short && (self.seen.contains(&it.site) || plan.runs(it)))
                && link.calls.is_in_verify_callback(check);
            if !(is_never_called
                || is_one_call && is_dead(check) && link.calls.is_called_once(plan.last.function))
            {
                let has = |effects: &[Effect]| effects.iter().any(|&it| check.call.has(it));
                let site = Some(check.event.site);
                let is_pin = has(&[Effect::ChecksPin, Effect::Fingerprint]);
                protect[0] = protect[0].or(site
                    .filter(|_| is_pin || has(&[Effect::ChecksChain, Effect::ChecksCertificate])));
                protect[1] = protect[1].or(site.filter(|_| {
                    is_pin
                        || has(&[Effect::ChecksName, Effect::ReadsName]) && !check.only_turns_off()
                }));
            }
        }
        (self.may_protect, self.may_weaken) = (protect, weaken);
        // Nothing shows that the callers heed a refusal.
        self.relies_on_order |= plan.scope == Scope::Own
            && (self.endings.iter()).any(|it| {
                it.progress.peer.is_some_and(Peer::is_bad) && matches!(it.way, Way::Returned(_))
            });
    }

    fn of(&self, peer: Peer) -> impl Iterator<Item = &Ending<'a>> + Clone {
        self.endings
            .iter()
            .filter(move |it| it.progress.peer == Some(peer))
    }

    /// Whether it ends as a failed handshake does, and as a good one need not.
    fn is_failure(&self, ending: &Ending) -> bool {
        let others = || {
            self.of(Peer::Good).filter(|it| {
                it.is_secondary == ending.is_secondary
                    && !matches!(it.way, Way::Refused | Way::Passed)
            })
        };
        let is_plain_failure = |it: &Ending| {
            it.way == Way::Threw
                || it
                    .result()
                    .is_some_and(|it| it.compared("<", Atom::Int(0)) == Some(true))
        };
        let is_as_broken = |it: &Ending| {
            it.result().is_some()
                && self
                    .of(Peer::Broken)
                    .any(|broken| broken.is_secondary == it.is_secondary && broken.says_as(it))
        };
        let has_better = others().any(|it| !is_plain_failure(it) && !is_as_broken(it));
        (is_plain_failure(ending) && others().any(|it| !is_plain_failure(it)))
            || (is_as_broken(ending) && has_better)
    }

    fn fate(&self, ending: &Ending) -> Fate {
        let progress = ending.progress;
        let good = self.of(Peer::Good).filter(|it| {
            it.is_secondary == ending.is_secondary && !matches!(it.way, Way::Refused | Way::Passed)
        });
        let mut successes = good
            .clone()
            .filter(|it| !matches!(it.way, Way::Sent | Way::Settled) && !self.is_failure(it));
        let sends = good.clone().any(|it| it.way == Way::Sent);
        let has_reacted = progress.has_left || progress.failed_at.is_some();
        let refusal = if progress.may_have_talked && has_reacted {
            Fate::Unclear
        } else {
            Fate::Refused
        };
        let unless_in_doubt = |doubt| {
            if doubt || progress.is_in_doubt {
                Fate::Unclear
            } else {
                Fate::Taken
            }
        };
        match ending.way {
            Way::Refused => Fate::Refused,
            Way::Sent | Way::Passed | Way::Settled => unless_in_doubt(false),
            _ if progress.peer == Some(Peer::Good) => {
                match self.is_failure(ending) || (sends && ending.is_over()) {
                    true => Fate::Refused,
                    false => Fate::Taken,
                }
            }
            _ if self.is_failure(ending) || progress.failed_at.is_some() => refusal,
            // It is over, and a good peer would have been talked to or kept.
            _ if ending.is_over() && (sends || !successes.clone().any(|it| it.is_over())) => {
                refusal
            }
            _ if successes.clone().any(|it| {
                it.says_as(ending)
                    && (ending.result().is_none()
                        || it
                            .result()
                            .and_then(Atom::number)
                            .zip(ending.result().and_then(Atom::number))
                            .is_none_or(|(a, b)| a == b))
            }) =>
            {
                unless_in_doubt(
                    progress.has_noted || (progress.has_left && ending.result().is_none()),
                )
            }
            _ if ending.result().is_some()
                && (ending.is_over()
                    || progress.has_left
                        && successes.clone().next().is_some()
                        && successes.all(|it| {
                            it.result().is_some() || it.is_over() || !it.progress.has_left
                        })) =>
            {
                refusal
            }
            // A good peer ends in the same way on this path.
            _ if !has_reacted
                && !progress.has_noted
                && good.clone().any(|it| it.way == ending.way) =>
            {
                Fate::Refused
            }
            _ => Fate::Unclear,
        }
    }

    /// Gives each ending its fate, once all are known.
    pub(super) fn settle(&mut self) {
        let fates = Vec::from_iter(self.endings.iter().map(|it| self.fate(it)));
        self.endings
            .iter_mut()
            .zip(fates)
            .for_each(|(ending, fate)| ending.fate = fate);
    }

    pub fn outcome(&self, peer: Peer) -> Outcome {
        let peer = if self.meets_all { peer } else { peer.kind() };
        let taken = |peer| {
            self.of(peer)
                .filter(|it| !it.is_secondary && it.weight > 0.0 && it.fate != Fate::Refused)
        };
        let good = Vec::from_iter(taken(Peer::Good));
        let (sure, unclear): (Vec<_>, Vec<_>) = taken(peer).partition(|it| it.fate == Fate::Taken);
        let weight = |endings: &[&Ending]| endings.iter().map(|it| it.weight).sum::<f64>();
        let (share, unclear_share) = (
            weight(&sure) / weight(&good),
            weight(&unclear) / weight(&good),
        );
        let by_library = self.of(peer).any(|it| it.way == Way::Refused);
        let is_met = self.of(peer).next().is_some();
        let is_taken_elsewhere = self
            .of(peer)
            .any(|it| it.is_secondary && it.fate != Fate::Refused);
        let by_program = self
            .of(peer)
            .any(|it| it.fate == Fate::Refused && it.progress.has_left);
        // An option's share may be too small to show beside that of a good peer.
        let by_option = self.of(peer).any(|it| {
            it.fate == Fate::Refused
                && it.progress.has_left
                && it.weight < weight(&good) * BY_OPTION
        });
        let at = usize::from(peer == Peer::Misnamed);
        let acceptance = match () {
            _ if !sure.is_empty()
                && share > 1.0 - ROUNDING
                && !by_library
                && !by_option
                && unclear.is_empty() =>
            {
                Acceptance::Always
            }
            _ if !sure.is_empty() && share > 1.0 - BY_OPTION => Acceptance::Usually,
            _ if !sure.is_empty() && share > BY_OPTION => Acceptance::Sometimes,
            _ if unclear_share > BY_OPTION => Acceptance::Unclear,
            _ if !sure.is_empty() || !unclear.is_empty() => Acceptance::Rarely,
            _ if is_taken_elsewhere
                || self.relies_on_order
                || (good.is_empty() && is_met && !by_library) =>
            {
                Acceptance::Unclear
            }
            _ => Acceptance::Never,
        };
        let may_weaken = self.may_weaken[at].or(self.may_weaken[0]).is_some();
        let may_protect = self.may_protect[at].is_some()
            || (at == 1 && self.name_examined && self.may_protect[0].is_some());
        let is_shared = |turn: &&(Site, bool)| good.iter().all(|it| it.turns.contains(turn));
        let mut deciders = Vec::from_iter(
            sure.iter()
                .flat_map(|it| &it.turns)
                .filter(|it| !is_shared(it))
                .map(|it| it.0),
        );
        deciders.sort_unstable();
        deciders.dedup();
        let departures = self.of(peer).filter(|it| match acceptance {
            Acceptance::Usually => it.fate != Fate::Taken && it.departure.is_some(),
            Acceptance::Rarely => it.fate != Fate::Refused,
            _ => false,
        });
        Outcome {
            acceptance: match acceptance {
                Acceptance::Never if may_weaken => Acceptance::Unclear,
                Acceptance::Sometimes | Acceptance::Usually | Acceptance::Always if may_protect => {
                    Acceptance::Unclear
                }
                Acceptance::Always if self.goes_without & 1 << peer as u8 != 0 => {
                    Acceptance::Unclear
                }
                _ => acceptance,
            },
            may_be_refused: is_met && (by_library || share < 1.0 - ROUNDING || by_program),
            default: departures
                .max_by(|a, b| a.weight.total_cmp(&b.weight))
                .and_then(|it| it.departure),
            is_outdated: !sure.is_empty()
                && !may_protect
                && sure.iter().all(|it| it.progress.is_outdated),
            overruled_at: sure
                .iter()
                .max_by(|a, b| a.weight.total_cmp(&b.weight))
                .and_then(|it| it.progress.overruled_at),
            deciders,
            doubt: unclear.iter().find_map(|it| it.doubt_at),
        }
    }
}
