//! Which of the program's own checks may be of a connection's peer. The trial runs those that it
//! can. The others prove nothing, and only keep a finding from being made.

use super::comparisons::may_be_compared;
use super::links::Reach;
use super::{Calls, Link, Use};
use crate::flow::{Callback, Event};
use crate::libraries::{CallbackKind, Effect};
use crate::source::Site;

impl<'p, 'a> Calls<'p, 'a> {
    /// Whether the call is made only after one with these effects has failed.
    fn follows_failure(&self, event: &Event, effects: &[Effect]) -> bool {
        self.trace.facts(event).any(|(test, outcome)| {
            let tested = test.subject.event().map(|id| self.trace.event(id));
            let call = effects.iter().find_map(|&it| self.description(tested?, it));
            call.is_some_and(|it| test.outcome(it.success.unwrap_or(0)) == Some(!outcome))
        })
    }

    /// Whether the call is made only after a handshake has failed, to say why.
    pub fn explains_a_failure(&self, event: &Event) -> bool {
        self.follows_failure(event, &[Effect::Handshake, Effect::ExplainsError])
    }

    /// Whether something depends on the verdict of a check.
    pub fn is_heeded(&self, check: &Use) -> bool {
        let call = check.call;
        let is_used = match call.output {
            _ if call.has(Effect::ReadsName) || call.has(Effect::Fingerprint) => {
                let key = (
                    check.event.site,
                    check.event.stack.iter().rev().nth(1).copied(),
                );
                let find = || may_be_compared(self.program, check.event);
                *self.compared.borrow_mut().entry(key).or_insert_with(find)
            }
            Some(_) if !call.is_partial => check.event.is_output_heeded(),
            _ => call.is_partial || call.has(Effect::SharedKey) || check.event.is_heeded(),
        };
        is_used && !self.explains_a_failure(check.event)
    }

    /// Such a callback runs only if the server asks for a certificate.
    fn picks_client_certificate(&self, check: &Use) -> bool {
        let types = &check.library.client_certificate_types;
        let setters = self.with(Effect::ClientCertificateCallback);
        let is_picker = |&id: &usize| {
            let function = &self.program.functions[id];
            let mut words = function
                .header()
                .iter()
                .map(|it| function.file.spelling(it));
            let mut callbacks = setters.clone().flat_map(|it| &it.event.callbacks);
            words.any(|word| types.iter().any(|it| it == word))
                || callbacks.any(|it| it.function == Some(id))
        };
        self.installer_of(check).is_none() && check.event.stack.iter().any(is_picker)
    }

    pub fn is_in_verify_callback(&self, call: &Use) -> bool {
        self.installer_of(call).is_some()
    }

    /// The call that installs the verify callback in which this one is made.
    fn installer_of(&self, check: &Use) -> Option<&Use<'p, 'a>> {
        let id = check.event.installer?;
        self.with(Effect::VerifyCallback)
            .find(|it| it.event.id == id)
    }
}

impl<'a> Use<'_, 'a> {
    /// Whether this callback of a verify callback's setter returns success on every path.
    pub fn always_succeeds(&self, callback: &Callback<'a>) -> bool {
        callback.returns.truth() == Some(self.call.success != Some(0))
    }

    /// Whether it does so and keeps no record of a failure.
    pub fn accepts_all(&self, callback: &Callback<'a>) -> bool {
        // One that edits the faults returns success whatever it makes of them.
        self.always_succeeds(callback)
            && !callback.has_effects
            && self.call.callback != Some(CallbackKind::Edits)
    }
}

