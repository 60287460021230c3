//! Decides which of the package's functions are worth entering.

use super::{Call, MAX_DEPTH};
use crate::flow::is_logger;
use crate::program::FunctionId;
use crate::trial::Trial;
use crate::trial::runs::{Runs, singled_out};
use crate::trial::values::{Atom, Taint};

/// In a large package, helpers are entered only so far from the functions that the plan names.
const MAX_HELPER_DEPTH: usize = 3;
/// The largest helper, in lexemes, that is entered for its result alone.
const GETTER_SIZE: usize = 40;
/// The largest that is entered because it is given something that matters, or reacts to a peer.
const HELPER_SIZE: usize = 700;
/// The steps that one trial may spend in one helper, over all its calls.
const HELPER_STEPS: usize = 2000;

impl<'p, 'a> Trial<'p, 'a> {
    pub(super) fn dispatch(
        &mut self,
        targets: &[FunctionId],
        call: Call<'p, 'a>,
        runs: Runs<'a>,
    ) -> Runs<'a> {
        let splits = targets
            .iter()
            .any(|&it| self.plan.holds(it) || self.is_thorough);
        let runs = self.arguments(call.arguments, splits, runs);
        self.each_target(targets, call, runs)
    }

    pub(super) fn each_target(
        &mut self,
        targets: &[FunctionId],
        call: Call<'p, 'a>,
        runs: Runs<'a>,
    ) -> Runs<'a> {
        if runs.is_empty() {
            return runs;
        }
        if targets.is_empty()
            || targets.len() > 3
            || !targets
                .iter()
                .any(|&it| self.is_worth_entering(it, call, &runs))
        {
            self.is_cut_short |= targets
                .iter()
                .any(|&it| self.plan.holds(it) && self.hops.iter().all(|(_, other)| *other != it))
                && !runs.iter().all(|it| it.progress.has_sent);
            return self.pass_over(targets, call, runs);
        }
        let is_getter = |id: FunctionId| self.program.functions[id].code().len() <= GETTER_SIZE;
        match targets
            .iter()
            .any(|&it| self.plan.holds(it) || is_getter(it))
        {
            true => self.enter_each(targets, call, runs),
            false => self.enter_helper(targets, call, runs),
        }
    }

    /// A helper that takes more than its allowance of steps is passed over after all.
    fn enter_helper(
        &mut self,
        targets: &[FunctionId],
        call: Call<'p, 'a>,
        runs: Runs<'a>,
    ) -> Runs<'a> {
        let allowance = if self.is_thorough { 4 } else { 1 } * HELPER_STEPS;
        let left = allowance.saturating_sub(self.spent.get(&targets[0]).copied().unwrap_or(0));
        if left == 0 {
            return self.pass_over(targets, call, runs);
        }
        let (steps, budget) = (self.steps, self.budget);
        let before = (self.record.clone(), self.entered.clone());
        let (thrown, stopped) = (self.thrown.len(), self.stopped.len());
        self.budget = budget.min(steps + left);
        let ended = self.enter_each(targets, call, runs.clone());
        self.budget = budget;
        *self.spent.entry(targets[0]).or_default() += self.steps - steps;
        if !self.is_exhausted || self.tells_faults_apart || self.steps > budget {
            return ended;
        }
        ((self.record, self.entered), self.is_exhausted) = (before, false);
        self.thrown.truncate(thrown);
        self.stopped.truncate(stopped);
        self.pass_over(targets, call, runs)
    }

    fn enter_each(
        &mut self,
        targets: &[FunctionId],
        call: Call<'p, 'a>,
        mut runs: Runs<'a>,
    ) -> Runs<'a> {
        runs.iter_mut()
            .for_each(|run| run.weight /= targets.len() as f64);
        let mut ended = Vec::new();
        for &id in targets {
            ended.extend(self.invoke(Atom::Function(id), call.name.site, call.count, runs.clone()));
        }
        ended
    }

    fn is_worth_entering(&mut self, id: FunctionId, call: Call<'p, 'a>, runs: &Runs<'a>) -> bool {
        let function = &self.program.functions[id];
        if self.hops.len() >= MAX_DEPTH
            || self.hops.iter().any(|(_, it)| *it == id)
            || runs.iter().all(|it| it.progress.has_sent)
        {
            return false;
        }
        if self.plan.holds(id) {
            return true;
        }
        let (size, name) = (function.code().len(), function.outline.name);
        let helpers = self
            .hops
            .iter()
            .rev()
            .take_while(|(_, it)| !self.plan.holds(*it))
            .count();
        if self.option_key(call).is_some() || crate::trial::outside::is_known(name) {
            return false;
        }
        if self.is_thorough {
            return size <= 4 * HELPER_SIZE && helpers < 2 * MAX_HELPER_DEPTH;
        }
        let is_singled_out = singled_out(runs);
        let is_reaction = runs.iter().any(is_singled_out);
        let is_given_much = runs.iter().any(|run| {
            let given = &run.stack[run.stack.len().saturating_sub(call.count)..];
            given.iter().any(|&it| {
                let it = self.meant(run, it);
                it.taint > Taint::Depth
                    || (it.atom.is_own()
                        && (run.is_bad() || run.progress.peer.is_none() && size <= 4 * GETTER_SIZE))
            })
        });
        helpers < MAX_HELPER_DEPTH
            && !is_logger(name)
            && ((call.is_wanted && size <= GETTER_SIZE)
                || ((is_reaction || is_given_much) && size <= HELPER_SIZE))
    }
}
