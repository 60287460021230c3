//! Judges whether a connection refuses versions below TLS 1.2.

use super::paths::{Ending, Step, has, is_only};
use super::priorities::{added_old_version, floor_of, pieces};
use super::{Judgement, Link, Use, Why};
use crate::flow::Storage;
use crate::libraries::{Effect, State, Word};
use crate::report::Protection;

impl<'p, 'a> Link<'p, 'a> {
    pub fn judge_floor(&self) -> Judgement {
        let priorities = self
            .uses(Effect::Priorities)
            .filter(|it| !self.is_too_late(it));
        let mut more: Vec<_> = priorities
            .map(|it| Step::new(it, vec![floor_of(&pieces(it))]))
            .collect();
        more.extend(self.by_masks());
        let (mut steps, doubt) = self.settings(Effect::Floor);
        // A minimum of 0 only lifts the limit, and leaves the masks as they are.
        steps.retain(|it| more.is_empty() || !lifts(it.cause));
        steps.extend(more);
        let mut endings = self.outcome(self.by_method(), &steps);
        endings.extend(
            doubt
                .filter(|_| is_only(&endings, State::On))
                .map(|it| (State::Unsure, Some(it))),
        );
        let mut judgement = judged(&endings);
        let causes = || endings.iter().filter_map(|(_, cause)| *cause);
        let methods = || {
            self.context
                .into_iter()
                .flat_map(|it| self.calls.methods_of(it))
        };
        let is_partial =
            |it: &Use| it.call.has(Effect::Priorities) && added_old_version(&pieces(it)).is_none();
        let masks = self
            .uses(Effect::Masks)
            .find(|it| it.call.off.iter().any(|word| names(it, word)));
        match judgement.why {
            Why::NeverOn if let Some(masks) = masks => {
                judgement.why = Why::SomeMasked;
                judgement.cite(masks.event.site, "this leaves TLS 1.0 or 1.1 allowed");
            }
            Why::NeverOn
                if methods().next().is_some()
                    && methods().all(|it| it.call.to == Some(State::Off)) =>
            {
                judgement.why = Why::OldMethod;
            }
            Why::NeverOn => judgement.why = Why::NoFloor,
            Why::TurnedOff if causes().all(is_partial) => judgement.why = Why::SomeMasked,
            Why::LibraryDefault if methods().next().is_some() => judgement.why = Why::TurnedOn,
            Why::Unfollowed if causes().all(|it| it.call.has(Effect::Priorities)) => {
                judgement.why = Why::LeftToLibrary;
            }
            _ => {}
        }
        for method in methods().filter(|it| it.call.to.is_some()) {
            judgement.cite(method.event.site, "the method fixes the version");
        }
        if matches!(judgement.why, Why::NoFloor | Why::SomeMasked) && self.may_mask_unseen() {
            judgement.becomes(Protection::CannotTell, Why::Unfollowed);
        }
        // A method that fixes the version holds whatever is set later.
        let is_fixed = methods().next().is_some() && methods().all(|it| it.call.to.is_some());
        if judgement.verdict == Protection::Checked
            && !is_fixed
            && let Some(site) = self.handover()
        {
            judgement.becomes(Protection::CannotTell, Why::Unfollowed);
            judgement.cite(site, "this may decide it");
        }
        // A default says nothing of an object that others have set up.
        let is_default = matches!(judgement.why, Why::LibraryDefault | Why::NoFloor);
        if is_default && self.may_come_from_outside() {
            judgement.becomes(Protection::CannotTell, Why::Outside);
        }
        self.cite_origin(&mut judgement);
        judgement
    }

    /// Whether the old versions are all masked, whatever the minimum.
    pub fn masks_old_versions(&self) -> bool {
        self.by_masks().is_some()
    }