impl<'p, 'a> Link<'p, 'a> {
    pub fn reach_of_check(&self, check: &Use) -> Option<Reach> {
        let (calls, event) = (self.calls, check.event);
        if calls.picks_client_certificate(check) {
            return None;
        }
        if let Some(installer) = calls.installer_of(check) {
            return self.reach(installer);
        }
        // A callback is also walked alone, where nothing says whose it is.
        let mut callbacks = calls
            .with(Effect::VerifyCallback)
            .flat_map(|it| &it.event.callbacks);
        if calls.in_callbacks.contains(&event.site)
            && callbacks.any(|it| it.function == event.stack.first().copied())
        {
            return None;
        }
        // In a large package, the trace may see a check only for some of a connection's callers.
        let is_of_twin = |made: &Use| {
            check
                .connections
                .iter()
                .any(|it| it.site == made.event.site)
        };
        let Some(reach) = self.reach(check) else {
            let may_be = !calls.program.relevance.is_small
                && check.call.has(Effect::ChecksChain)
                && self.made.is_some_and(is_of_twin);
            return may_be.then_some(Reach::Possible);
        };
        let takes_connection =
            check.call.has(Effect::ChecksChain) || check.call.has(Effect::SharedKey);
        if reach == Reach::Sure || takes_connection {
            return Some(reach);
        }
        self.is_of_peer(check).map(|it| it.min(reach))
    }

    /// How surely a certificate that could not be followed is the peer's.
    fn is_of_peer(&self, check: &Use) -> Option<Reach> {
        let mut getters = self.uses(Effect::GetsCertificate).map(|it| it.event);
        let holds = |it: &Event| {
            it.stack
                .last()
                .is_some_and(|id| check.event.stack.contains(id))
        };
        let has_callback = self.uses(Effect::VerifyCallback).any(|it| {
            it.event
                .arguments
                .iter()
                .skip(1)
                .any(|it| it.values.is_uncertain())
                || !it.event.callbacks.is_empty()
        });
        if self.uses(Effect::GetsCertificate).any(|it| holds(it.event)) {
            return Some(Reach::Likely);
        }
        // A name is seldom matched for anything but a peer. A chain or a digest often is.
        let is_of_name = check.call.has(Effect::ChecksName) || check.call.has(Effect::ReadsName);
        let is_near =
            |it: &Event| it.site.file == check.event.site.file && it.shares_entry_with(check.event);
        match is_of_name {
            true if has_callback || getters.next().is_some() => Some(Reach::Likely),
            true => check
                .call
                .has(Effect::ChecksName)
                .then_some(Reach::Possible),
            false => (has_callback || getters.any(|it| it.escapes || it.lost || is_near(it)))
                .then_some(Reach::Possible),
        }
    }

    /// A call in the handshake's file that may match a name, for a connection with a callback.
    pub fn name_check_nearby(&self) -> Option<Site> {
        let mut setters = self.uses(Effect::VerifyCallback);
        setters.find(|it| !it.event.callbacks.is_empty())?;
        let mut sites = self.mentions_of(&[Effect::ChecksName, Effect::ReadsName]);
        sites.find(|it| it.file == self.start.event.site.file)
    }

    /// Where the library's calls with these effects are named, whether or not the trace got there.
    pub(super) fn mentions_of(&self, effects: &[Effect]) -> impl Iterator<Item = Site> {
        let program = self.calls.program;
        let names = program.api.names_with(|library, call| {
            std::ptr::eq(library, self.library) && effects.iter().any(|&it| call.has(it))
        });
        program.references(&names).into_iter().map(|it| it.site)
    }

    /// False for a setting that may as well be another connection's.
    pub(super) fn may_verify_chain_at(&self, site: Site) -> bool {
        self.calls.at_site(site).any(|it| {
            it.call.has(Effect::ChecksChain)
                || it.call.has(Effect::ChecksCertificate)
                || it.call.has(Effect::Chain)
                    && (self.reach(it) > Some(Reach::Possible) || self.context.is_none())
        })
    }

    /// Whether the program may learn of a bad chain, or know its peer, in some other way.
    pub fn may_decide_itself(&self, effects: &[Effect]) -> bool {
        let mut checks = effects.iter().flat_map(|&it| self.calls.with(it));
        checks.any(|it| self.reach_of_check(it).is_some() && self.calls.is_heeded(it))
    }

    /// The checks of this kind that are made, and protect nothing.
    pub(super) fn idle_checks(
        &self,
        effect: Effect,
    ) -> impl Iterator<Item = (&'p Use<'p, 'a>, &'static str)> {
        self.uses(effect).filter_map(|check| {
            let note = match self.calls.is_heeded(check) {
                _ if self.calls.picks_client_certificate(check) => {
                    "this runs only if the server asks for a client certificate"
                }
                false => "nothing depends on this verdict",
                true => return None,
            };
            Some((check, note))
        })
    }
}
