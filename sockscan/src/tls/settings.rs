//! The settings that reach a connection in time, as steps.

use super::links::Reach;
use super::paths::Step;
use super::{Link, Use};
use crate::flow::{Event, Value};
use crate::libraries::{Effect, State};
use crate::report::Side;
use crate::source::Site;
use crate::vocabulary::PLAIN_URL;

impl<'p, 'a> Link<'p, 'a> {
    /// A connection may copy its context's settings when it is made, and none counts after the
    /// handshake.
    pub(super) fn is_too_late(&self, setting: &Use) -> bool {
        let trace = self.calls.trace;
        let copies = |made: &&Use| made.call.context.is_some() && !made.call.has(Effect::Attaches);
        let limit = match self.made.filter(copies) {
            Some(made) if !setting.contexts.is_empty() => made,
            _ if self.start.call.has(Effect::Handshake) && !self.start.call.makes() => self.start,
            _ => return false,
        };
        let is_sure = !setting.subject.is_uncertain() || setting.event.stack == limit.event.stack;
        // A callback runs later than the call that installs it.
        is_sure
            && setting.is_followed()
            && setting.event.installer.is_none()
            && trace.precedes(limit.event, setting.event)
    }

    /// A call that may be on something else can clear a fault, but never causes one.
    pub fn is_set_by(&self, setting: &Use) -> bool {
        let Some(reach) = self.reach(setting).filter(|_| !self.is_too_late(setting)) else {
            return false;
        };
        let origins = || setting.connections.iter().chain(&setting.contexts);
        let is_own = |it: &&Event| self.anchors().any(|anchor| anchor.site == it.site);
        let is_beside = |it: &Event| it.stack.last() == setting.event.stack.last();
        match reach {
            _ if self.is_stray => true,
            Reach::Sure => origins().all(is_own) || self.anchors().any(is_beside),
            Reach::Likely => self.shares_entry(setting.event),
            Reach::Possible => false,
        }
    }

    /// The steps, and a call that may turn the setting off although it is no step.
    pub(super) fn settings(&self, effect: Effect) -> (Vec<Step<'p, 'a>>, Option<&'p Use<'p, 'a>>) {
        let (mut steps, mut doubt) = (Vec::new(), None);
        for setting in self.uses(effect) {
            let states = setting.states();
            if !setting.holds_on(self.side) || states.is_empty() || self.is_too_late(setting) {
                continue;
            }
            if self.is_set_by(setting) {
                steps.push(Step::new(setting, states));
            } else if !states.contains(&State::On) {
                doubt = Some(setting);
            } else if self.reach(setting) > Some(Reach::Possible) {
                steps.push(Step::new(setting, states));
            } else if states != [State::On]
                || self.default_of(effect) != State::On
                || !steps.is_empty()
            {
                steps.push(Step::new(setting, vec![State::Unsure]));
            }
        }
        (steps, doubt)
    }

    /// The call that gives it a URL without TLS, if it is given no other.
    pub(super) fn plain_url(&self) -> Option<Site> {
        let is_session = self.start.call.makes();
        let urls = || (self.uses(Effect::Locates)).filter(|it| is_session || self.is_set_by(it));
        let is_plain = |it: &Use| {
            it.value().and_then(|it| it.values.agree(Some)) == Some(Value::Text(PLAIN_URL))
        };
        let first = urls().next()?;
        urls().all(is_plain).then_some(first.event.site)
    }

    pub fn default_of(&self, effect: Effect) -> State {
        let defaults = &self.library.defaults;
        match effect {
            Effect::Floor => defaults.floor,
            _ if self.side == Side::Server => State::Off,
            Effect::Chain => defaults.chain,
            Effect::HostName => defaults.host_name,
            Effect::ServerName => defaults.server_name,
            _ => State::Off,
        }
    }

    /// Whether some run, or something that could not be followed, turns this setting on.
    pub fn may_have(&self, effect: Effect) -> bool {
        let (steps, _) = self.settings(effect);
        self.default_of(effect) != State::Off
            || self.may_come_from_outside()
            || steps.iter().any(|it| it.states != [State::Off])
    }
}
