//! What may undo a check out of sight, and so keeps a proof from standing.

use super::priorities::{admits_anonymous, pieces};
use super::{Link, Use};
use crate::flow::Handover;
use crate::libraries::{Effect, When};
use crate::source::{File, Lexeme, NameFilter, Site};

impl Link<'_, '_> {
    /// The first place at which the chain or the host name may go unchecked after all.
    pub(super) fn doubt(&self, effect: Effect) -> Option<Site> {
        let key = (self.library.name.as_str(), effect);
        let mut known = self.calls.hidden_switches.borrow_mut();
        let hidden = *known
            .entry(key)
            .or_insert_with(|| self.hidden_switch(effect));
        hidden.or_else(|| self.handover())
    }

    /// With such a suite the peer sends no certificate, and the library verifies nothing.
    pub(super) fn anonymous_suites(&self) -> Option<Site> {
        let admits = |it: &&Use| {
            (it.library.ciphers).is_some_and(|syntax| admits_anonymous(syntax, &pieces(it)))
        };
        Some(self.uses(Effect::Ciphers).find(admits)?.event.site)
    }

    /// Where one of its objects is given to unknown code, or with an unknown option.
    pub(super) fn handover(&self) -> Option<Site> {
        let mut all = self.calls.trace.handovers.iter();
        Some(
            all.find(|it| self.may_own(it) && !self.is_over_before(it))?
                .site,
        )
    }

    fn may_own(&self, handover: &Handover) -> bool {
        let own = match handover.is_of_context {
            true => self.context,
            false => self.made.map(|it| it.event),
        };
        match (own, handover.maker) {
            (Some(own), Some(maker)) => own.site == self.calls.trace.event(maker).site,
            _ => self
                .library
                .layers()
                .any(|it| std::ptr::eq(it, handover.library)),
        }
    }

    /// Whether the connection has shaken hands by then, once and for all.
    fn is_over_before(&self, handover: &Handover) -> bool {
        let (call, start) = (self.start.call, self.start.event);
        !handover.is_of_context
            && !self.library.trial.reconnects
            && call.has(Effect::Handshake)
            && call.when == When::Now
            && !call.makes()
            && handover.entry == start.stack.first().copied()
            && handover.clock >= start.order
    }

    /// An option that is kept in a table or a map, or a word that the description calls opaque.
    fn hidden_switch(&self, effect: Effect) -> Option<Site> {
        let program = self.calls.program;
        let calls = self.library.calls.iter().filter(|it| it.has(effect));
        let options = Vec::from_iter(calls.flat_map(|it| &it.option).map(String::as_str));
        let opaque = self.library.layers().flat_map(|it| &it.trial.opaque);
        let opaque = Vec::from_iter(opaque.map(String::as_str));
        let filter: NameFilter = options.iter().chain(&opaque).copied().collect();
        let is_switch = |file: &File, around: &[Lexeme]| {
            let word = file.spelling(&around[1]);
            let is_kept = matches!(
                (around[0].symbol, around[2].symbol),
                (b'{', b',') | (b'[', b']')
            );
            is_kept && options.contains(&word)
                || opaque.contains(&word) && program.function_id_at(file.site(&around[1])).is_some()
        };
        program.files.iter().find_map(|file| {
            let mut suspects =
                (file.places(&filter)).filter_map(|at| file.code.get(at.checked_sub(1)?..at + 2));
            Some(file.site(&suspects.find(|it| is_switch(file, it))?[1]))
        })
    }
}