    /// The floor before any setting.
    fn by_method(&self) -> Vec<Ending<'p, 'a>> {
        let default = self.default_of(Effect::Floor);
        let methods = self
            .context
            .into_iter()
            .flat_map(|it| self.calls.methods_of(it));
        let mut endings: Vec<_> = methods
            .map(|it| (it.call.to.unwrap_or(default), None))
            .collect();
        if endings.is_empty() {
            let has_methods = self.library.calls.iter().any(|it| it.has(Effect::Method));
            endings.push((if has_methods { State::Unsure } else { default }, None));
        }
        endings
    }

    /// Masks add up, so the one that completes the set is the step.
    fn by_masks(&self) -> Option<Step<'p, 'a>> {
        let all: Vec<_> = self.uses(Effect::Masks).collect();
        all.iter().rev().find_map(|last| {
            let needed = last.call.on.as_deref()?;
            let is_complete = needed
                .iter()
                .all(|word| all.iter().any(|it| names(it, word)));
            // A variable holds every flag that some path adds to it.
            let switch = last.value()?.switch;
            let is_variable =
                switch.is_some_and(|it| it.truth.is_some() && it.storage != Storage::Global);
            let is_cleared = self.uses(Effect::Unmasks).any(|it| {
                !self.calls.trace.precedes(it.event, last.event)
                    && (is_number(it)
                        || is_in_variable(it)
                        || needed.iter().any(|word| names(it, word)))
            });
            let state = if is_variable || is_cleared {
                State::Unsure
            } else {
                State::On
            };
            (is_complete && needed.iter().any(|word| names(last, word)))
                .then(|| Step::new(last, vec![state]))
        })
    }

    /// Whether the package has masks for TLS 1.1, which may come by a way that is not followed.
    fn may_mask_unseen(&self) -> bool {
        self.uses(Effect::Masks).any(|it| {
            let last = it.call.on.iter().flatten().last().and_then(Word::spelling);
            is_number(it)
                || is_in_variable(it) && last.is_some_and(|name| self.calls.mentions(name))
        })
    }
}

fn judged(endings: &[Ending]) -> Judgement {
    let is_default = endings.iter().all(|(_, cause)| cause.is_none());
    let (verdict, why) = match [State::On, State::Off].map(|it| has(endings, it)) {
        [true, true] => (Protection::Optional, Why::Depends),
        _ if has(endings, State::Unsure) => (Protection::CannotTell, Why::Unfollowed),
        _ if has(endings, State::Outdated) => (Protection::CannotTell, Why::Outdated),
        [true, _] if is_default => (Protection::Checked, Why::LibraryDefault),
        [true, _] => (Protection::Checked, Why::TurnedOn),
        _ if is_default => (Protection::Off, Why::NeverOn),
        _ => (Protection::Off, Why::TurnedOff),
    };
    let mut judgement = Judgement::new(verdict, why);
    let caused = || {
        endings
            .iter()
            .filter_map(|&(state, cause)| Some((state, cause?)))
    };
    for (state, cause) in caused() {
        let is_either = caused().any(|(other, it)| other != state && it.event.id == cause.event.id);
        let note = match state {
            _ if is_either => "this depends on a setting",
            State::On => "this turns it on",
            State::Off => "this leaves it off",
            State::Unsure | State::Outdated => "this may decide it",
        };
        judgement.cite(cause.event.site, note);
    }
    judgement
}

/// To OpenSSL a version of 0 means no limit.
pub fn lifts(bound: &Use) -> bool {
    let is_zero = bound
        .value()
        .is_some_and(|it| it.values.truth() == Some(false));
    is_zero && bound.event.name.ends_with("_proto_version")
}

fn names(masks: &Use, word: &Word) -> bool {
    masks
        .value()
        .is_some_and(|it| it.values.iter().any(|value| word.is(value)))
}

/// A variable that flags are added to starts as 0.
fn is_number(masks: &Use) -> bool {
    masks
        .value()
        .is_some_and(|it| it.values.numbers().any(|it| it != 0))
}

fn is_in_variable(masks: &Use) -> bool {
    let switch = masks.value().and_then(|it| it.switch);
    switch.is_some_and(|it| it.name.contains(char::is_lowercase))
}
