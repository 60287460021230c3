//! Ends a trial early, once the rest of the program cannot tell the peers apart.

use super::Trial;
use super::endings::Way;
use super::handshake::Peer;
use super::runs::{Run, Runs, singled_out};
use super::values::Taint;

/// In a large package, a failure is followed up through callers of up to this many lexemes.
const PASSING_SIZE: usize = 300;

impl<'a> Trial<'_, 'a> {
    /// How many of the calls that lead to the handshake lead to all the checks too.
    pub(super) fn depth_of_checks(&self) -> usize {
        let checks = Vec::from_iter(
            self.plan
                .checks
                .iter()
                .filter(|it| !self.link.calls.is_in_verify_callback(it))
                .map(|it| it.event),
        );
        let depth_of = |site| {
            let mut leads = self.hops.iter().map(|(_, function)| {
                checks
                    .iter()
                    .any(|it| it.site == site && it.stack.contains(function))
            });
            leads.rposition(|it| it).map(|it| it + 1)
        };
        checks
            .iter()
            .filter_map(|it| depth_of(it.site))
            .min()
            .unwrap_or(usize::MAX)
    }

    /// Past the checks, a bad peer that has left no trace fares as a good one does.
    pub(super) fn unsettled(&mut self, mut runs: Runs<'a>) -> Runs<'a> {
        if self.in_callback || self.hops.len() >= self.check_depth || !runs.iter().any(Run::is_bad)
        {
            return runs;
        }
        let is_singled_out = singled_out(&runs);
        let is_like_good = |run: &Run<'a>| {
            let is_sign = |taint| matches!(taint, Taint::Verdict | Taint::NameTest | Taint::Test);
            let mut good = runs.iter().filter(|it| {
                it.progress.peer == Some(Peer::Good)
                    && it.settings == run.settings
                    && it.stack == run.stack
            });
            good.any(|good| {
                let signs = run.slots.iter().chain(good.slots.iter()).filter(|it| {
                    let value = it.held.summary();
                    is_sign(value.taint) || (value.atom.number().is_some() && !value.is_assumed)
                });
                let values = |run: &Run<'a>, cell| {
                    run.slot(cell)
                        .map(|it| Vec::from_iter(it.held.alternatives().map(|(it, _)| it.atom)))
                };
                good.progress.is_closed == run.progress.is_closed
                    && signs
                        .into_iter()
                        .all(|it| values(run, it.cell) == values(good, it.cell))
            })
        };
        let is_settled = |run: &Run<'a>| {
            !is_singled_out(run)
                && run.progress.failed_at.is_none()
                && !run.progress.has_noted
                && is_like_good(run)
        };
        if runs.iter().filter(|it| it.is_bad()).all(is_settled) {
            let met = Vec::from_iter(runs.extract_if(.., |it| {
                it.progress.peer.is_some() && !it.progress.is_closed
            }));
            met.into_iter()
                .filter(|it| it.progress.peer != Some(Peer::Broken))
                .for_each(|it| self.end(it, Way::Settled));
        }
        runs
    }

    /// In a large package, the caller of the function that checks must heed it. Those further up
    /// are taken to heed theirs.
    pub(super) fn returned_far_enough(&mut self, mut runs: Runs<'a>) -> Runs<'a> {
        let caller = self
            .hops
            .iter()
            .rev()
            .nth(1)
            .map(|&(_, it)| self.program.functions[it].code().len());
        let is_on_way = self.hops.len() <= self.handshake_hops.len()
            && self.handshake_hops.starts_with(&self.hops);
        if !self.is_thorough
            && is_on_way
            && self.hops.len() < self.check_depth.min(self.handshake_hops.len())
            && caller.is_some_and(|it| it > PASSING_SIZE)
        {
            for mut run in Vec::from_iter(runs.extract_if(.., |it| it.progress.peer.is_some())) {
                let result = run.pop().value.atom;
                self.end(run, Way::Returned(result));
            }
        }
        runs
    }
}
